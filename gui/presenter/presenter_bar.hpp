#pragma once

#include <QWidget>

#include "presenter/slide.hpp"

class QComboBox;
class QLineEdit;
class QToolButton;

namespace warpmeter::gui {

class Demonstration;

/// The controls under the slide. Only the block field takes the keyboard, so that a clicker always works.
class PresenterBar : public QWidget {
  Q_OBJECT

 public:
  explicit PresenterBar(Demonstration& demonstration);

  void show_slide(const Slide& slide);
  /// 1 on a screen of 1280 × 720.
  void set_scale(double scale);
  void focus_block();

 signals:
  void turned(int slides);
  void stage_chosen(warpmeter::gui::Stage stage);
  void point_chosen(std::size_t point);
  void left();
  void done_with_keyboard();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QToolButton* add_button(const QString& name, const QString& caption);
  void show_points(const ViewState& state);
  void show_block(const Slide& slide);
  void run();

  Demonstration* demonstration_;
  std::map<Stage, QToolButton*> stages_;
  QComboBox* points_;
  QLineEdit* block_;
  QToolButton* run_ = nullptr;
};

}  // namespace warpmeter::gui
