#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/output_status.hpp"
#include "model/result.hpp"
#include "stats/interval.hpp"

namespace warpmeter::explain {

enum class Fate : std::uint8_t { compared, broke, mended, failed_in_both, unmeasured, only_old, only_new };

/// One variant at one point, in one of two runs.
struct RunSide {
  std::optional<stats::Interval> time_ns;
  std::optional<std::uint64_t> warp_instructions;
  std::optional<std::string> error;
  std::optional<std::uint64_t> ptx_instructions;
  bool illegal = false;
};

struct Change {
  VariantKey key;
  std::uint32_t ordinal = 0;
  std::string point;  ///< Its place in a sweep.
  Fate fate = Fate::compared;
  RunSide before;
  RunSide now;
  std::optional<stats::Interval> ratio;  ///< The new time over the old.
  std::optional<stats::Verdict> verdict;
  std::string remark;      ///< How the launch changed, the error, or what is wrong with the output.
  std::string went_wrong;  ///< How its output has become wrong, as a clause.
  std::string obstacle;    ///< Why the ratio says nothing of the kernel, as a clause.
  bool wrong = false;      ///< Whether its output differs in the new run.
  bool same_samples = false;
  bool clocks_differ = false;
};

struct RunChanges {
  std::vector<Change> changes;
  std::vector<std::string> notes;  ///< The conditions that differ.

  /// Whether a variant is in both runs, and has a time in one that can be set against the other.
  [[nodiscard]] bool have_common_ground() const;
};

/// Every variant and point of either run; with `only_point`, just that point of the new one.
RunChanges changes_between(const Result& old_run, const Result& new_run, double tolerance = stats::default_tolerance,
                           std::optional<std::size_t> only_point = {});

/// "4.1% slower", "same", "fails now", "only in the old run".
std::string change_text(const Change& change);

/// "NVIDIA H200, 2026-12-25 13:05 UTC".
std::string origin_text(const Result& run);

}  // namespace warpmeter::explain
