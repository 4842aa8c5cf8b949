#include "files/file_actions.hpp"

#include <QClipboard>
#include <QDateTime>
#include <QFileDialog>
#include <QGuiApplication>
#include <QLocale>
#include <QScopedValueRollback>

#include "files/file_drop.hpp"
#include "files/recent_files.hpp"
#include "files/save_questions.hpp"
#include "formats/bundle_file.hpp"
#include "formats/result_file.hpp"
#include "forms/known_kernels.hpp"
#include "library/library.hpp"
#include "os/files.hpp"
#include "source/repair.hpp"
#include "style/questions.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

/// Named after its first kernel, so that two pastes can be saved in one folder. It counts as unsaved work.
workflow::DraftFiles untitled_source(const std::string& text) {
  const std::vector<VariantSpec> kernels = known_kernels({{.text = repair_source(text).text}}, nullptr);
  const std::string name = (kernels.empty() ? "pasted" : kernels.front().name) + ".cu";
  const TextFile toml = bare_toml(name);
  return {.files = {{toml.path, toml.text, toml.text}, {name, text, ""}}};
}

}  // namespace

FileActions::FileActions(Draft& draft, QWidget& window)
    : QObject(&window),
      draft_(&draft),
      window_(&window),
      autosave_(draft),
      recent_(new RecentFiles(&window)),
      new_(add_action("new", tr("&New"), QKeySequence::New)),
      paste_(add_action("paste", tr("New from Clip&board"), {})),
      open_(add_action("open", tr("&Open…"), QKeySequence::Open)),
      save_(add_action("save", tr("&Save"), QKeySequence::Save)),
      // Not every desktop defines QKeySequence::SaveAs.
      save_as_(add_action("save_as", tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S)) {
  connect(new_, &QAction::triggered, this, &FileActions::start_new);
  // A text field that has the focus keeps Ctrl+V for itself.
  paste_->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_V, Qt::CTRL | Qt::Key_V});
  connect(paste_, &QAction::triggered, this, &FileActions::open_clipboard);
  connect(open_, &QAction::triggered, this, &FileActions::choose_and_open);
  connect(save_, &QAction::triggered, this, &FileActions::save);
  connect(save_as_, &QAction::triggered, this, &FileActions::save_as);
  connect(recent_, &RecentFiles::chosen, this, &FileActions::open_path);
  connect(recent_, &RecentFiles::changed, this, &FileActions::recent_changed);
  const auto* drop = new FileDrop(window, this);
  connect(drop, &FileDrop::dropped, this, &FileActions::open_path);
  connect(drop, &FileDrop::text_dropped, this, &FileActions::open_text);
  connect(&autosave_, &Autosave::failed, this, &FileActions::warning);
  connect(&draft, &Draft::opened, this, &FileActions::remember_location);
  connect(&draft, &Draft::saved, this, &FileActions::remember_location);
  connect(&draft, &Draft::conflict_found, this, &FileActions::ask_about_conflicts, Qt::QueuedConnection);
}

QMenu* FileActions::recent_menu() const { return recent_; }

QStringList FileActions::recent() { return RecentFiles::paths(); }

QAction* FileActions::add_action(const char* id, const QString& text, const QKeySequence& shortcut) {
  auto* action = new QAction(text, this);
  action->setObjectName(id);
  action->setShortcut(shortcut);
  window_->addAction(action);
  return action;
}

void FileActions::start_new() {
  if (confirm_discard()) draft_->start_new();
}

void FileActions::open_clipboard() {
  const QMimeData* data = QGuiApplication::clipboard()->mimeData();
  if (const QString path = data == nullptr ? QString() : path_in(*data); !path.isEmpty()) {
    open_path(path);
  } else if (const QString text = data == nullptr ? QString() : source_in(*data); !text.isEmpty()) {
    open_text(text);
  } else {
    emit warning(tr("The clipboard holds no text. Copy a kernel's source first."));
  }
}

void FileActions::open_text(const QString& text) {
  try {
    const std::string source = decode_text(text.toStdString(), "What was pasted");
    if (confirm_discard()) draft_->restore(untitled_source(source));
  } catch (const InputError& error) {
    tell(window_, tr("The text was not opened."), error.what());
  }
}

void FileActions::choose_and_open() {
  const QString path = QFileDialog::getOpenFileName(
      window_, tr("Open"), start_folder(), tr("Experiments, kernels and results (*.toml *.cu *.json);;All files (*)"));
  if (!path.isEmpty()) open_path(path);
}

