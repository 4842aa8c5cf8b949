#pragma once

#include "explain/waterfall.hpp"

namespace warpmeter::sheets {

/// A variant's time, or one step between two of them.
struct WaterfallBar {
  enum class Kind : std::uint8_t { variant, measured, estimated, unexplained };

  Kind kind = Kind::variant;
  std::string label;
  std::string value;  ///< "38.8 µs", "−12.4 µs".
  double from_ns = 0;
  double to_ns = 0;
  std::uint32_t ordinal = 0;  ///< Of a variant.

  [[nodiscard]] double low_ns() const { return std::min(from_ns, to_ns); }
  [[nodiscard]] double high_ns() const { return std::max(from_ns, to_ns); }
};

struct WaterfallSheet {
  std::string title;
  std::string note;                ///< What a step is.
  std::vector<WaterfallBar> bars;  ///< None where there is no waterfall.
  double longest_ns = 0;
};

/// Two variants lead from the slower to the faster. More are a ladder, in their own order.
WaterfallSheet waterfall_sheet(std::span<const explain::Waterfall> ladder);

/// A measured cost, to be shown at its line.
struct LineCost {
  SourceLine source;
  std::string text;  ///< "Bank conflicts: 12.4 µs of “first”, measured".
};

/// Those of the ladder's steps and of the findings, once each.
std::vector<LineCost> line_costs(std::span<const explain::Waterfall> ladder,
                                 std::span<const explain::Finding> findings);

}  // namespace warpmeter::sheets
