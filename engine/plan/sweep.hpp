#pragma once

#include <cstddef>
#include <vector>

#include "model/experiment.hpp"
#include "model/options.hpp"

namespace warpmeter::plan {

/// The axes of a run: the experiment's lists that the options leave free, then the options' own sweeps.
/// Throws InputError for an unknown parameter or too many points.
std::vector<Axis> axes_of(const Experiment& experiment, const RunOptions& options);

/// The same, however many points they make.
std::vector<Axis> listed_axes(const Experiment& experiment, const RunOptions& options);

/// The options with one point's values in place of the sweeps.
RunOptions options_at(RunOptions options, const std::vector<Axis>& axes, std::size_t point);

/// The variant that a configuration stands for. Throws InputError if the experiment lacks it.
VariantSpec variant_of(const Experiment& experiment, const Configuration& configuration);

/// Throws InputError for a run whose result would be too large to open.
void check_run_size(std::size_t variants, std::size_t points);

}  // namespace warpmeter::plan
