#include "authoring/step_dialog.hpp"

#include <fmt/core.h>

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QDir>
#include <QKeyEvent>
#include <QPushButton>
#include <QTabBar>

#include "authoring/code_picker.hpp"
#include "authoring/step_form.hpp"
#include "document/session.hpp"
#include "explain/wording.hpp"
#include "files/save_questions.hpp"
#include "library/library.hpp"
#include "presenter/slide_view.hpp"
#include "report/json.hpp"
#include "style/choice_box.hpp"
#include "style/labels.hpp"
#include "style/questions.hpp"

namespace warpmeter::gui {
namespace {

constexpr const char* not_saved = "The step was not saved.";

constexpr int tab_of(Stage stage) { return static_cast<int>(stage) - static_cast<int>(Stage::code); }

}  // namespace

void check_recordable(Session& session) {
  if (session.busy()) throw InputError("The experiment is still being compiled or run. Try again once that has ended.");
  if (session.stale()) {
    throw InputError(
        "The figures on show are stale: the experiment or its launch has changed since they were measured. Run it "
        "again "
        "(F5), or undo the change.");
  }
  const Result none;
  lesson::check_teachable(session.state().result ? *session.state().result : none, session.state().comparison());
}

StepDialog::StepDialog(Session& session, const lesson::OnShow& shown, QWidget* parent)
    : QDialog(parent),
      session_(&session),
      state_(session.state()),
      course_{.bundle = session.draft().bundle()},
      stages_(named(new QTabBar, "Slide to preview")),
      slide_(named(new SlideView, "Slide preview")),
      mistake_(new Notice(Notice::Tone::error, "Step mistake")),
      files_(new Notice(Notice::Tone::hint, "Step files")) {
  named(this, "New lesson step")->setWindowTitle("New lesson step");
  const std::vector<lesson::Paragraph> paragraphs = lesson::paragraphs_of(course_.bundle);
  untouched_ = lesson::first_draft(*state_.result, state_.comparison(), shown, paragraphs);
  form_ = new StepForm(untouched_, state_);
  code_ = new CodePicker(paragraphs, untouched_);
  untouched_ = step();
  for (const QString& stage : captions_of<Stage>().sliced(1, tab_of(Stage::closing))) stages_->addTab(stage);
  stages_->setCurrentIndex(tab_of(untouched_.picture ? Stage::picture : Stage::why));
  lay_out();
  typing_pause_.setSingleShot(true);
  typing_pause_.setInterval(120);
  connect(&typing_pause_, &QTimer::timeout, this, &StepDialog::preview);
  connect(form_, &StepForm::changed, this, &StepDialog::preview_soon);
  connect(code_, &QTreeWidget::itemChanged, this, [this] { preview_soon(Stage::code); });
  connect(stages_, &QTabBar::currentChanged, this, &StepDialog::show_slide);
  preview();
  form_->setFocus();
}

void StepDialog::lay_out() {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  named(buttons->addButton("&Save", QDialogButtonBox::AcceptRole), "Save step");
  named(buttons->button(QDialogButtonBox::Cancel), "Cancel step", "Cancel");
  connect(buttons, &QDialogButtonBox::accepted, this, &StepDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &StepDialog::reject);
  stages_->setExpanding(false);
  stages_->setDrawBase(false);
  slide_->setFocusPolicy(Qt::NoFocus);
  slide_->setMinimumSize((slide_size / 3).toSize());
  code_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  QLabel* code_label = plain_label("&Code: tick a paragraph to show it, and a line within it to highlight that");
  code_label->setBuddy(code_);

  auto* right = new QVBoxLayout;
  right->addWidget(stages_);
  right->addWidget(slide_, 7);
  right->addWidget(code_label);
  right->addWidget(code_, 2);
  auto* sides = new QHBoxLayout;
  sides->setSpacing(16);
  sides->addWidget(form_, 2);
  sides->addLayout(right, 3);
  auto* foot = new QHBoxLayout;
  foot->addWidget(mistake_, 1);
  foot->addWidget(files_, 1);
  foot->addWidget(buttons);
  auto* column = new QVBoxLayout(this);
  column->addLayout(sides, 1);
  column->addLayout(foot);
  resize(QSize(1240, 650).expandedTo(parentWidget()->size() * 0.8).boundedTo({1700, 900}));
}

lesson::StepText StepDialog::step() const {
  lesson::StepText step = untouched_;
  form_->write_into(step);
  code_->write_into(step);
  return step;
}

std::filesystem::path StepDialog::own_toml() const {
  const std::filesystem::path& location = session_->draft().location();
  return location.empty() ? location : workflow::toml_beside(location);
}

QString StepDialog::what_saving_does() const {
  if (own_toml().empty())
    return "Save asks for a name, and writes the experiment, its lesson and these figures as its recording.";
  const bool unsaved = session_->draft().modified() || own_toml() != session_->draft().location();
  return qs(fmt::format("Save adds step {0} to {1}.lesson.toml, and stores these figures in {1}.json.{2}",
                        course_.lesson.steps.size(), own_toml().stem().string(),
                        unsaved ? " It also saves the experiment." : ""));
}

void StepDialog::preview_soon(Stage stage) {
  const QSignalBlocker quiet(stages_);
  stages_->setTabEnabled(tab_of(stage), true);
  stages_->setCurrentIndex(tab_of(stage));
  typing_pause_.start();
}

void StepDialog::preview() {
  typing_pause_.stop();
  QString mistake;
  try {
    const TextFile before = own_toml().empty() ? TextFile{"The lesson"} : lesson::lesson_beside(own_toml());
    course_.lesson = lesson::parse_lesson(lesson::with_step(before, step(), course_.bundle), course_.bundle);
  } catch (const InputError& error) {
    mistake = error.what();
  }
  mistake_->say(mistake);
  files_->say(mistake.isEmpty() ? what_saving_does() : "");
  if (course_.lesson.steps.empty()) return;
  stages_->setTabEnabled(tab_of(Stage::picture), course_.lesson.steps.back().picture.has_value());
  show_slide();
}

void StepDialog::show_slide() {
  if (course_.lesson.steps.empty()) return;
  const lesson::Step& step = course_.lesson.steps.back();
  const auto stage = static_cast<Stage>(stages_->currentIndex() + static_cast<int>(Stage::code));
  slide_->show_slide({.course = &course_,
                      .step = course_.lesson.steps.size() - 1,
                      .stage = stage == Stage::picture && !step.picture ? Stage::why : stage,
                      .texts = course_.bundle,
                      .state = state_of(step, state_.result, state_.point),
                      .origin = explain::recorded_text(*state_.result)});
}

void StepDialog::accept() {
  preview();
  if (!mistake_->text().isEmpty()) {
    tell(this, not_saved, mistake_->text());
    return;
  }
  std::filesystem::path toml = own_toml();
  if (toml.empty()) {
    const QString proposal =
        QDir::current().filePath(qs(std::filesystem::path(course_.bundle.toml.path).filename().string()));
    toml = library::experiment_path(ask_where_to_save(this, "Save the Lesson's Experiment", proposal).toStdString());
  }
  if (!toml.empty() && save(toml)) QDialog::accept();
}

// Each question is asked by itself, so that allowing one file to be replaced never allows another.
bool StepDialog::save(const std::filesystem::path& toml) {
  const std::string recording = report::result_json(*state_.result);
  const auto checked_lesson = [&] {
    check_recordable(*session_);
    TextFile lesson = lesson::with_step(lesson::lesson_beside(toml), step(), course_.bundle);
    lesson::parse_lesson(lesson, course_.bundle);
    return lesson;
  };
  const auto clear_recording = [&](workflow::Overwrite overwrite) {
    checked_lesson();
    const auto other = lesson::other_recording(toml, *state_.result);
    if (!other || overwrite == workflow::Overwrite::allow) return;
    throw workflow::NeedsConsent(
        other->string() +
        " exists, and would be replaced by the figures on show. All steps would then use these figures.");
  };
  const auto write = [&](workflow::Overwrite overwrite) {
    const TextFile lesson = checked_lesson();
    session_->draft().save_as(toml, overwrite);
    lesson::save_lesson(toml, lesson, recording);
  };
  return write_with_consent(this, not_saved, clear_recording) && write_with_consent(this, not_saved, write);
}

// Enter at the end of a field must not save a step that is half written.
void StepDialog::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) QDialog::keyPressEvent(event);
}

void StepDialog::reject() {
  if (step() == untouched_ ||
      ask(this, "Discard this step?", "What you wrote has not been saved.",
          {{"keep", "Keep Writing", QMessageBox::RejectRole}, {"discard", "Discard", QMessageBox::DestructiveRole}}) ==
          QMessageBox::DestructiveRole)
    QDialog::reject();
}

}  // namespace warpmeter::gui
