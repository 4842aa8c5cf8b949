#pragma once

#include <QWidget>

class QAbstractButton;
class QLabel;
class QWidget;

namespace warpmeter::gui {

/// Explains PTX, cubin and SASS in a pop-up above `button`, which a click elsewhere or Escape closes.
void show_code_help(QWidget* button);

/// The strip under the panes: a note, and the buttons.
class CodeFooter : public QWidget {
 public:
  CodeFooter();

  /// What does not fit is left to the tool tip.
  void set_note(const QString& note);

  [[nodiscard]] QAbstractButton* diff() const { return diff_; }
  [[nodiscard]] QAbstractButton* stalls() const { return stalls_; }
  [[nodiscard]] QAbstractButton* picture() const { return picture_; }

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void fit_note();

  QString note_;
  QLabel* label_;
  QAbstractButton* diff_;
  QAbstractButton* stalls_;
  QAbstractButton* picture_;
};

}  // namespace warpmeter::gui
