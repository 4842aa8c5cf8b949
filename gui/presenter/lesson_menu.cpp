#include "presenter/lesson_menu.hpp"

#include <QFileDialog>
#include <QMainWindow>
#include <QMenuBar>
#include <QScreen>
#include <QStatusBar>
#include <QToolButton>

#include "authoring/step_dialog.hpp"
#include "formats/bundle_file.hpp"
#include "presenter/presenter.hpp"
#include "style/questions.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {

LessonMenu::LessonMenu(Session& session, QMainWindow& window, const std::function<lesson::OnShow()>& on_show)
    : QMenu("&Lesson", &window), session_(&session), window_(&window) {
  addAction("&Present", Qt::Key_F11, this, &LessonMenu::present);
  addAction("&New lesson step…", Qt::SHIFT | Qt::Key_F11, this, [this, on_show] {
    ask_for_step(on_show());
  })->setObjectName("new_step");
  addAction("Save &handout…", this, [this] { ask_for_handout(Answers::hidden); })->setObjectName("handout");
  addAction("Save handout with &answers…", this, [this] { ask_for_handout(Answers::shown); })->setObjectName("answers");

  auto* button = named(new QToolButton, "Present lesson");
  button->setText("▶ Present this lesson (F11)");
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::NoFocus);
  window.menuBar()->setCornerWidget(button);
  connect(button, &QToolButton::clicked, this, &LessonMenu::present);
  connect(&session, &Session::status_changed, button,
          [this, button] { button->setVisible(lesson::has_lesson(target())); });
}

// A copy of a built-in keeps the built-in's lesson until it has one of its own.
std::string LessonMenu::target() const {
  const std::string file = session_->draft().location().string();
  return session_->builtin().empty() || (!file.empty() && lesson::has_lesson(file)) ? file : session_->builtin();
}

lesson::Course LessonMenu::course() const {
  if (target().empty())
    throw InputError(
        "This experiment has no file, and so no lesson. Choose a lesson in the library, or save it first.");
  return lesson::open_course(target(), session_->draft().bundle());
}

void LessonMenu::present() try {
  lesson::Course opened = course();
  if (presenter_) presenter_->close();
  presenter_ = new Presenter(*session_, std::move(opened), window_);
  presenter_->setAttribute(Qt::WA_DeleteOnClose);
  presenter_->setGeometry(window_->screen()->geometry());
  presenter_->showFullScreen();
  presenter_->activateWindow();
} catch (const InputError& error) {
  tell(window_, "The lesson cannot be presented.", error.what());
}

void LessonMenu::ask_for_step(const lesson::OnShow& shown) try {
  check_recordable(*session_);
  auto* dialog = new StepDialog(*session_, shown, window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this, [this] {
    const std::string file = lesson::lesson_beside(target()).path;
    window_->statusBar()->showMessage(qs("The step is in " + file + ". F11 presents it."), 15000);
    window_->menuBar()->cornerWidget()->show();
  });
  dialog->open();
} catch (const InputError& error) {
  tell(window_, "No lesson step can be made of this view.", error.what());
}

void LessonMenu::ask_for_handout(Answers answers) try {
  lesson::Course opened = course();
  if (session_->origin() == Origin::measured && !session_->stale() && !session_->busy() &&
      session_->state().result->options.skipped.empty())
    opened.recording = session_->state().result;
  const std::string name =
      std::filesystem::path(target()).stem().string() + (answers == Answers::shown ? "-answers" : "");
  QFileDialog dialog(window_, "Save handout", qs(name + ".pdf"), "PDF (*.pdf)");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("pdf");
  if (dialog.exec() != QDialog::Accepted) return;
  const QString path = dialog.selectedFiles().front();
  check_spares_inputs(path.toStdString(), lesson::files_of(target(), opened));
  const std::vector<std::string> doubts = save_handout(opened, answers, path.toStdString());
  window_->statusBar()->showMessage("Saved " + path, 6000);
  if (!doubts.empty()) tell(window_, "The handout's figures do not bear out its text.", qs(joined(doubts, "\n")));
} catch (const InputError& error) {
  tell(window_, "The handout was not saved.", error.what());
}

}  // namespace warpmeter::gui
