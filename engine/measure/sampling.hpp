#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/result.hpp"

namespace warpmeter::measure {

/// The nanoseconds of each of a job's launches.
using LaunchTimes = std::vector<double>;

/// All that sampling asks of a GPU.
class SampleSource {
 public:
  SampleSource() = default;
  SampleSource(const SampleSource&) = delete;
  SampleSource& operator=(const SampleSource&) = delete;
  virtual ~SampleSource() = default;

  /// Launches the jobs with these indices in turn, and returns their times; fewer, if a record was lost.
  virtual std::vector<LaunchTimes> time(std::span<const std::size_t> jobs) = 0;
  virtual double sm_clock_hz() = 0;
  /// The host's time, from any fixed moment.
  virtual double seconds() = 0;
};

/// By job, and by its launch.
using JobTimings = std::vector<std::vector<Timing>>;

struct SamplingPlan {
  double timer_step_ns = 0;
  double budget_seconds = 0;
  /// Gets the times so far, once, if the rest would keep a person waiting. They may be too few for an interval.
  std::function<void(const JobTimings&)> preview;
  double least_clock_hz = 0;  ///< Rounds under it are retaken for a while.
};

/// Whether to stop sampling after that many seconds: every median is tight, or the budget is spent and each has an
/// interval. An unclear verdict against the first doubles the budget. The slack that other load adds to an interval is
/// left out, since no number of samples shrinks it.
bool enough_samples(std::span<const Timing> timings, const SamplingPlan& plan, double seconds);

/// Times jobs that take about `rough_seconds` in rounds, each in a new shuffled order, so that drift falls on all
/// alike. Throws TimerUnusable if records keep being lost.
JobTimings sample(SampleSource& source, std::span<const double> rough_seconds, SamplingPlan plan);

/// The same with just enough samples to rank them. A job far behind the fastest gets one or two.
JobTimings screen(SampleSource& source, std::span<const double> rough_seconds);

}  // namespace warpmeter::measure
