#pragma once

#include <string>
#include <vector>

#include "explain/comparison.hpp"

namespace warpmeter::explain {

/// What stands in for the counters' figures, why, and the remedy. Empty where there are counters.
std::string counts_caveat(const Result& result);

/// Why figures of this comparison are missing or in doubt, each with its remedy. Variants with one reason share a
/// sentence.
std::vector<std::string> gaps_in(const Result& result, const Comparison& comparison);

/// Which variants' outputs are not the baseline's, in the same manner.
std::vector<std::string> output_remarks(const Comparison& comparison);

}  // namespace warpmeter::explain
