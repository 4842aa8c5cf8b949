#pragma once

#include "lineup/units.hpp"

namespace warpmeter::lineup {

/// A simulation that times two kernels for its step lets each go on from the state that the other left, which makes one
/// chain of them. Gives each its own.
std::vector<Unit> with_rival_time_steps_apart(std::vector<Unit> units, std::span<const Observed> launches);

}  // namespace warpmeter::lineup
