#pragma once

#include "lineup/units.hpp"

/// Sorts a program's units into rivals, steps and sweeps.
namespace warpmeter::lineup {

/// A variant to be.
struct Candidate {
  std::vector<Unit> points;  ///< One, or one for each value of the sweep.
  std::string group;
  std::size_t order = 0;  ///< In the program.

  [[nodiscard]] const Unit& unit() const { return points.front(); }
  [[nodiscard]] bool ticked() const { return unit().aside == Aside::no; }
};

struct Lineup {
  std::vector<Candidate> candidates;  ///< The ticked ones first.
  std::vector<GroupSpec> groups;
  std::optional<Param> sweep;
};

/// Adds to the units' notes.
Lineup line_up(Units& units, const os::PageReader& pages);

}  // namespace warpmeter::lineup
