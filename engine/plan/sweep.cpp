#include "plan/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/result.hpp"
#include "os/errors.hpp"
#include "plan/extent.hpp"
#include "text/strings.hpp"

namespace warpmeter::plan {
namespace {

bool sweeps(const RunOptions& options, std::string_view name) {
  return std::ranges::find(options.sweeps, name, &Axis::name) != options.sweeps.end();
}

void require_param(const Experiment& experiment, const std::string& name, std::vector<std::string> known) {
  const auto learn = [&](const Setup& setup) {
    for (const Param& param : setup.params) {
      if (std::ranges::find(known, param.name) == known.end()) known.push_back(param.name);
    }
  };
  learn(experiment.setup);
  for (const VariantSpec& variant : experiment.variants) learn(variant.overrides);
  if (std::ranges::find(known, name) != known.end()) return;
  if (!experiment.capture.empty()) {
    throw InputError(fmt::format(
        "{} cannot be changed in a replay, since the program's grids and buffers are not proven to follow it. "
        "Run the program again with the size that you want (--arg passes one to a .cu).{}",
        in_quotes(name), known.empty() ? "" : " These can be changed: " + joined(known, ", ") + "."));
  }
  throw InputError(
      fmt::format("{} has no parameter {} in [params]. {}", experiment.file, in_quotes(name), suggestion(name, known)));
}

void check_options(const Experiment& experiment, const RunOptions& options) {
  for (const auto& entry : options.set) require_param(experiment, entry.first, {});
  for (const Axis& axis : options.sweeps) {
    require_param(experiment, axis.name, {"grid", "block"});
    const bool fixed = options.set.contains(axis.name) || (axis.name == "grid" && options.grid) ||
                       (axis.name == "block" && options.block);
    if (fixed || std::ranges::count(options.sweeps, axis.name, &Axis::name) > 1) {
      throw InputError(fmt::format("{} is both swept and given another value. Keep one of the two.", axis.name));
    }
    if (axis.values.empty())
      throw InputError(fmt::format("The sweep of {} has no values. Write some, such as 64,128,256.", axis.name));
  }
}

bool is_side_of(const std::optional<Expression>& extent, const std::string& name, std::string_view what) {
  if (!extent) return false;
  const std::vector<Expression> sides = sides_of(*extent, what);
  return std::ranges::find(sides, name) != sides.end();
}

/// With block = "threads", a chosen block size also fixes `threads`.
bool is_taken_over(const std::string& param, const LaunchSpec& launch, const RunOptions& options) {
  return options.set.contains(param) || sweeps(options, param) ||
         ((options.block || sweeps(options, "block")) && is_side_of(launch.block, param, "block")) ||
         ((options.grid || sweeps(options, "grid")) && is_side_of(launch.grid, param, "grid"));
}

}  // namespace

std::vector<Axis> listed_axes(const Experiment& experiment, const RunOptions& options) {
  check_options(experiment, options);
  std::vector<Axis> axes;
  for (const Param& param : experiment.setup.params) {
    if (param.values.size() > 1 && !is_taken_over(param.name, experiment.setup.launch, options))
      axes.push_back({param.name, param.values});
  }
  axes.insert(axes.end(), options.sweeps.begin(), options.sweeps.end());
  return axes;
}

std::vector<Axis> axes_of(const Experiment& experiment, const RunOptions& options) {
  std::vector<Axis> axes = listed_axes(experiment, options);
  std::size_t points = 1;
  for (const Axis& axis : axes) {
    points *= axis.values.size();
    if (points > most_points)
      throw InputError(fmt::format("The sweep has more than {} points. Use fewer values or fewer axes.", most_points));
  }
  check_run_size(experiment.variants.size() - std::min(experiment.variants.size(), options.skipped.size()), points);
  return axes;
}

RunOptions options_at(RunOptions options, const std::vector<Axis>& axes, std::size_t point) {
  options.sweeps.clear();
  const std::vector<std::size_t> at = coordinates(axes, point);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Expression& value = axes[i].values[at[i]];
    if (axes[i].name == "grid") {
      options.grid = value;
    } else if (axes[i].name == "block") {
      options.block = value;
    } else {
      options.set[axes[i].name] = value;
    }
  }
  return options;
}

VariantSpec variant_of(const Experiment& experiment, const Configuration& configuration) {
  const auto found = std::ranges::find(experiment.variants, configuration.of,
                                       [](const VariantSpec& each) { return VariantKey{each.group, each.name}; });
  if (found == experiment.variants.end())
    throw InputError(fmt::format("{} has no variant {} any more. Tune it again.", experiment.file,
                                 in_quotes(configuration.of.name)));
  VariantSpec variant = *found;
  variant.name = configuration.name();
  variant.choice = configuration.choice;
  return variant;
}

void check_run_size(std::size_t variants, std::size_t points) try {
  check_result_size(variants, variants * points);
} catch (const std::length_error& error) {
  throw InputError(fmt::format("The run is past a limit: {}. Use fewer variants or fewer values.", error.what()));
}

}  // namespace warpmeter::plan
