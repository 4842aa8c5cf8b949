#pragma once

#include "sheets/waterfall.hpp"
#include "view/chart.hpp"

namespace warpmeter::gui {

/// The steps from one variant's time to the next one's.
class WaterfallChart : public Chart {
 public:
  /// It reads every instruction, so the window calls it on another thread.
  [[nodiscard]] static sheets::WaterfallSheet sheet_of(const ViewState& state);
  [[nodiscard]] static int least_height(std::size_t bars);

  /// In place of the one that it would work out from its state.
  void set_sheet(sheets::WaterfallSheet sheet) { given_ = std::move(sheet); }

 protected:
  void populate() override;

 private:
  void add_bar(const sheets::WaterfallBar& bar, const QRectF& box);

  std::optional<sheets::WaterfallSheet> given_;
};

}  // namespace warpmeter::gui
