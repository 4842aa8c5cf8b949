#pragma once

#include <QWidget>

#include "presenter/demonstration.hpp"
#include "presenter/slide.hpp"

namespace warpmeter::gui {

class PresenterBar;
class SlideView;

/// The window in which a lesson is given: an opening slide, four or five for each step, and a closing one.
class Presenter : public QWidget {
 public:
  /// The session must hold the course's experiment. The window closes when it opens another.
  Presenter(Session& session, lesson::Course course, QWidget* parent = nullptr);

  [[nodiscard]] std::size_t step() const;
  [[nodiscard]] Stage stage() const;

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void connect_parts();
  bool turn_by_key(int key);
  void act_on_key(int key);
  [[nodiscard]] int last_slide() const;
  [[nodiscard]] std::size_t point() const;
  void go_to(int slide);
  void go_to_stage(Stage stage);
  void choose_point(std::size_t point);
  void pick(std::size_t option);
  void edit_line(std::optional<std::size_t> index);
  void set_blank(bool blank);
  void refresh();

  lesson::Course course_;
  std::vector<std::pair<std::size_t, Stage>> slides_;  ///< The step and the stage of each.
  Demonstration demonstration_;
  SlideView* view_;
  PresenterBar* bar_;
  int slide_ = 0;
  lesson::PointChoice point_;  ///< By value, since a live run can change the axes.
  std::map<std::size_t, std::size_t> picks_;
};

}  // namespace warpmeter::gui
