#pragma once

#include "measure/stopwatch.hpp"
#include "model/result.hpp"

namespace warpmeter::measure {

/// Times cuMemcpyDtoD, which is what cudaMemcpy calls, from the state that a kernel would start in.
/// Throws CudaError, and TimerUnusable if the stopwatch keeps losing records.
DeviceCopy time_device_copy(std::uint64_t bytes, Cache cache, Stopwatch& stopwatch, const Helpers& helpers,
                            double timer_step_ns);

}  // namespace warpmeter::measure
