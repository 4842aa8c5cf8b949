#pragma once

#include <string>
#include <vector>

#include "explain/comparison.hpp"
#include "model/result.hpp"

namespace warpmeter::sheets {

/// What stands in for the counters' figures, why, and the remedy. Empty where there are counters.
std::string counts_caveat(const Result& result);

/// Why figures of this comparison are missing or in doubt, each with its remedy. Variants with one reason share a
/// sentence.
std::vector<std::string> gaps_in(const Result& result, const explain::Comparison& comparison);

/// That a failure need not be the kernel's, where the launch was guessed and a variant failed on it. Otherwise empty.
std::string guess_caveat(const Result& result);

/// Which variants' outputs are not the baseline's, in the same manner.
std::vector<std::string> output_remarks(const explain::Comparison& comparison);

struct Printout {
  std::string heading;
  std::string text;  ///< Whole lines.
};

/// What the program printed, then what each kernel did in one launch.
std::vector<Printout> printouts_of(const Result& result);

}  // namespace warpmeter::sheets
