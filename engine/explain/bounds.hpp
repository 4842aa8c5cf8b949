#pragma once

#include <map>

#include "explain/work.hpp"

namespace warpmeter::explain {

inline double launch_count(const Variant& variant) {
  return variant.launches.empty() ? 1 : static_cast<double>(variant.launches.size());
}

/// What can set the least time that a launch takes.
enum class Resource : std::uint8_t {
  issue,
  pipe,
  dram,
  l2,
  l1,
  atomics,
  constant_cache,
  chain,
  memory_latency,
  launch
};
constexpr auto enum_names(Resource) {
  return spelled("issue", "pipe", "dram", "l2", "l1", "atomics", "constant-cache", "chain", "memory-latency", "launch");
}

/// "instruction issue", "the FP64 pipe", "DRAM".
std::string resource_label(Resource resource, Pipe pipe);

/// A variant's time, accounted for.
struct Bounds {
  /// The share of the measured time that each resource alone would need, on the SMs that had work. Those that
  /// cannot be known, for lack of counters or of a peak, are absent.
  std::map<Resource, double> shares;
  Pipe pipe = Pipe::none;  ///< The busiest, which Resource::pipe is about.
  bool from_counters = false;
  Calibration gpu;
  double busy_sms = 1;     ///< The share of SM time with a warp to run.
  double wait_cycles = 0;  ///< That a warp spends on each instruction with no unit in its way.

  [[nodiscard]] double share(Resource resource) const;
  /// The share against the most that the resource reaches in practice.
  [[nodiscard]] double pressure(Resource resource) const;
  [[nodiscard]] double pressure(std::initializer_list<Resource> resources) const;
  /// The tightest bound.
  [[nodiscard]] Resource limit() const;
  /// From 0, where something else hides these resources wholly, to 1, where they set the time.
  [[nodiscard]] double exposure(std::initializer_list<Resource> resources) const;
};

/// Empty for a row without a time.
Bounds bounds_of(const Result& result, const Row& row, const Work& work);

/// Warp instructions, by Pipe.
using PipeLoad = std::array<double, enum_names(Pipe{}).size()>;
PipeLoad load_of(const Work& work, const StepFilter& filter = {});
double total_of(const PipeLoad& load);

/// The cycles that one SM would need to issue these and pass them through its pipes.
double cycles_for(const Device& device, const PipeLoad& load);
/// Threads that the pipe serves in a cycle of one SM; nothing where that is not known for this GPU.
std::optional<double> pipe_width(const Device& device, Pipe pipe);

}  // namespace warpmeter::explain
