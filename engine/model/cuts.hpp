#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/code.hpp"
#include "model/named_enum.hpp"

/// What running a kernel again with a cost cut out has shown. A cut kernel computes nonsense, so only its time is kept.
namespace warpmeter {

// clang-format off
/// Of two cuts that save about as much, the earlier explains the later: diverged warps also divide more often.
enum class CutKind : std::uint8_t {
  spills, local_memory, atomics, constant_cache, aliasing, misaligned, scattered, bank_conflicts, divergence,
  wide_index, fp64, math, division, barriers, more_warps, more_blocks, block_order, even_blocks,
  multiply_adds, dropped_access, fewer_warps, cached
};
constexpr auto enum_names(CutKind) {
  return spelled(
    "spills", "local-memory", "atomics", "constant-cache", "aliasing", "misaligned", "scattered", "bank-conflicts",
    "divergence", "wide-index", "fp64", "math", "division", "barriers", "more-warps", "more-blocks", "block-order",
    "even-blocks", "multiply-adds", "dropped-access", "fewer-warps", "cached");
}
// clang-format on

/// One suspected cost, at one source line or in the launch.
struct Suspect {
  CutKind kind = CutKind::cached;
  std::size_t launch = 0;
  SourceLine source;    ///< Line 0 for an experiment on the launch.
  double weight = 0;    ///< How much of it there is: wasted sectors, say, or warps on an SM. Comparable within a kind.
  std::string subject;  ///< The buffer of an access, which is empty in shared memory; or the order of the blocks.
  bool stores = false;
  bool on_other_lines = false;  ///< The cut also covers lines with less of the cost.
};

/// Rising indices into CutStudy::suspects.
using Selection = std::vector<std::uint32_t>;

struct CutRun {
  Selection cut;
  std::optional<double> time_share;  ///< Its time over that of the whole kernel in the same rounds.
  std::string discarded;             ///< Why it has no time.
};

/// From a run in which each block notes when it starts and ends.
struct BlockTimes {
  double evenness = 1;  ///< When the average SM was done, over when the last was.
  double median_ns = 0;
  double longest_ns = 0;
};

/// A study has no more suspects than this, and no more runs.
constexpr std::size_t most_suspects = 512;

struct CutStudy {
  std::vector<Suspect> suspects;
  std::vector<CutRun> runs;
  double global_sectors = 0;  ///< That its accesses ask for, as are the turns.
  double shared_turns = 0;
  double wasted_sectors = 0;  ///< Of those, what neighbouring addresses would not need.
  double wasted_turns = 0;
  double load_bytes = 0;           ///< That a thread asks of global memory before it waits, on average.
  double resident_warps = 0;       ///< On the average SM.
  double tensor_instructions = 0;  ///< That its warps ran.
  bool stages = false;             ///< A loop fills shared memory from global memory, between barriers.
  bool copies_ahead = false;       ///< With cp.async.
  std::optional<BlockTimes> blocks;
  std::string missing;  ///< Why cuts were not run, or not all of them.
};

}  // namespace warpmeter
