#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/code.hpp"

/// What a few warps did, and when the blocks ran, from untimed runs of instrumented PTX. Pictures are drawn from it.
namespace warpmeter {

constexpr std::size_t warp_lanes = 32;
constexpr std::uint64_t sector_bytes = 32;
constexpr std::uint64_t cache_line_bytes = 128;

/// One execution of a load or a store by one warp: the address in each lane that took part. A global one counts from
/// the cache line in which its buffer starts.
using LaneAddresses = std::array<std::optional<std::uint64_t>, warp_lanes>;

/// The accesses of one source line to one buffer, or to shared memory, in one direction and of one width.
struct TracedAccess {
  SourceLine source;
  bool shared = false;
  bool stores = false;
  std::uint32_t bytes = 4;  ///< For each lane: a power of two, up to 32.
  std::string buffer;
  std::vector<LaneAddresses> executions;  ///< Its first few, in order. Never empty.
};

/// A stretch of code that the same lanes ran together.
struct PathStep {
  SourceLine source;
  std::uint32_t lanes = 0;  ///< A bit for each.
  std::uint32_t trip = 1;   ///< How often the warp has come here, this time included.
};

struct TracedWarp {
  std::uint64_t block = 0;  ///< Counted through the grid.
  std::uint32_t warp = 0;   ///< In that block.
  std::vector<TracedAccess> accesses;
  std::vector<PathStep> path;
  bool path_goes_on = false;  ///< Beyond the steps that are kept.
};

/// Blocks that one SM ran side by side, or in a long launch several such waves.
struct BlockRun {
  std::uint32_t start_ns = 0;
  std::uint32_t end_ns = 0;
  std::uint32_t blocks = 0;
};

struct Timeline {
  std::uint32_t length_ns = 0;
  std::uint32_t blocks_a_run = 1;          ///< In a full one.
  std::vector<std::vector<BlockRun>> sms;  ///< Those that had any.
  std::vector<double> at_work;             ///< The blocks under way, on average, in each equal part of the length.
};

struct Trace {
  std::vector<TracedWarp> warps;
  std::optional<Timeline> timeline;
};

}  // namespace warpmeter
