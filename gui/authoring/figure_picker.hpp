#pragma once

#include <QWidget>

#include "view/view_state.hpp"

class QComboBox;
class QPushButton;

namespace warpmeter::gui {

/// Writes a lesson's live figure from three lists: what, of which variant, and divided by which other.
class FigurePicker : public QWidget {
  Q_OBJECT

 public:
  /// It offers the figures that the state's result holds.
  explicit FigurePicker(ViewState state);

 signals:
  /// Such as "{time[a] / time[b]}".
  void picked(const QString& figure);

 private:
  [[nodiscard]] std::string figure() const;
  void show_value();

  ViewState state_;
  QComboBox* quantity_;
  QComboBox* variant_;
  QComboBox* over_;
  QPushButton* insert_;
};

}  // namespace warpmeter::gui
