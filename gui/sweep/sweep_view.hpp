#pragma once

#include <memory>

#include "sheets/sweep.hpp"
#include "view/result_view.hpp"

class QCheckBox;
class QComboBox;
class QPushButton;

namespace warpmeter::gui {

class Chart;
class SweepChart;
struct SweepOptions;

class SweepView : public ResultView {
  Q_OBJECT

 public:
  SweepView();

  /// A new chart with the current choices, for export.
  [[nodiscard]] std::unique_ptr<Chart> make_chart() const;
  void set_can_measure(bool can);

 signals:
  void point_chosen(std::size_t point);
  void run_point_wanted();

 protected:
  void refresh() override;

 private:
  [[nodiscard]] SweepOptions options() const;
  void refresh_controls();

  QComboBox* measure_;
  QComboBox* layout_;
  QComboBox* variant_;
  QCheckBox* logarithmic_;
  QPushButton* run_point_;
  QWidget* controls_;
  SweepChart* chart_;
  sheets::Measure usual_ = sheets::Measure::time;  ///< The user's choice holds until this changes.
  std::vector<std::pair<std::size_t, std::optional<std::size_t>>> layouts_;  ///< Axes across and upward.
};

}  // namespace warpmeter::gui
