#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/experiment.hpp"

namespace warpmeter {

/// The ways to time a launch, most exact first.
enum class Timer : std::uint8_t { activity, gated_events, events };
constexpr auto enum_names(Timer) { return spelled("activity", "gated-events", "events"); }

/// "grid", "block" or a parameter, and the values that it takes.
struct Axis {
  std::string name;
  std::vector<Expression> values;

  bool operator==(const Axis&) const = default;
};

/// A copy of a variant, at values of its own.
struct Configuration {
  VariantKey of;
  Choice choice;

  /// "tiled BM=64 block=256". With no values, it is the variant's name.
  [[nodiscard]] std::string name() const;
  auto operator<=>(const Configuration&) const = default;
};

/// How much a run measures. The last two stop after times and outputs, and the last takes only a few samples.
enum class Depth : std::uint8_t { full, times, screening };
constexpr auto enum_names(Depth) { return spelled("full", "times", "screening"); }

/// What a person chooses for one run, on top of the experiment.
struct RunOptions {
  std::optional<Expression> grid;
  std::optional<Expression> block;
  std::map<std::string, Expression> set;
  std::vector<Axis> sweeps;
  std::vector<VariantKey> skipped;
  Cache cache = Cache::cold;
  Timer timer = Timer::activity;  ///< The first to try.
  double timeout_seconds = 10;    ///< For one launch.
  bool counters = true;
  bool stalls = false;                     ///< Whether to sample why warps wait, which takes longer.
  std::vector<std::string> extra_metrics;  ///< CUPTI names.
  int device = 0;
  CheckSpec check;                            ///< Outranks the experiment's, and yields to a variant's own.
  bool cuts = true;                           ///< Whether to run the kernels again with suspected costs cut out.
  std::vector<Configuration> configurations;  ///< If there are any, they run in place of the variants.
  Depth depth = Depth::full;

  bool operator==(const RunOptions&) const = default;
};

/// The variants that a run leaves out until a person ticks them.
inline std::vector<VariantKey> unticked(const Experiment& experiment) {
  std::vector<VariantKey> keys;
  for (const VariantSpec& variant : experiment.variants) {
    if (!variant.ticked) keys.push_back({variant.group, variant.name});
  }
  return keys;
}

/// `options` with the grid, block, parameters and sweeps of `other`.
inline RunOptions with_launch_of(const RunOptions& other, RunOptions options) {
  options.grid = other.grid;
  options.block = other.block;
  options.set = other.set;
  options.sweeps = other.sweeps;
  return options;
}

}  // namespace warpmeter
