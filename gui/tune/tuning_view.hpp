#pragma once

#include "view/result_view.hpp"

class QLabel;
class QPushButton;

namespace warpmeter::gui {

class SheetView;

/// A search's winner, and every configuration that it has tried.
class TuningView : public ResultView {
  Q_OBJECT

 public:
  explicit TuningView(QWidget* parent = nullptr);

 signals:
  void write_wanted();

 protected:
  void refresh() override;

 private:
  QLabel* headline_;
  QLabel* notes_;
  SheetView* table_;
  QPushButton* write_;
  QPushButton* copy_;
};

}  // namespace warpmeter::gui
