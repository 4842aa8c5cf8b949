#pragma once

#include "measure/failure.hpp"
#include "measure/sampling.hpp"
#include "worker/link.hpp"

/// The order in which a run is measured, and how it goes on after a failure. It touches no GPU.
namespace warpmeter::worker {

/// A run takes each phase through all its batches before the next, so that times come first, and only one of CUPTI's
/// collectors is on at a time. Without counters, `ptx` follows `times` in place of the next three. The last two
/// take the traces.
enum class Phase : std::uint8_t { times, counters, instructions, stalls, ptx, warps, blocks };

/// The variants of one group at one point.
struct Batch {
  std::vector<std::size_t> variants;
  std::size_t point = 0;
  bool detailed = false;                       ///< Whether to keep what is too costly for every point of a large sweep.
  std::map<std::size_t, Probe> failed_probes;  ///< As in protocol::Resume.
};

/// What a variant's first, untimed launch showed.
struct FirstLaunch {
  double rough_seconds = 0;
  std::vector<Timing> timings;  ///< One sample of each kernel, where the timer can take a launch as it comes.
};

/// All that the loop asks of a GPU. A call throws LaunchFailure where one variant fails, and CuptiError where the
/// phase can measure none.
class Backend : public measure::SampleSource {
 public:
  /// Waits for the point's own code, if it has any. That may give it an error or a digest.
  virtual void compile(std::size_t /*point*/) {}
  /// Said before the times, if PTX will be counted after them, so that the copies which count are made meanwhile.
  virtual void prepare_ptx_counts() = 0;
  /// Switches a phase's collector on, in place of the last.
  virtual void begin(Phase phase) = 0;
  /// After a CuptiError: whether it has found another way to begin that phase.
  virtual bool can_retry(Phase phase) = 0;
  /// Makes the batch's variants the jobs of later calls. In the phase of times, it launches each once.
  virtual std::vector<FirstLaunch> load(const Batch& batch) = 0;
  /// Throws TimerUnusable.
  virtual void start_timer(Timer timer) = 0;
  /// Sends the jobs' counts; in the phase of times, their outputs.
  virtual void collect(const Batch& batch) = 0;

  /// Called on another thread when a launch outlasts the time limit. The launch's own thread waits meanwhile.
  std::function<void(const measure::LaunchFailure&)> on_hang;
};

/// Measures each point of `result` that has no error, from where `progress` says, and keeps `result.method` up to
/// date. A launch that fails is reported and dropped. One that ruins the process ends it with a Restart.
/// Returns the progress at the end.
protocol::Resume measure_all(Backend& backend, Result& result, const Link& link, protocol::Resume progress);

}  // namespace warpmeter::worker
