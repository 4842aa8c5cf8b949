#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/bundle.hpp"
#include "model/code.hpp"
#include "model/counts.hpp"
#include "model/cuts.hpp"
#include "model/device.hpp"
#include "model/launch.hpp"
#include "model/options.hpp"
#include "model/outputs.hpp"
#include "model/trace.hpp"
#include "model/tuning.hpp"

namespace warpmeter {

struct Timing {
  std::vector<double> samples_ns;  ///< In the order taken.
  double sm_clock_hz = 0;          ///< The median of the clocks measured between the samples.
  double clock_spread = 0;         ///< The highest of those clocks over the lowest, less 1.
  std::uint32_t retaken = 0;       ///< Rounds that were dropped for their clock.
};

/// By the ids of model/metrics.hpp, or by CUPTI name for those that the user added.
using Counters = std::map<std::string, double>;

/// What was measured of one launch.
struct LaunchFacts {
  Shape shape;
  std::optional<Timing> timing;
  Counters counters;
  std::optional<Executed> executed;
  /// In place of `executed` where there are no counters: the PTX that ran, with `instructions` beside Code::ptx.
  std::optional<Executed> ptx_executed;
  std::optional<std::vector<StallSamples>> stalls;  ///< At detailed points, where the run asked for them.
};

/// How the bytes that a replay left compare with those that the program's own launches left.
enum class ReplayedBytes : std::uint8_t { unchecked, identical, within_tolerance, different };
constexpr auto enum_names(ReplayedBytes) { return spelled("unchecked", "identical", "within-tolerance", "different"); }

/// What is known of launches that are a program's own, unchanged.
struct InProgram {
  std::optional<double> time_ns;  ///< The sum of their median times there.
  bool managed = false;           ///< They use managed memory, which a replay finds on the GPU.
  ReplayedBytes bytes = ReplayedBytes::unchecked;
  std::string difference;         ///< Where the bytes are different: "64 of 4,096 elements of “out” differ".
  std::optional<double> warm_ns;  ///< Of a replay with warm caches, taken where the program's time is another.
  bool overlapped = false;        ///< They overlap on streams, so the point's time is their span, and not their sum.
};

/// One variant at one point. Of several launches, it has their total times and counts, and the rest of the longest.
struct Point : LaunchFacts {
  std::vector<LaunchFacts> launches;  ///< Beside Variant::launch_code.
  std::optional<std::string> error;
  bool illegal = false;  ///< The GPU cannot start such a launch, which is no failure in a sweep.
  std::vector<Output> outputs;
  std::string printed;                        ///< What the kernel's printf wrote in one launch, capped.
  std::optional<std::string> counts_missing;  ///< Why counting failed for this launch alone.
  std::optional<CheckFacts> check;
  std::optional<InProgram> in_program;
  std::optional<CutStudy> cuts;      ///< At the first point.
  std::vector<Trace> traces;         ///< One for each launch, at the detailed points of a run with cuts; or none.
  std::optional<std::size_t> build;  ///< In Variant::builds, where its code is not the variant's own.
  std::string digest;  ///< With compile-time axes and in tuning: equal where the code and the launches are.
  std::optional<std::uint64_t> buffer_bytes;  ///< See bytes_of_buffers. An older result has none.

  /// Its own facts, where it has no list of launches.
  [[nodiscard]] const LaunchFacts& launch(std::size_t index) const {
    return launches.empty() ? *this : launches[index];
  }
};

struct Variant {
  std::string name;
  std::string group;
  std::string kernel;
  std::vector<std::string> launches;  ///< The kernels in order, where there are several. `kernel` is the longest.
  std::string source;
  std::vector<std::string> flags;
  bool reference = false;
  std::optional<Cache> cache;  ///< In place of the run's.
  std::optional<Trial> trial;
  std::uint32_t ordinal = 0;  ///< Its place in its group, skipped variants included, which fixes its colour.
  std::string work_unit;
  std::optional<std::string> error;
  std::string build_log;
  CodePtr code;
  std::vector<Point> points;  ///< One for each combination of the axes; the last axis changes fastest.
  CheckSpec check;
  std::vector<CodePtr> launch_code;          ///< Beside `launches`. An older result has none.
  std::optional<std::size_t> longest;        ///< Of those, by the first point that was timed.
  std::vector<std::vector<CodePtr>> builds;  ///< The code of each launch, at other values of compile-time axes.

