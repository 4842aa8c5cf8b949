#pragma once

#include "model/trace.hpp"
#include "ptx/trace.hpp"

namespace warpmeter::cuts {

/// Beyond this, a launch's blocks are not timed.
constexpr double most_timed_blocks = 1 << 18;

/// A launch's blocks, within a fixed size. Nothing where one left no span, or the launch is too short for the blocks'
/// clock to tell them apart.
std::optional<Timeline> timeline_of(std::span<const ptx::BlockSpan> spans, std::uint64_t blocks_per_sm, double tick_ns);

}  // namespace warpmeter::cuts
