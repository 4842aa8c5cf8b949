#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <optional>

#include "measure/range_profiler.hpp"
#include "measure/sass_counter.hpp"
#include "measure/stopwatch.hpp"

namespace warpmeter::measure {

/// An open GPU, with what is costly to set up and so is kept between runs.
class Gpu {
 public:
  /// The cubins are those of helper_source() and check_source(). Throws CudaError.
  Gpu(const Device& device, const PendingCubin& helper_cubin, PendingCubin check_cubin,
      std::optional<std::filesystem::path> cupti);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] CUcontext context() const { return context_.get(); }
  [[nodiscard]] const Helpers& helpers() const { return helpers_; }
  BufferPool& pool() { return pool_; }

  /// Brings the clock up after a pause.
  const ClockReading& wake_up();

  /// CUPTI keeps some 65 bytes of the GPU's memory for each instruction that it has patched, until the process ends.
  void note_patched(std::size_t instructions) { patched_ += instructions; }
  [[nodiscard]] bool needs_restart() const { return patched_ > 250'000 || other_limits_; }

  /// Takes on the addresses and the limits of a program whose launches these are, until release_program(). Throws
  /// NeedsFreshProcess.
  void host_program(std::span<const Launch* const> launches);
  void release_program() { pool_.release_addresses(); }

  /// Throws TimerUnusable.
  [[nodiscard]] std::unique_ptr<Stopwatch> stopwatch(Timer timer) const;

  /// These throw CuptiError. Call all but the first while no collector is on.
  [[nodiscard]] const Cupti& cupti() const;
  const std::string& chip();
  /// It is worked out on another thread, from the first call.
  std::shared_future<CounterConfig> counter_config(MetricSet wanted, const std::vector<std::string>& extra_metrics);
  /// Makes the next configurations follow the driver's list of the counters that this context may read. The list costs
  /// some 80 ms, and the metric table needs none on a whole GPU that CUPTI knows. Returns false if they already do.
  bool follow_counter_list();

 private:
  Device device_;
  Context context_;
  Helpers helpers_;
  BufferPool pool_{helpers_};
  ClockReading awake_;
  std::size_t patched_ = 0;
  bool other_limits_ = false;
  std::optional<std::filesystem::path> cupti_path_;
  std::string chip_;
  bool follows_list_ = false;
  std::vector<std::uint8_t> availability_;
  std::vector<std::string> extra_metrics_;
  std::map<MetricSet, std::shared_future<CounterConfig>> configs_;  ///< With `extra_metrics_`, by whether detailed.
};

}  // namespace warpmeter::measure
