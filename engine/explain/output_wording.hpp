#pragma once

#include <string>
#include <vector>

#include "explain/agreement.hpp"

namespace warpmeter::explain {

/// "identical", "22% differ within tolerance, by up to 8 ULP (relative 9.1e-16)", "64 of 1,024 elements were never
/// written, from index 960".
std::string describe(const OutputCheck& check);

/// The gravest of several checks, with its buffer's name; empty for none.
std::string describe(const std::vector<OutputCheck>& checks);

/// How many elements describe() says were never written, or left unchanged. For a check that leaves_unwritten().
std::uint64_t left_alone_count(const OutputCheck& check);

/// Whether the check's own variant is known never to have written this one of the differing elements. Its value is
/// then only what the buffer started with.
bool is_unwritten(const OutputCheck& check, std::uint64_t index);

/// Whether a distance between reals is small enough to be told in ULP.
bool is_rounding_size(std::uint64_t ulp, double relative);

/// How far the second value is from the first: "3 ULP", "50% off", "1.48 off", "12 apart" for integers, or "NaN".
std::string distance_text(const DifferingElement& element, bool floating);

/// "out[255] is 2, against 4 in “direct”", for the first few wrong elements, where `other` is "in “direct”"; empty
/// where none is known.
std::string wrong_values_text(const OutputCheck& check, const std::string& other);

/// "64 of 1,024 elements were never written, from index 960".
std::string unwritten_text(std::uint64_t unwritten, std::uint64_t count, std::uint64_t first);

}  // namespace warpmeter::explain
