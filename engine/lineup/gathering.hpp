#pragma once

#include "lineup/units.hpp"

namespace warpmeter::lineup {

struct Gathered {
  std::vector<Unit> units;  ///< With their repeats, in the program's order.
  std::map<const Observed*, Aside> aside;
};

/// Sorts the launches into the work and what only serves it, and joins those of the work that belong together.
Gathered gather(std::span<const Observed> launches, const os::PageReader& pages);

}  // namespace warpmeter::lineup
