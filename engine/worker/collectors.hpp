#pragma once

#include "measure/gpu.hpp"
#include "worker/listings.hpp"
#include "worker/measuring_loop.hpp"

namespace warpmeter::worker {

/// What a run reads and reports to.
struct RunContext {
  measure::Gpu* gpu;
  const Link* link;
  Preparation* preparation;
  Listings* listings;
  CountingCopies* counting_copies;
};

/// One kind of counting. It is switched on while it exists.
class Collector {
 public:
  Collector() = default;
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  virtual ~Collector() = default;

  /// Other machine code for a variant's jobs to run, if any. Throws LaunchFailure.
  virtual const CodeObject* substitute(protocol::Cell /*cell*/) { return nullptr; }
  /// Sends what it finds. Throws LaunchFailure for one job, and CuptiError if it can measure none.
  virtual void collect(const Batch& batch, std::span<measure::Job> jobs) = 0;
};

/// What one of an instrumented job's kernels leaves in a device variable that starts as zeros.
template <class Element>
std::vector<Element> noted_by(const measure::Job& job, std::string_view variable, std::size_t count,
                              const std::function<void()>& start) {
  std::vector<Element> elements(count);
  const CUdeviceptr address = job.kernel().address_of(std::string(variable));
  measure::check(measure::cu().cuMemsetD8(address, 0, count * sizeof(Element)));
  start();
  measure::check(measure::cu().cuMemcpyDtoH(elements.data(), address, count * sizeof(Element)));
  return elements;
}

/// For the phases `warps` and `blocks`.
std::unique_ptr<Collector> trace_collector(Phase phase, const RunContext& run);

/// The counters that a run reads at a detailed point.
MetricSet metrics_for(const Result& result);

/// For the phase `ptx`. They may be started ahead of it.
void start_counting_copies(const RunContext& run);

/// Null for the phase of times. Throws CuptiError.
std::unique_ptr<Collector> make_collector(Phase phase, const RunContext& run);

/// The measuring loop's way to a real GPU. Its buffers and code are released with it.
std::unique_ptr<Backend> gpu_backend(const RunContext& run);

}  // namespace warpmeter::worker
