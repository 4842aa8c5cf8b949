#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "measure/probe.hpp"

namespace warpmeter::measure {

/// A warmed-up job to check.
struct CheckedJob {
  Job* job = nullptr;
  std::vector<KernelTraits> traits;  ///< For each launch.
  std::optional<Tolerance> tolerance;
  bool reference = false;
  std::optional<Probe> failed;                ///< That probe and the later ones are left out.
  std::optional<Launches> at_its_own_launch;  ///< Where another was chosen, and the work should be the same.
};

struct CheckedOutputs {
  std::vector<std::vector<Output>> outputs;  ///< For each job, as is `checks`.
  std::vector<CheckFacts> checks;
  std::vector<OutputDifference> differences;
};

/// Probes each job of a group, and compares what they leave behind. Each pair of contents is compared once in a run.
class OutputChecker {
 public:
  /// `probing` names the probe under way, and still does when a LaunchFailure is thrown out of it.
  OutputChecker(const Helpers& helpers, std::optional<Probe>& probing) : helpers_(&helpers), probing_(&probing) {}

  /// Without `detailed`, it keeps one example of a difference and no histogram. Without `thorough`, it makes fewer
  /// launches, and so may miss a race.
  CheckedOutputs check(std::span<const CheckedJob> checked_jobs, bool detailed, bool thorough);

  /// Gives back the memory that it keeps for the next point, whose buffers may need it more.
  void free_spares() { snapshots_.free_spares(); }

 private:
  /// A variant's written buffers at the experiment's own launch. They serve while its inputs stay the same.
  struct OwnLaunch {
    std::string key;
    std::vector<Observation> outputs;
  };

  Probed probe_one(const CheckedJob& checked, ProbeContext& context);
  void hold_against_own_launch(const CheckedJob& checked, Probed& probed, const ProbeContext& context);
  void note_sensitivity(const CheckedJob& checked, Probed& probed, ProbeContext& context);
  void compare_all(std::span<const Observation> first, std::span<const Observation> second,
                   const std::optional<Tolerance>& tolerance);

  const Helpers* helpers_;
  std::optional<Probe>* probing_;
  SnapshotPool snapshots_;
  std::map<std::size_t, OwnLaunch> own_launches_;  ///< By variant.
  std::set<std::string> compared_;
  std::set<std::string> contested_;  ///< The digests of contents that are beyond the default tolerance of others.
  std::vector<OutputDifference> unsent_;
  bool thorough_ = false;
  bool detailed_ = false;
};

}  // namespace warpmeter::measure
