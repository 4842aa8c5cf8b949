#pragma once

#include <functional>

#include "model/tuning.hpp"

namespace warpmeter::plan {

constexpr std::size_t most_combinations = 100'000;
constexpr std::size_t most_sizes = 32;

/// What a tuner may try.
struct Space {
  std::vector<Axis> axes;
  RunOptions options;  ///< The run's, with only the problem sizes left as axes.
  std::size_t sizes = 1;
  std::uint64_t combinations = 0;
  std::vector<Configuration> allowed;
  Configuration start;  ///< The experiment's own values, which need not be among the allowed.
  std::optional<Configuration> reference;
  std::vector<Configuration> rivals;  ///< The group's other variants, which no axis changes.
};

/// An axis that changes the stated work or the length of an input is a problem size, and the others are searched.
/// `sm_count` is called only if an expression needs it. Throws InputError.
Space space_of(const Experiment& experiment, const RunOptions& options, const TuneOptions& tune,
               const std::function<std::uint32_t()>& sm_count);

}  // namespace warpmeter::plan
