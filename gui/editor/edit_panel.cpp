#include "editor/edit_panel.hpp"

#include "editor/editor_tabs.hpp"
#include "forms/form_model.hpp"
#include "forms/forms_pane.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

EditPanel::EditPanel(Draft& draft, QWidget* parent)
    : QSplitter(Qt::Vertical, parent),
      draft_(&draft),
      model_(new FormModel(draft, this)),
      editors_(new EditorTabs(draft)),
      forms_(new FormsPane(*model_)) {
  named(this, "Edit view", tr("Edit the experiment"));
  addWidget(editors_);
  addWidget(forms_);
  setChildrenCollapsible(false);
  setHandleWidth(1);
  setSizes({530, 470});
  setFocusProxy(editors_);

  connect(forms_, &FormsPane::undo_wanted, editors_, &EditorTabs::undo_in_toml);
  connect(forms_, &FormsPane::redo_wanted, editors_, &EditorTabs::redo_in_toml);
  connect(&draft, &Draft::opened, this, [this] { result_.reset(); });
}

Drawer& EditPanel::forms() const { return *forms_; }

void EditPanel::show_result(std::shared_ptr<const Result> result) {
  result_ = std::move(result);
  model_->set_result(result_);
  if (result_) {
    editors_->show_diagnostics(diagnostics_of(*result_), result_->experiment);
  } else {
    editors_->show_diagnostics({}, {});
  }
}

void EditPanel::show_error(const QString& message) {
  const Bundle& texts = draft_->texts();
  editors_->show_diagnostics(diagnostics_in(message.toStdString(), texts), texts);
}

void EditPanel::show_costs(std::span<const sheets::LineCost> costs, const std::shared_ptr<const Result>& measured) {
  std::vector<Diagnostic> marks;
  for (const auto& [source, text] : costs) {
    if (source.file < measured->experiment.sources.size())
      marks.push_back({measured->experiment.sources[source.file].path, source.line, Severity::cost, text});
  }
  editors_->show_diagnostics(marks, marks.empty() ? Bundle{} : measured->experiment, true);
}

void EditPanel::go_to(SourceLine place) {
  const std::vector<TextFile> sources = result_ ? result_->experiment.sources : draft_->texts().sources;
  if (place.file >= sources.size()) return;
  const TextFile& source = sources[place.file];
  editors_->go_to(source.path,
                  line_after_edit(source.text, draft_->text(source.path), place.line).value_or(place.line));
}

}  // namespace warpmeter::gui
