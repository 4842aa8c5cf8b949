#pragma once

#include "sheets/waterfall.hpp"
#include "view/chart.hpp"

namespace warpmeter::gui {

/// The steps from one variant's time to the next one's. It draws the sheet that it is given, whatever its state.
class WaterfallChart : public Chart {
 public:
  explicit WaterfallChart(sheets::WaterfallSheet sheet = {}) : sheet_(std::move(sheet)) {}

  /// It reads every instruction, so the window calls it on another thread.
  [[nodiscard]] static sheets::WaterfallSheet sheet_of(const ViewState& state);
  [[nodiscard]] static int least_height(std::size_t bars);
  /// It leaves any further height empty.
  [[nodiscard]] static int roomy_height(std::size_t bars);

  void set_sheet(sheets::WaterfallSheet sheet) { sheet_ = std::move(sheet); }

 protected:
  void populate() override;
  [[nodiscard]] QString tip_at(QPoint position) const override;

 private:
  void add_bar(const sheets::WaterfallBar& bar, const QRectF& box);

  sheets::WaterfallSheet sheet_;
};

}  // namespace warpmeter::gui
