#pragma once

#include <QMenu>
#include <QPointer>

#include "lesson/first_draft.hpp"
#include "presenter/handout.hpp"

class QMainWindow;

namespace warpmeter::gui {

class Session;

/// Presents the open experiment's lesson, adds a step to it, or saves its handout. It also puts a button in the menu
/// bar's corner.
class LessonMenu : public QMenu {
 public:
  LessonMenu(Session& session, QMainWindow& window, const std::function<lesson::OnShow()>& on_show);
  LessonMenu(const LessonMenu&) = delete;
  LessonMenu& operator=(const LessonMenu&) = delete;
  ~LessonMenu() override { delete presenter_; }

  void present();

 private:
  /// The built-in's name or the file that the lesson belongs to.
  [[nodiscard]] std::string target() const;
  [[nodiscard]] lesson::Course course() const;
  void ask_for_step(const lesson::OnShow& shown);
  void ask_for_handout(Answers answers);

  Session* session_;
  QMainWindow* window_;
  QPointer<QWidget> presenter_;
};

}  // namespace warpmeter::gui
