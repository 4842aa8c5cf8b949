#pragma once

#include <map>
#include <span>

#include "cuts/patterns.hpp"
#include "model/counts.hpp"

/// What the hardware counted for the accesses of SASS, by what they have in common with those of PTX.
namespace warpmeter::cuts {

/// The loads or the stores of one line, in global or in shared memory.
struct AccessPlace {
  SourceLine source;
  ptx::Space space = ptx::Space::global;
  bool stores = false;

  auto operator<=>(const AccessPlace&) const = default;
};

/// Sums over all executions.
using CountedAccesses = std::map<AccessPlace, Pattern>;

/// `codes` have their SASS, and `launches` are beside them.
CountedAccesses counted_accesses(std::span<const CodePtr> codes, std::span<const Executed> launches);

}  // namespace warpmeter::cuts
