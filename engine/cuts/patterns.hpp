#pragma once

#include "ptx/trace.hpp"

/// What the addresses of a warp cost, on average over its traced executions.
namespace warpmeter::cuts {

struct Pattern {
  double actual = 0;     ///< Sectors of global memory, or turns of shared or constant memory.
  double ideal = 0;      ///< Had the addresses been neighbours; no more than `actual`.
  double unaligned = 0;  ///< Of the sectors, those that only come of where runs of consecutive addresses start.

  [[nodiscard]] double wasted() const { return actual - ideal; }
};

/// The distinct units of that size in which the addresses lie, in order.
std::vector<std::uint64_t> units_of(std::span<const std::optional<std::uint64_t>> lanes, std::uint64_t bytes);

/// Each lane accesses that many bytes.
Pattern global_pattern(std::span<const ptx::WarpValues> executions, std::uint32_t bytes);
Pattern shared_pattern(std::span<const ptx::WarpValues> executions, std::uint32_t bytes);
Pattern constant_pattern(std::span<const ptx::WarpValues> executions);

}  // namespace warpmeter::cuts
