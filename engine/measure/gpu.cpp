#include "measure/gpu.hpp"

#include <chrono>

#include "measure/set_up.hpp"
#include "os/trace.hpp"

namespace warpmeter::measure {
namespace {

/// Keeps the GPU busy until its clock stops rising, or is as high as at an `earlier` time, and returns that reading.
ClockReading raise_clock(const Helpers& helpers, const ClockReading& earlier) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds patience{300};
  constexpr std::chrono::milliseconds steady{3};
  constexpr double rise = 1.005;
  const os::Span span("waking the GPU");
  const auto started = Clock::now();
  auto last_rise = started;
  ClockReading best = helpers.read_clock();
  if (earlier.sm_hz > 0 && rise * best.sm_hz >= earlier.sm_hz) return earlier;
  while (Clock::now() - last_rise < steady && Clock::now() - started < patience) {
    helpers.flush_l2();
    const ClockReading reading = helpers.read_clock();
    if (reading.sm_hz > rise * best.sm_hz) last_rise = Clock::now();
    best = {std::max(best.sm_hz, reading.sm_hz), std::min(best.timer_step_ns, reading.timer_step_ns)};
  }
  return {std::max(best.sm_hz, earlier.sm_hz), best.timer_step_ns};
}

}  // namespace

// The cubin is asked for after the context is made, so that the two waits overlap.
Gpu::Gpu(const Device& device, const PendingCubin& helper_cubin, PendingCubin check_cubin,
         std::optional<std::filesystem::path> cupti)
    : device_(device),
      context_(device.ordinal),
      helpers_(device, helper_cubin(), std::move(check_cubin)),
      cupti_path_(std::move(cupti)) {}

const ClockReading& Gpu::wake_up() { return awake_ = raise_clock(helpers_, awake_); }

void Gpu::host_program(std::span<const Launch* const> launches) {
  ContextLimits most;
  for (const Launch* launch : launches)
    most = {std::max(most.stack, launch->attributes.limits.stack), std::max(most.heap, launch->attributes.limits.heap)};
  pool_.reserve_for(device_.ordinal, launches);
  other_limits_ = apply_limits(most) || other_limits_;
}

const Cupti& Gpu::cupti() const {
  if (!cupti_path_)
    throw CuptiError(
        "CUPTI was not found. Set WARPMETER_CUDA to a CUDA Toolkit that has it. In Warpmeter's source folder, "
        "packaging/setup.sh build fetches it.");
  return load_cupti(*cupti_path_);
}

std::unique_ptr<Stopwatch> Gpu::stopwatch(Timer timer) const {
  const os::Span span("CUPTI: starting the timer");
  try {
    return timer == Timer::activity ? activity_stopwatch(cupti()) : event_stopwatch(timer == Timer::gated_events);
  } catch (const CuptiError& error) {
    throw TimerUnusable(error.what());
  }
}

const std::string& Gpu::chip() {
  if (chip_.empty()) chip_ = os::traced("CUPTI: starting", [this] { return start_profiler(cupti(), device_.ordinal); });
  return chip_;
}

std::shared_future<CounterConfig> Gpu::counter_config(MetricSet wanted, const std::vector<std::string>& extra_metrics) {
  chip();
  if (!extra_metrics.empty() || may_lack_counters(set_up_of(device_))) follow_counter_list();
  if (follows_list_ && availability_.empty()) availability_ = RangeProfiler::availability(cupti(), context());
  if (std::exchange(extra_metrics_, extra_metrics) != extra_metrics) configs_.clear();
  std::shared_future<CounterConfig>& config = configs_[wanted];
  if (!config.valid()) {
    config = std::async(std::launch::async, [this, wanted, extra_metrics] {
      static std::mutex one_at_a_time;
      const std::scoped_lock lock(one_at_a_time);
      const os::Span span("CUPTI: scheduling counters");
      return CounterConfig(cupti(), chip_, availability_, wanted, extra_metrics);
    });
  }
  return config;
}

bool Gpu::follow_counter_list() {
  if (std::exchange(follows_list_, true)) return false;
  configs_.clear();
  return true;
}

}  // namespace warpmeter::measure
