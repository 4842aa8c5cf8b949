#pragma once

#include "explain/work.hpp"

namespace warpmeter::explain {

struct WaterfallStep {
  FindingId id = FindingId::unexplained;
  std::string label;  ///< "Bank conflicts"
  double ns = 0;
  bool measured = false;
  std::vector<Place> places;  ///< In the slower variant, the costliest first.

  /// "Bank conflicts, line 8", or "Tensor cores (estimated)".
  [[nodiscard]] std::string text() const;
};

/// From a slower variant down to a faster one. Its rows point into the comparison.
struct Waterfall {
  const Row* slow = nullptr;
  const Row* fast = nullptr;
  std::vector<WaterfallStep> steps;  ///< As they were cut, one on top of another. The last may be `unexplained`.
  bool rises = false;                ///< The slower is the later rung of its ladder.
};

/// One for each variant and the one before it, of those whose outputs may win. None where no cuts were asked for, or
/// where no gap has a cause.
std::vector<Waterfall> ladder_of(const Result& result, const Comparison& comparison);
/// The same, for a caller that has made work_of(comparison) already.
std::vector<Waterfall> ladder_of(const Result& result, const Comparison& comparison, std::vector<Work> work);

}  // namespace warpmeter::explain
