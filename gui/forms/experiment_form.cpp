#include "forms/experiment_form.hpp"

#include <QFormLayout>
#include <QPlainTextEdit>

#include "forms/field.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

ExperimentForm::ExperimentForm(FormModel& model)
    : model_(&model),
      title_(new Field(model, "title", tr("Title"), &ExperimentEdit::set_title)),
      source_(new Field(model, "source", tr("Source file"),
                        [](ExperimentEdit& edit, const std::string& text) { edit.set_source({}, text); })),
      description_(named(new QPlainTextEdit, "description", tr("Description"))) {
  source_->commit_only_when_finished();
  description_->setTabChangesFocus(true);
  description_->setAcceptDrops(false);
  description_->setPlaceholderText(tr("What the experiment asks, and what to look for"));
  description_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  description_->setMinimumHeight(3 * fontMetrics().height());
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->addRow(tr("Title"), title_);
  form->addRow(tr("Source"), source_);
  form->addRow(tr("About"), description_);
  connect(description_, &QPlainTextEdit::textChanged, this, &ExperimentForm::commit_description);
  connect(&model, &FormModel::changed, this, &ExperimentForm::refresh);
  connect(&model, &FormModel::replaced, this, &ExperimentForm::show_description);
}

void ExperimentForm::refresh() {
  const Experiment& experiment = model_->experiment();
  title_->show_value(experiment.title == experiment.file ? "" : experiment.title, tr("The question to answer"));
  const QString hint = experiment.program.commands.empty() ? tr("Each variant names its own")
                                                           : tr("None: the program's own machine code");
  source_->show_value(experiment.setup.source, model_->valid() ? hint : QString());
}

void ExperimentForm::show_description() {
  const QSignalBlocker quiet(description_);
  description_->setPlainText(QString::fromStdString(model_->experiment().description));
}

void ExperimentForm::commit_description() {
  const std::string text = description_->toPlainText().trimmed().toStdString();
  if (text != model_->experiment().description)
    model_->apply([&](ExperimentEdit& edit) { edit.set_description(text); });
}

}  // namespace warpmeter::gui