bool FileActions::open_path(const QString& path) {
  const QFileInfo file(path);
  if (file.exists() && !confirm_discard()) return false;
  if (file.exists() && os::extension_of(path.toStdString()) == ".json") {
    emit result_chosen(file.absoluteFilePath());
    remember_if_result(file.absoluteFilePath());
    return true;
  }
  try {
    draft_->open_file(library::experiment_path(file.absoluteFilePath().toStdString()));
    return true;
  } catch (const InputError& error) {
    recent_->forget(file.absoluteFilePath());
    tell(window_, tr("The file was not opened."), error.what());
    return false;
  }
}

bool FileActions::confirm_discard() {
  if (!draft_->modified()) return true;
  const auto answer =
      ask(window_, tr("Save the changes to “%1”?").arg(draft_->title()), tr("They are lost if you discard them."),
          {{"save", tr("Save"), QMessageBox::AcceptRole},
           {"discard", tr("Discard"), QMessageBox::DestructiveRole},
           {"cancel", tr("Cancel"), QMessageBox::RejectRole}});
  return answer == QMessageBox::DestructiveRole || (answer == QMessageBox::AcceptRole && save());
}

bool FileActions::offer_recovery() {
  for (const Orphan& orphan : Autosave::orphans()) {
    const workflow::DraftFiles& work = orphan.files;
    const QString name = QString::fromStdString(work.location.empty() ? work.files[0].path : work.location.string());
    const QString time = QLocale().toString(QFileInfo(orphan.path).lastModified(), QLocale::ShortFormat);
    const auto answer = ask(window_, tr("Recover your unsaved work?"),
                            tr("Warpmeter ended before the changes to %1 were saved (%2).").arg(name, time),
                            {{"recover", tr("Recover"), QMessageBox::AcceptRole},
                             {"discard", tr("Discard"), QMessageBox::DestructiveRole},
                             {"later", tr("Ask Next Time"), QMessageBox::RejectRole}});
    if (answer == QMessageBox::DestructiveRole) Autosave::discard(orphan);
    if (answer == QMessageBox::AcceptRole && confirm_discard()) {
      autosave_.adopt(orphan);
      return true;
    }
  }
  return false;
}

bool FileActions::save() {
  if (draft_->location().empty()) return save_as();
  return write([this](workflow::Overwrite overwrite) { draft_->save(overwrite); });
}

bool FileActions::save_as() {
  if (!draft_->is_open()) return false;
  const QString proposal = start_folder() + '/' + QFileInfo(QString::fromStdString(draft_->toml().path)).fileName();
  const QString path = ask_where_to_save(window_, tr("Save the Experiment and Its Sources"), proposal);
  if (path.isEmpty()) return false;
  return write([&](workflow::Overwrite overwrite) { draft_->save_as(path.toStdString(), overwrite); });
}

bool FileActions::write(const std::function<void(workflow::Overwrite)>& writer) {
  return write_with_consent(window_, tr("The experiment was not saved."), writer);
}

void FileActions::ask_about_conflicts() {
  if (asking_about_conflicts_) return;
  const QScopedValueRollback asking(asking_about_conflicts_, true);
  while (!draft_->conflicts().empty()) {
    const std::vector<std::string> paths = draft_->conflicts();
    const auto answer =
        ask(window_, tr("Another program changed %1.").arg(QString::fromStdString(joined(paths, ", "))),
            tr("You have unsaved edits there. If you reload, Undo in the editor brings them back. If you keep yours, "
               "saving replaces the other version."),
            {{"keep", tr("Keep Mine"), QMessageBox::RejectRole}, {"reload", tr("Reload"), QMessageBox::AcceptRole}});
    // The answer covers only the files that the question named.
    if (draft_->conflicts() != paths) continue;
    draft_->resolve_conflicts(answer == QMessageBox::AcceptRole ? Draft::Keep::theirs : Draft::Keep::mine);
  }
}

void FileActions::remember_location() {
  if (!draft_->location().empty()) recent_->remember(QString::fromStdString(draft_->location().string()));
}

void FileActions::remember_if_result(const QString& path) {
  checking_.post([this, path](const std::stop_token&, const Background::Deliver& deliver) {
    try {
      load_result(path.toStdString());
      deliver([this, path] { recent_->remember(path); });
    } catch (const InputError&) {
      deliver([this, path] { recent_->forget(path); });
    }
  });
}

QString FileActions::start_folder() const {
  if (!draft_->location().empty()) return QString::fromStdString(draft_->location().parent_path().string());
  return recent().isEmpty() ? QDir::currentPath() : QFileInfo(recent().front()).absolutePath();
}

}  // namespace warpmeter::gui
