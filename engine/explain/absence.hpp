#pragma once

#include <string>

#include "explain/comparison.hpp"

/// Why a figure is absent, and the remedy. Each is empty where nothing stands in the way.
namespace warpmeter::explain {

/// Why no variant has any measured figure. `result` is null before anything has run.
std::string why_nothing_ran(const Result* result, const Comparison& comparison);

/// Why one variant has no time.
std::string why_not_timed(const Row& row);

/// Why one variant lacks counters or executed counts.
std::string why_not_counted(const Result& result, const Row& row);

/// Says, at a point of a large sweep that keeps only totals, that `what` needs a run of its own.
std::string why_no_details(const Result& result, std::size_t point, std::string_view what);

/// Why no instruction of this launch of the variant leads to a line of source.
std::string why_no_lines(const Variant& variant, const Code& code);

}  // namespace warpmeter::explain
