#pragma once

#include <span>

#include "model/result.hpp"

namespace warpmeter::measure {

/// The counters of several launches as one variant's: amounts are summed, and shares and averages are the longest's.
Counters sum_counters(std::span<const Counters> launches, std::size_t longest);

}  // namespace warpmeter::measure
