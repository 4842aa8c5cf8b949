#pragma once

#include "measure/counter_config.hpp"
#include "measure/job.hpp"

namespace warpmeter::measure {

/// Reads hardware counters. No other CUPTI collector may be on while one exists. Throws CuptiError.
class RangeProfiler {
 public:
  RangeProfiler(const Cupti& cupti, CUcontext context);
  RangeProfiler(const RangeProfiler&) = delete;
  RangeProfiler& operator=(const RangeProfiler&) = delete;
  ~RangeProfiler();

  /// Launches a rehearsed job once for each pass, from the same state, and counts its kernel at `index`.
  Counters count(Job& job, std::size_t index, const CounterConfig& config);

  /// Which counters this context may read. It fails while a collector is on.
  static std::vector<std::uint8_t> availability(const Cupti& cupti, CUcontext context);

 private:
  void configure(const CounterConfig& config);

  const Cupti* cupti_;
  CUpti_RangeProfiler_Object* profiler_ = nullptr;
  std::vector<std::uint8_t> data_;
};

}  // namespace warpmeter::measure
