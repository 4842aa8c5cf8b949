#pragma once

#include <string>

#include "sheets/output_review.hpp"
#include "view/chart.hpp"

namespace warpmeter::gui {

/// What the user picked, by name, so that it outlasts a result. Empty or absent names get the default.
struct OutputChoice {
  std::string against;
  std::string variant;
  std::string buffer;
};

/// How far the elements of one buffer lie from another variant's: a bar for each range of distances, or for each kind
/// of element where the difference is more than rounding.
class DistanceChart : public Chart {
 public:
  /// Takes effect at the next present().
  void choose(OutputChoice choice) { choice_ = std::move(choice); }

 protected:
  void populate() override;
  [[nodiscard]] QString tip_at(QPoint position) const override;

 private:
  void add_titles(const sheets::OutputLine& line, const Variant& standard);
  void lay_out_axes(const QString& label);
  void add_bars(const QColor& colour);

  OutputChoice choice_;
  std::vector<sheets::DistanceBar> bars_;
};

}  // namespace warpmeter::gui
