#pragma once

#include "model/cuts.hpp"

/// What the search for a path and the naming of its steps must agree on.
namespace warpmeter::cuts {

/// Whether it removes a fault in the code. The other kinds change the launch, or take work or waiting away.
constexpr bool is_fault(CutKind kind) { return kind <= CutKind::barriers; }

/// Whether the SMs end clearly less evenly than a rival's. Both are a BlockTimes::evenness.
constexpr bool is_less_even(double evenness, double rivals) { return evenness < 0.87 * rivals; }

}  // namespace warpmeter::cuts
