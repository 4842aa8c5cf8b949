#include "editor/editor_tabs.hpp"

#include <QBoxLayout>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QStackedWidget>
#include <algorithm>

#include "editor/code_editor.hpp"
#include "editor/find_bar.hpp"
#include "editor/repair_bar.hpp"
#include "style/glyph_button.hpp"
#include "style/tab_bar.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

std::string text_in(const Bundle& bundle, const std::string& path) {
  const auto source = std::ranges::find(bundle.sources, path, &TextFile::path);
  return source == bundle.sources.end() ? bundle.toml.text : source->text;
}

QString counted(std::ptrdiff_t count, const QString& one, const QString& many) {
  return QString("%1 %2").arg(count).arg(count == 1 ? one : many);
}

}  // namespace

EditorTabs::EditorTabs(Draft& draft, QWidget* parent)
    : QWidget(parent),
      draft_(&draft),
      tabs_(new FlatTabs("file_tabs", tr("Files"))),
      stack_(new QStackedWidget),
      problems_(named(new QToolButton, "next_problem", tr("Go to the next error or warning"))),
      find_(new FindBar),
      header_(new QHBoxLayout) {
  problems_->setAutoRaise(true);
  problems_->setToolTip(tr("Go to the next error or warning (F4)"));
  auto* search = new GlyphButton(Glyph::search, "find", tr("Find and replace (Ctrl+F)"));
  header_->setContentsMargins(8, 6, 4, 4);
  header_->addWidget(tabs_, 1);
  header_->addWidget(problems_);
  header_->addWidget(search);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(header_);
  column->addWidget(new RepairBar(draft));
  column->addWidget(stack_, 1);
  column->addWidget(find_);

  connect(tabs_, &QTabBar::currentChanged, this, &EditorTabs::show_page);
  connect(search, &QToolButton::clicked, find_, &FindBar::begin);
  connect(problems_, &QToolButton::clicked, this, &EditorTabs::go_to_next_problem);
  connect(&draft, &Draft::opened, this, &EditorTabs::reopen);
  connect(&draft, &Draft::edited, this, &EditorTabs::follow_draft);
  connect(&draft, &Draft::saved, this, &EditorTabs::follow_draft);
  add_shortcuts();
  reopen();
}

void EditorTabs::add_shortcuts() {
  constexpr auto here = Qt::WidgetWithChildrenShortcut;
  new QShortcut(Qt::CTRL | Qt::Key_F, this, find_, &FindBar::begin, here);
  new QShortcut(Qt::CTRL | Qt::Key_H, this, find_, &FindBar::begin, here);
  new QShortcut(Qt::Key_F3, this, find_, &FindBar::find_next, here);
  new QShortcut(Qt::SHIFT | Qt::Key_F3, this, find_, &FindBar::find_previous, here);
  new QShortcut(Qt::Key_F4, this, this, &EditorTabs::go_to_next_problem);
}

void EditorTabs::show_diagnostics(const std::vector<Diagnostic>& diagnostics, const Bundle& built, bool costs) {
  for (const Page& page : pages_) {
    const std::string path = &page == &pages_.back() ? built.toml.path : page.path;
    const std::string then = text_in(built, path);
    const std::string now = draft_->text(page.path);
    std::vector<Diagnostic> own = page.editor->diagnostics();
    std::erase_if(own, [&](const Diagnostic& each) { return (each.severity == Severity::cost) == costs; });
    for (const Diagnostic& each : diagnostics) {
      const auto line = each.file == path ? line_after_edit(then, now, each.line) : std::nullopt;
      if (line) own.push_back({page.path, *line, each.severity, each.message});
    }
    page.editor->show_diagnostics(own);
  }
  if (draft_->problem()) mark_toml_problem();
  count_problems();
}

void EditorTabs::go_to(const std::string& path, std::uint32_t line) {
  const auto page = std::ranges::find(pages_, path, &Page::path);
  if (page == pages_.end()) return;
  tabs_->setCurrentIndex(static_cast<int>(page - pages_.begin()));
  page->editor->go_to_line(line);
}

std::pair<std::string, std::uint32_t> EditorTabs::cursor_place() const {
  if (pages_.empty()) return {};
  const Page& page = pages_[tabs_->currentIndex()];
  return {page.path, page.editor->current_line()};
}

void EditorTabs::add_action(QAction* action) {
  auto* button = named(new QToolButton, action->iconText());
  button->setDefaultAction(action);
  button->setAutoRaise(true);
  header_->insertWidget(header_->count() - 1, button);
}

void EditorTabs::undo_in_toml() {
  if (!pages_.empty()) pages_.back().editor->undo();
}

void EditorTabs::redo_in_toml() {
  if (!pages_.empty()) pages_.back().editor->redo();
}

