#pragma once

#include <QWidget>

#include "lesson/step_text.hpp"
#include "presenter/slide.hpp"

class QComboBox;
class QLineEdit;
class QPlainTextEdit;

namespace warpmeter::gui {

/// The fields for a step's words, its chart and its picture.
class StepForm : public QWidget {
  Q_OBJECT

 public:
  StepForm(const lesson::StepText& step, const ViewState& state);

  /// Sets what the fields hold, and leaves the rest of the step alone.
  void write_into(lesson::StepText& step) const;

 signals:
  /// With the slide on which the change shows.
  void changed(warpmeter::gui::Stage stage);

 private:
  void lay_out(const ViewState& state);
  void connect_fields();
  [[nodiscard]] QStringList choices() const;
  void offer_answers();

  QLineEdit* title_;
  QLineEdit* setup_;
  QLineEdit* question_;
  QPlainTextEdit* choices_;
  QComboBox* answer_;
  QPlainTextEdit* why_;
  QComboBox* chart_;
  QComboBox* picture_;
};

}  // namespace warpmeter::gui
