#pragma once

#include "model/trace.hpp"

namespace warpmeter::isa {

constexpr std::uint64_t bank_count = 32;
constexpr std::uint64_t bank_width = 4;

/// How shared memory serves one access of a warp.
struct BankTurns {
  std::array<std::uint32_t, warp_lanes> turn_of{};  ///< From 0, for each lane that takes part.
  std::uint32_t turns = 0;
  std::uint32_t ideal = 0;  ///< Without conflicts.
};

/// A turn reads one word of each bank, for any number of lanes. Accesses of 8 and 16 bytes go half and a quarter of a
/// warp at a time; but twice as many where `pairs_merge`, as for plain loads, and each lane's neighbour has its
/// address.
BankTurns bank_turns(const LaneAddresses& lanes, std::uint32_t bytes, bool pairs_merge);

}  // namespace warpmeter::isa
