#pragma once

#include "explain/rules/rule.hpp"

namespace warpmeter::explain {

struct Causes {
  std::vector<Finding> stacked;  ///< The measured ones as they were cut, then estimates for what those leave.
  std::vector<Finding> cleared;
  bool structural = false;  ///< The estimate is of how the kernel is built, which is plain to see.

  /// The weightiest first.
  [[nodiscard]] std::vector<Finding> ranked() const;
};

/// What accounts for the gap; none where nothing does. Both variants are counted alike.
Causes causes_of(const Pair& pair);

/// A fault that takes up much of the time of every one of them, with a finding for each.
std::vector<Finding> shared_fault(const Result& result, std::span<const Subject> subjects);

}  // namespace warpmeter::explain