void EditorTabs::reopen() {
  for (const Page& page : std::exchange(pages_, {})) delete page.editor;
  follow_draft();
  tabs_->setCurrentIndex(draft_->problem() ? tabs_->count() - 1 : 0);
  if (!pages_.empty()) mark_toml_problem();
  count_problems();
}

void EditorTabs::follow_draft() {
  const QScopedValueRollback following(following_, true);
  follow_file_list();
  for (std::size_t i = 0; i < pages_.size(); ++i) {
    const workflow::DraftFile& file = *draft_->files().find(pages_[i].path);
    if (pages_[i].editor->content() != file.text) pages_[i].editor->change_content(file.text);
    const QString name = QString::fromStdString(file.path);
    named(pages_[i].editor, "editor:" + name, tr("Text of %1").arg(name));
    tabs_->setTabText(static_cast<int>(i), plain_caption(name) + (file.modified() ? " •" : ""));
    tabs_->setTabToolTip(static_cast<int>(i), plain_tip(name));
  }
  tabs_->updateGeometry();  // A hidden tab bar does not tell its layout of new tabs.
}

void EditorTabs::follow_file_list() {
  const std::vector<workflow::DraftFile>& files = draft_->files().files;
  if (!pages_.empty()) pages_.back().path = files.front().path;  // Save As renames it.
  std::erase_if(pages_, [&](const Page& page) {
    const bool gone = draft_->files().find(page.path) == nullptr;
    if (gone) page.editor->deleteLater();
    return gone;
  });
  for (const workflow::DraftFile& file : files) {
    if (std::ranges::find(pages_, file.path, &Page::path) == pages_.end()) add_page(file, &file == &files.front());
  }
  const QSignalBlocker quiet(tabs_);
  while (tabs_->count() > std::ssize(pages_)) tabs_->removeTab(0);
  while (tabs_->count() < std::ssize(pages_)) tabs_->addTab({});
  const auto shown = std::ranges::find(pages_, stack_->currentWidget(), &Page::editor);
  tabs_->setCurrentIndex(shown == pages_.end() ? 0 : static_cast<int>(shown - pages_.begin()));
  if (!pages_.empty() && pages_[tabs_->currentIndex()].editor != focusProxy()) show_page(tabs_->currentIndex());
}

void EditorTabs::add_page(const workflow::DraftFile& file, bool is_toml) {
  auto* editor = new CodeEditor(is_toml ? Language::toml : Language::cuda, file.text);
  pages_.insert(is_toml ? pages_.end() : pages_.end() - 1, {file.path, editor});
  stack_->addWidget(editor);
  connect(editor, &CodeEditor::content_changed, this, [this, editor] {
    const auto page = std::ranges::find(pages_, editor, &Page::editor);
    if (!following_ && page != pages_.end()) draft_->set_text(std::string(page->path), editor->content());
  });
  // Queued, because Scintilla is still in the middle of the change.
  if (is_toml)
    connect(editor, &CodeEditor::content_changed, this, &EditorTabs::mark_toml_problem, Qt::QueuedConnection);
}

void EditorTabs::show_page(int index) {
  if (index < 0 || index >= std::ssize(pages_)) return;
  CodeEditor* editor = pages_[index].editor;
  stack_->setCurrentWidget(editor);
  find_->set_editor(editor);
  setFocusProxy(editor);
}

/// It takes the place of what the last run said about the .toml, which an edit makes stale.
void EditorTabs::mark_toml_problem() {
  const Page& page = pages_.back();
  page.editor->show_diagnostics(diagnostics_in(draft_->problem().value_or(""), {.toml = {page.path}}));
  count_problems();
}

void EditorTabs::count_problems() {
  std::ptrdiff_t errors = 0;
  std::ptrdiff_t warnings = 0;
  for (const Page& page : pages_) {
    for (const Diagnostic& each : page.editor->diagnostics()) {
      if (each.severity != Severity::cost) ++(each.severity == Severity::error ? errors : warnings);
    }
  }
  QStringList parts;
  if (errors > 0) parts << counted(errors, tr("error"), tr("errors"));
  if (warnings > 0) parts << counted(warnings, tr("warning"), tr("warnings"));
  problems_->setText(parts.join(", "));
  problems_->setVisible(!parts.isEmpty());
}

void EditorTabs::go_to_next_problem() {
  std::vector<std::pair<int, std::uint32_t>> places;
  for (int i = 0; i < std::ssize(pages_); ++i) {
    for (const Diagnostic& each : pages_[i].editor->diagnostics()) {
      if (each.severity != Severity::cost) places.emplace_back(i, each.line);
    }
  }
  if (places.empty()) return;
  std::ranges::sort(places);
  const int shown = tabs_->currentIndex();
  const auto next = std::ranges::upper_bound(places, std::pair{shown, pages_[shown].editor->current_line()});
  const auto& [index, line] = next == places.end() ? places.front() : *next;
  go_to(pages_[index].path, line);
}

}  // namespace warpmeter::gui
