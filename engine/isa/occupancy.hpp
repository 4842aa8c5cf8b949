#pragma once

#include <cstdint>
#include <optional>

#include "model/code.hpp"
#include "model/device.hpp"

namespace warpmeter::isa {

enum class OccupancyLimit : std::uint8_t { warps, blocks, registers, shared_memory, barriers };
constexpr auto enum_names(OccupancyLimit) {
  return spelled("warps an SM", "blocks an SM", "registers", "shared memory", "barriers");
}

/// How full an SM can get with one kernel.
struct Occupancy {
  std::uint64_t blocks_per_sm = 0;
  double share = 0;  ///< Of the warps that an SM can hold.
  OccupancyLimit limit = OccupancyLimit::warps;
  bool grid_too_small = false;  ///< The grid has fewer blocks than would fit on the GPU at once.
  std::uint64_t warps = 0;      ///< What one block takes of an SM, rounded up as the hardware does.
  std::uint64_t registers = 0;
  std::uint64_t shared_bytes = 0;
};

/// The named barriers that each block reserves: up to the highest that its PTX names, or all 16 for a variable one.
std::uint64_t barriers_of(const Code& code);

/// Nothing for a block that the device cannot start.
std::optional<Occupancy> occupancy_of(const Device& device, const Code& code, const Shape& shape);

}  // namespace warpmeter::isa
