#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/code.hpp"
#include "model/experiment.hpp"
#include "model/launch.hpp"

namespace warpmeter::explain {

// clang-format off
enum class FindingId : std::uint8_t {
  work_removed, unequal_work, debug_build, launch_bound, same_code, cache_resident, outputs_differ, bad_values,
  loop_overhead, fp64, division, math_library, pipe_rate, local_memory, spills, divergence, uncoalesced,
  bank_conflicts, atomics, constant_cache, memory_traffic, more_instructions,
  dependency_chain, underfilled, occupancy, tail, bandwidth_bound, compute_bound,
  unexplained, race, out_of_bounds, throttled, replay_differs, overlap,
  tensor_cores, packed_math, bytes_in_flight, no_overlap, barriers, imbalance, instruction_cache, cache_reuse,
  misaligned, aliasing, wide_index
};
constexpr auto enum_names(FindingId) {
  return spelled(
    "work-removed", "unequal-work", "debug-build", "launch-bound", "same-code", "cache-resident", "outputs-differ",
    "bad-values", "loop-overhead", "fp64", "division", "math-library", "pipe-rate", "local-memory", "spills",
    "divergence", "uncoalesced", "bank-conflicts", "atomics", "constant-cache", "memory-traffic", "more-instructions",
    "dependency-chain", "underfilled", "occupancy", "tail", "bandwidth-bound", "compute-bound", "unexplained",
    "race", "out-of-bounds", "throttled", "replay-differs", "overlap",
    "tensor-cores", "packed-math", "bytes-in-flight", "no-overlap", "barriers", "imbalance", "instruction-cache",
    "cache-reuse", "misaligned", "aliasing", "wide-index");
}
// clang-format on

/// The part that a finding plays in one comparison. Too small a grid, say, can be the cause of a gap or a limit of all.
enum class FindingKind : std::uint8_t { misleads, cause, headroom, limit, remark };
constexpr auto enum_names(FindingKind) { return spelled("misleads", "cause", "headroom", "limit", "remark"); }

/// One figure behind a finding.
struct Evidence {
  std::string label;
  std::string own;
  std::string rival;  ///< The figure of Finding::against; empty where there is none.
};

/// A source line of the finding's first variant, and its instructions that matter.
struct Place {
  SourceLine source;
  std::vector<std::uint32_t> instructions;  ///< Into Code::instructions; with `ptx`, into Code::ptx.
  bool ptx = false;
  std::size_t launch = 0;         ///< Whose code that is, as in Variant::code_of.
  std::optional<double> cost_ns;  ///< What cutting the finding's cost at this line saved.
  bool shares_cost = false;       ///< That cut covered other lines too.
};

/// A mechanical change to a copy of the finding's first variant.
struct Remedy {
  std::string label;  ///< "without -G"
  std::optional<std::vector<std::string>> flags;
  std::optional<Shape> launch;
  std::optional<Cache> cache;
};

enum class TrialOutcome : std::uint8_t { confirmed, refuted, failed };
constexpr auto enum_names(TrialOutcome) { return spelled("confirmed", "refuted", "failed"); }

/// What running the remedy showed.
struct TrialReport {
  std::string variant;
  TrialOutcome outcome = TrialOutcome::failed;
  std::optional<double> gap_closed;  ///< 1 is all of it.
  std::optional<bool> outputs_changed;
  std::string text;
};

struct Finding {
  FindingId id = FindingId::unexplained;
  FindingKind kind = FindingKind::cause;
  std::vector<std::string> variants;  ///< Those that it is about. The figures are the first's.
  std::string against;                ///< The variant that the first is held against, if any.
  std::string title;
  std::string reason;  ///< A clause that can follow "because"; empty where it explains no gap.
  std::string text;
  std::string advice;
  std::optional<double> share_of_gap;  ///< How much of the gap it could account for, from 0 to 1.
  std::vector<Evidence> evidence;
  std::vector<Place> places;
  std::optional<Remedy> remedy;
  std::optional<TrialReport> trial;
  bool measured = false;  ///< A run with the cost cut out, or with the remedy, gave its share.
  bool follows = false;   ///< Its cut saves little until the cause before it is gone.
};

}  // namespace warpmeter::explain
