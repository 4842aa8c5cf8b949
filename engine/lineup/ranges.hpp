#pragma once

#include "lineup/units.hpp"

namespace warpmeter::lineup {

/// A unit for each name among the NVTX ranges, from the last time that it was saved whole. Of nested ranges, the
/// outermost whose names differ are taken. None, where the launches are in no range or all in one.
std::vector<Unit> units_of_ranges(std::span<const Observed> launches, std::vector<std::string>& notes);

}  // namespace warpmeter::lineup
