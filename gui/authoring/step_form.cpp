#include "authoring/step_form.hpp"

#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "authoring/figure_picker.hpp"
#include "style/choice_box.hpp"

namespace warpmeter::gui {
namespace {

QPlainTextEdit* text_box(const QString& name, const QString& text) {
  auto* box = named(new QPlainTextEdit(text), name);
  box->setTabChangesFocus(true);
  box->moveCursor(QTextCursor::End);
  return box;
}

}  // namespace

StepForm::StepForm(const lesson::StepText& step, const ViewState& state)
    : title_(named(new QLineEdit(qs(step.title)), "Step title")),
      setup_(named(new QLineEdit(qs(step.setup)), "Set-up")),
      question_(named(new QLineEdit(qs(step.question)), "Question")),
      choices_(text_box("Choices", {})),
      answer_(choice_box("Answer", 10)),
      why_(text_box("Explanation", qs(step.why))),
      chart_(choice_box("Step's chart", 10)),
      picture_(choice_box("Step's picture", 10)) {
  setup_->setPlaceholderText("A sentence above the code, if you like");
  choices_->setPlaceholderText("One a line. With none, the class picks the fastest variant.");
  choices_->setFixedHeight((3 * fontMetrics().lineSpacing()) + 14);
  for (const std::string& choice : step.choices) choices_->appendPlainText(qs(choice));
  offer_answers();
  answer_->setCurrentText(qs(step.answer));
  const QStringList charts = captions_of<lesson::ChartKind>();
  const auto unswept = static_cast<int>(lesson::ChartKind::sweep);
  set_choices(chart_, state.result->axes.empty() ? charts.first(unswept) : charts, static_cast<int>(step.chart));
  picture_->addItem("none");
  for (const auto kind : all_values<sheets::PictureKind>()) picture_->addItem(qs(sheets::picture_title(kind)));
  picture_->setCurrentIndex(step.picture ? static_cast<int>(step.picture->kind) + 1 : 0);
  lay_out(state);
  connect_fields();
  title_->selectAll();
  setFocusProxy(title_);
}

void StepForm::lay_out(const ViewState& state) {
  auto* figures = new FigurePicker(state);
  connect(figures, &FigurePicker::picked, this, [this](const QString& figure) {
    why_->insertPlainText(figure);
    why_->setFocus();
  });
  why_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  why_->setMinimumHeight(choices_->minimumHeight());
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->addRow("&Title", title_);
  form->addRow("Set-&up", setup_);
  form->addRow("&Question", question_);
  form->addRow("C&hoices", choices_);
  form->addRow("&Answer", answer_);
  form->addRow("&Explanation", why_);
  form->addRow("", figures);
  form->addRow("Cha&rt", chart_);
  form->addRow("&Picture", picture_);
}

void StepForm::connect_fields() {
  const auto shows_on = [this](Stage stage) { return [this, stage] { emit changed(stage); }; };
  connect(title_, &QLineEdit::textChanged, this, shows_on(Stage::code));
  connect(setup_, &QLineEdit::textChanged, this, shows_on(Stage::code));
  connect(question_, &QLineEdit::textChanged, this, shows_on(Stage::predict));
  connect(choices_, &QPlainTextEdit::textChanged, this, &StepForm::offer_answers);
  connect(choices_, &QPlainTextEdit::textChanged, this, shows_on(Stage::predict));
  connect(answer_, &QComboBox::activated, this, shows_on(Stage::reveal));
  connect(why_, &QPlainTextEdit::textChanged, this, shows_on(Stage::why));
  connect(chart_, &QComboBox::activated, this, shows_on(Stage::why));
  connect(picture_, &QComboBox::activated, this, shows_on(Stage::picture));
}

QStringList StepForm::choices() const {
  QStringList lines;
  for (const QString& line : choices_->toPlainText().split('\n')) lines << line.trimmed();
  lines.removeAll(QString());
  return lines;
}

// The answer stays with its words while other choices come and go, and with its place while it is being retyped.
void StepForm::offer_answers() {
  const QStringList offered = choices();
  const auto same = static_cast<int>(offered.indexOf(answer_->currentText()));
  const int place = std::max(0, std::min(answer_->currentIndex(), static_cast<int>(offered.size()) - 1));
  set_choices(answer_, offered.isEmpty() ? QStringList{"The fastest variant"} : offered, same >= 0 ? same : place);
  answer_->setEnabled(!offered.isEmpty());
}

void StepForm::write_into(lesson::StepText& step) const {
  step.title = title_->text().toStdString();
  step.setup = setup_->text().toStdString();
  step.question = question_->text().toStdString();
  step.why = why_->toPlainText().toStdString();
  step.choices.clear();
  for (const QString& choice : choices()) step.choices.push_back(choice.toStdString());
  step.answer = step.choices.empty() ? "" : answer_->currentText().toStdString();
  step.chart = static_cast<lesson::ChartKind>(chart_->currentIndex());
  if (picture_->currentIndex() == 0) {
    step.picture.reset();
    return;
  }
  // Another kind of picture has other warps and accesses to choose from.
  const auto kind = static_cast<sheets::PictureKind>(picture_->currentIndex() - 1);
  if (!step.picture || step.picture->kind != kind) step.picture = {kind};
}

}  // namespace warpmeter::gui
