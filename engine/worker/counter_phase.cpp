#include <algorithm>

#include "measure/counter_sum.hpp"
#include "measure/gpu.hpp"
#include "model/metrics.hpp"
#include "worker/phases.hpp"

namespace warpmeter::worker {
namespace {

class CounterPhase final : public Phase {
 public:
  explicit CounterPhase(const Workbench& bench) : bench_(bench) {
    const std::vector<std::string>& extra = bench.result->options.extra_metrics;
    detailed_ = &bench.gpu->counter_config(true, extra);
    brief_ =
        point_count(bench.result->axes) > most_detailed_points ? &bench.gpu->counter_config(false, extra) : detailed_;
    Method& method = bench.result->method;
    method.unknown_metrics.clear();
    std::ranges::copy_if(detailed_->missing(), std::back_inserter(method.unknown_metrics),
                         [](const std::string& id) { return find_metric(id) == nullptr; });
    if (!method.unknown_metrics.empty()) bench.link->send(protocol::MethodKnown{method});
    profiler_.emplace(bench.gpu->cupti(), bench.gpu->context());
  }

  void measure(const Batch& batch) override {
    for (measure::Job& job : batch.jobs) {
      job.rehearse();
      std::vector<Counters> each;
      for (std::size_t i = 0; i < job.length(); ++i)
        each.push_back(profiler_->count(job, i, batch.detailed ? *detailed_ : *brief_));
      bench_.link->send(protocol::Counted{{job.variant(), batch.point},
                                          measure::sum_counters(each, bench_.preparation->longest_of(job.variant()))});
    }
  }

 private:
  Workbench bench_;
  const measure::CounterConfig* detailed_;
  const measure::CounterConfig* brief_;
  std::optional<measure::RangeProfiler> profiler_;
};

}  // namespace

std::unique_ptr<Phase> counter_phase(const Workbench& bench) { return std::make_unique<CounterPhase>(bench); }

}  // namespace warpmeter::worker
