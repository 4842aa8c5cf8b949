#include "worker/collectors.hpp"

#include <algorithm>
#include <future>
#include <ranges>
#include <utility>

#include "isa/classes.hpp"
#include "isa/ptx_classes.hpp"
#include "measure/stall_sampler.hpp"
#include "model/metrics.hpp"
#include "os/trace.hpp"

namespace warpmeter::worker {
namespace {

class CounterCollector final : public Collector {
 public:
  explicit CounterCollector(const RunContext& run) : run_(run) {
    Result& result = run.preparation->result;
    const std::vector<std::string>& extra = result.options.extra_metrics;
    only_probing_ = is_table(result.experiment) && extra.empty();
    detailed_ = run.gpu->counter_config(only_probing_ ? MetricSet{} : metrics_for(result), extra);
    brief_ = point_count(result.axes) > most_detailed_points
                 ? run.gpu->counter_config({.tensor = metrics_for(result).tensor}, extra)
                 : detailed_;
    os::traced("waiting for the counters' schedule", [this] {
      detailed_.wait();
      brief_.wait();
    });

    Method& method = result.method;
    method.unknown_metrics.clear();
    std::ranges::copy_if(detailed_.get().missing(), std::back_inserter(method.unknown_metrics),
                         [](const std::string& id) { return find_metric(id) == nullptr; });
    if (!method.unknown_metrics.empty()) run.link->send(protocol::MethodKnown{method});
    profiler_.emplace(run.gpu->cupti(), run.gpu->context());
  }

  void collect(const Batch& batch, std::span<measure::Job> jobs) override {
    if (only_probing_) {
      if (!std::exchange(probed_, true)) profiler_->count(jobs.first(1), brief_.get());
      return;
    }
    // Restoring what was never written would undo a warm cache. A cold one is flushed after that anyway.
    for (measure::Job& job : jobs) {
      if (job.cache() == Cache::warm) job.warm_up();
    }
    const auto counters = profiler_->count(jobs, (batch.detailed ? detailed_ : brief_).get());
    for (std::size_t i = 0; i < counters.size(); ++i)
      run_.link->send(protocol::Counted{{jobs[i].variant(), batch.point}, counters[i]});
  }

 private:
  RunContext run_;
  std::shared_future<measure::CounterConfig> detailed_;
  std::shared_future<measure::CounterConfig> brief_;
  std::optional<measure::RangeProfiler> profiler_;
  /// A table has too many variants for their counters. One launch still shows whether the driver allows counting.
  bool only_probing_ = false;
  bool probed_ = false;
};

class InstructionCollector final : public Collector {
 public:
  explicit InstructionCollector(const RunContext& run)
      : run_(run), counter_(run.gpu->cupti(), run.gpu->context(), run.gpu->device().ordinal, run.gpu->chip()) {}

  // The counts need the listings only to be matched with them, so nvdisasm has until the last launch has ended.
  void collect(const Batch& batch, std::span<measure::Job> jobs) override {
    std::vector<std::vector<Counts>> counts;
    for (measure::Job& job : jobs) counts.push_back(counter_.count(job));
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const protocol::Cell cell{jobs[i].variant(), batch.point};
      const std::vector<CodePtr> codes = run_.listings->wait_for(cell);
      note_patched(cell.variant, codes);
      if (const auto lacking =
              std::ranges::find_if(codes, [](const CodePtr& code) { return code->sass_missing.has_value(); });
          lacking != codes.end()) {
        run_.link->send(protocol::NotCounted{cell, *(*lacking)->sass_missing});
        continue;
      }
      protocol::InstructionsCounted counted{cell};
      for (std::size_t launch = 0; launch < codes.size(); ++launch)
        counted.launches.push_back(tally(*codes[launch], counts[i][launch], batch.detailed));
      if (batch.point == 0)
        run_.preparation->variants[cell.variant].counted_accesses = cuts::counted_accesses(codes, counted.launches);
      run_.link->send(counted);
    }
  }

 private:
  using Counts = std::map<measure::CodeAddress, measure::SassCounts>;

  void note_patched(std::size_t variant, std::span<const CodePtr> codes) {
    constexpr std::size_t for_any_kernel = 100;
    if (!patched_.emplace(variant, codes.front()).second) return;
    for (const CodePtr& code : codes) run_.gpu->note_patched(for_any_kernel + code->instructions.size());
  }

  static Executed tally(const Code& code, const Counts& counts, bool detailed) {
    std::vector<Executions> executions(code.instructions.size());
    std::vector<Access> accesses;
    for (std::uint32_t i = 0; i < code.instructions.size(); ++i) {
      const auto found = counts.find(measure::address_of(code, code.instructions[i]));
      if (found == counts.end()) continue;
      executions[i] = found->second.executions;
      if (found->second.ideal > 0) accesses.push_back({i, found->second.actual, found->second.ideal});
    }
    Executed executed = isa::tally(code.instructions, executions);
    if (detailed) {
      executed.instructions = std::move(executions);
      executed.accesses = std::move(accesses);
    }
    return executed;
  }

