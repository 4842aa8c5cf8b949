#include "measure/gpu.hpp"

namespace warpmeter::measure {

// The cubin is asked for after the context is made, so that the two waits overlap.
Gpu::Gpu(const Device& device, const std::function<std::string()>& helper_cubin,
         std::optional<std::filesystem::path> cupti)
    : device_(device), context_(device.ordinal), helpers_(device, helper_cubin()), cupti_path_(std::move(cupti)) {}

const Cupti& Gpu::cupti() const {
  if (!cupti_path_)
    throw CuptiError(
        "CUPTI was not found. Set WARPMETER_CUDA to a CUDA Toolkit that has it. In Warpmeter's source folder, "
        "packaging/setup.sh build fetches it.");
  return load_cupti(*cupti_path_);
}

std::unique_ptr<Stopwatch> Gpu::stopwatch(Timer timer) const {
  try {
    return timer == Timer::activity ? activity_stopwatch(cupti()) : event_stopwatch(timer == Timer::gated_events);
  } catch (const CuptiError& error) {
    throw TimerUnusable(error.what());
  }
}

const std::string& Gpu::chip() {
  if (chip_.empty()) chip_ = start_profiler(cupti(), device_.ordinal);
  return chip_;
}

const CounterConfig& Gpu::counter_config(bool detailed, const std::vector<std::string>& extra_metrics) {
  const std::string& name = chip();
  if (availability_.empty()) availability_ = RangeProfiler::availability(cupti(), context());
  return configs_.try_emplace({detailed, extra_metrics}, cupti(), name, availability_, detailed, extra_metrics)
      .first->second;
}

}  // namespace warpmeter::measure
