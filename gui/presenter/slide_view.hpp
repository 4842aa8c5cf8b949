#pragma once

#include <QImage>
#include <QWidget>

#include "presenter/slide.hpp"

class QLineEdit;

namespace warpmeter::gui {

/// Shows a slide at any size, and lets one line of its code be edited in place.
class SlideView : public QWidget {
  Q_OBJECT

 public:
  SlideView();

  void show_slide(Slide slide);
  [[nodiscard]] const SlideMap& map() const { return map_; }
  /// From the slide's coordinates to the widget's.
  [[nodiscard]] QTransform placement() const;

  /// By its index among the step's lines. Up and Down move to the next, Enter takes the edit, and Escape drops it.
  void edit_line(std::size_t index);

 signals:
  void option_clicked(std::size_t index);
  void line_clicked(std::size_t index);
  void line_edited(const warpmeter::lesson::ShownLine& line, const QString& text);
  void editing_accepted();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void redraw();
  void place_editor();
  void take_edit();
  void stop_editing();
  [[nodiscard]] const lesson::ShownLine& edited_line() const;

  Slide slide_;
  SlideMap map_;
  QImage picture_;
  QLineEdit* editor_;
  std::optional<std::size_t> edited_;
};

}  // namespace warpmeter::gui