  RunContext run_;
  measure::SassCounter counter_;
  std::set<std::pair<std::size_t, CodePtr>> patched_;
};

class StallCollector final : public Collector {
 public:
  explicit StallCollector(const RunContext& run) : run_(run), sampler_(run.gpu->cupti(), run.gpu->context()) {}

  void collect(const Batch& batch, std::span<measure::Job> jobs) override {
    for (measure::Job& job : jobs) {
      const std::vector<CodePtr> codes = run_.listings->wait_for({job.variant(), batch.point});
      job.warm_up();
      const measure::StallCounts counts = sampler_.sample(job);
      protocol::Sampled sampled{{job.variant(), batch.point}};
      for (const CodePtr& code : codes) sampled.launches.push_back(by_instruction(*code, counts));
      run_.link->send(sampled);
    }
  }

 private:
  static std::vector<StallSamples> by_instruction(const Code& code, const measure::StallCounts& counts) {
    std::vector<StallSamples> stalls;
    for (std::uint32_t i = 0; i < code.instructions.size(); ++i) {
      const auto found = counts.find(measure::address_of(code, code.instructions[i]));
      if (found == counts.end()) continue;
      for (const auto& [reason, samples] : found->second) stalls.push_back({i, reason, samples});
    }
    return stalls;
  }

  RunContext run_;
  measure::StallSampler sampler_;
};

/// Needs no permission: the kernel counts for itself.
class PtxCollector final : public Collector {
 public:
  explicit PtxCollector(const RunContext& run) : run_(run) { start_counting_copies(run); }

  const CodeObject* substitute(protocol::Cell cell) override { return &copy_of(cell).object; }

  void collect(const Batch& batch, std::span<measure::Job> jobs) override {
    for (measure::Job& job : jobs)
      run_.link->send(protocol::InstructionsCounted{{job.variant(), batch.point}, count(job, batch), true});
  }

 private:
  const CountingCopy& copy_of(protocol::Cell cell) const {
    const std::size_t variant = cell.variant;
    const auto copy = run_.counting_copies->of(run_.preparation->variants[variant].code_at(cell.point));
    if (!copy)
      throw measure::LaunchFailure(variant, measure::Severity::illegal,
                                   "It has no PTX of its own, so only hardware counters can count it.");
    run_.link->wait_for(*copy);
    try {
      return copy->get();
    } catch (const std::runtime_error& error) {
      throw measure::LaunchFailure(variant, measure::Severity::illegal, error.what());
    }
  }

  std::vector<Executed> count(measure::Job& job, const Batch& batch) {
    const ptx::ProbedPtx& ptx = copy_of({job.variant(), batch.point}).ptx;
    std::vector<Executed> launches;
    job.restore();
    job.launch(
        [&](std::size_t launch, const auto& start) {
          const std::vector<Executions> each =
              ptx.executions(noted_by<std::uint64_t>(job, ptx::ProbedPtx::variable, ptx.words(), start));
          launches.push_back(isa::tally_ptx(ptx.instructions(), each));
          if (batch.detailed) launches.back().instructions = ptx.by_line(job.kernel().entry(launch).code->symbol, each);
        },
        measure::counting_slowdown);
    return launches;
  }

  RunContext run_;
};

}  // namespace

MetricSet metrics_for(const Result& result) {
  const auto may_need_tensor_counters = [](const CodePtr& code) {
    return code && (code->ptx.empty() || code->mentions("mma") || code->mentions(".bulk"));
  };
  const auto of_variant = [&](const Variant& variant) {
    return may_need_tensor_counters(variant.code) ||
           std::ranges::any_of(variant.launch_code, may_need_tensor_counters) ||
           std::ranges::any_of(std::views::join(variant.builds), may_need_tensor_counters);
  };
  return {.detailed = true, .tensor = std::ranges::any_of(result.variants, of_variant)};
}

void start_counting_copies(const RunContext& run) {
  std::vector<std::vector<LaunchCode>> all;
  for (const PreparedVariant& variant : run.preparation->variants) {
    all.push_back(variant.code);
    all.insert(all.end(), variant.builds.begin(), variant.builds.end());
  }
  run.counting_copies->start_only(all);
}

std::unique_ptr<Collector> make_collector(Phase phase, const RunContext& run) {
  switch (phase) {
    case Phase::counters: return std::make_unique<CounterCollector>(run);
    case Phase::instructions: return std::make_unique<InstructionCollector>(run);
    case Phase::stalls: return std::make_unique<StallCollector>(run);
    case Phase::ptx: return std::make_unique<PtxCollector>(run);
    case Phase::warps:
    case Phase::blocks: return trace_collector(phase, run);
    default: return nullptr;
  }
}

}  // namespace warpmeter::worker