  [[nodiscard]] VariantKey key() const { return {group, name}; }
  /// Its own code, where it has no list of launches.
  [[nodiscard]] const CodePtr& code_of(std::size_t launch) const {
    return launch_code.empty() ? code : launch_code[launch];
  }
  /// The same at one of its points.
  [[nodiscard]] const CodePtr& code_at(const Point& point, std::size_t launch) const {
    return point.build ? builds[*point.build][launch] : code_of(launch);
  }
  /// How many launches have code of their own, and which of them `code` and `kernel` describe.
  [[nodiscard]] std::size_t listed_launches() const { return std::max<std::size_t>(launch_code.size(), 1); }
  [[nodiscard]] std::size_t main_launch() const { return longest.value_or(0); }
};

struct Versions {
  std::string warpmeter;
  std::string cuda;    ///< The toolkit's.
  std::string driver;  ///< The newest CUDA that the driver supports.
};

/// What a GPU attains in practice. A result that has none was made with these defaults, which are an H200's.
struct Calibration {
  double launch_ns = 2000;      ///< An empty kernel of one block.
  double cycles_a_block = 1.2;  ///< What each further block adds to that.
  double dependent_cycles = 4;  ///< From one arithmetic instruction to the next that needs its result.
  double dram_latency_ns = 400;
  /// The shares of their nominal peaks at which these are full. The last three are read from counters.
  double dram_share = 0.9;
  double l2_share = 0.65;
  double l2_lookup_share = 0.65;
  double atomic_share = 0.7;
  bool with_counters = false;
};

/// How the figures were taken.
struct Method {
  Timer timer = Timer::activity;
  double timer_step_ns = 0;
  std::optional<std::string> counters_missing;  ///< Why there are no counters, with the remedy.
  std::vector<std::string> unknown_metrics;     ///< Added by the user, and not on this chip.
  std::optional<std::string> other_load;        ///< What else was using the GPU while it was timed, with the remedy.
  std::optional<Calibration> calibration;
};

/// A device-to-device cudaMemcpy, timed in the same run as a yardstick.
struct DeviceCopy {
  std::uint64_t bytes = 0;
  Timing timing;
};

/// The facts of one run. Verdicts and rates are derived from them by engine/explain.
struct Result {
  std::string title;
  std::string created;  ///< UTC, as 2026-12-25T12:00:00Z.
  Bundle experiment;
  RunOptions options;
  Versions versions;
  std::optional<Device> device;  ///< Absent when the code was only compiled.
  Method method;
  std::vector<Axis> axes;
  std::vector<Variant> variants;
  std::vector<OutputDifference> differences;
  std::optional<DeviceCopy> device_copy;
  std::string program_output;  ///< What the program printed when its launches were captured, capped.
  std::optional<Tuning> tuning;
};

constexpr std::size_t most_points = 10000;
/// Of all variants together. Each keeps its listings in the result.
constexpr std::size_t most_builds = 512;
/// A sweep of more points than this keeps details for its first point only.
constexpr std::size_t most_detailed_points = 8;

constexpr bool is_detailed(std::size_t point, std::size_t points) {
  return point == 0 || points <= most_detailed_points;
}

/// Throws std::length_error, with a clause that names the limit. `cells` is variants times points.
void check_result_size(std::size_t variants, std::size_t cells);
/// The times of launches that were sampled in the same rounds, added up.
Timing total_time(std::span<const Timing> launches);

/// Lets equal code be held once.
void share_code(std::span<Variant> variants);

std::size_t point_count(const std::vector<Axis>& axes);
/// For each axis, the index of the value that it has at a point.
std::vector<std::size_t> coordinates(const std::vector<Axis>& axes, std::size_t point);
/// "blocks = 8, threads = 256".
std::string point_label(const std::vector<Axis>& axes, std::size_t point);

/// The groups, in order of first appearance.
std::vector<std::string> groups_of(const Result& result);
/// Whether a variant failed to compile or to run. An illegal point of a sweep does not count.
bool has_failure(const Result& result);

// When the SM clock makes a time suspect.

/// Clocks within this share of each other count as one.
constexpr double one_clock_spread = 0.03;

/// Under this, the GPU is slowed.
inline double least_normal_clock(const Device& device) { return 0.9 * device.clock_hz; }

inline bool ran_slowed(const Device& device, const Timing& timing) {
  return timing.sm_clock_hz > 0 && timing.sm_clock_hz < least_normal_clock(device);
}

}  // namespace warpmeter
