#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <list>

#include "measure/device_copy.hpp"
#include "measure/outputs.hpp"
#include "measure/replay_check.hpp"
#include "measure/set_up.hpp"
#include "os/trace.hpp"
#include "stats/interval.hpp"
#include "text/units.hpp"
#include "worker/collectors.hpp"
#include "worker/watchdog.hpp"

namespace warpmeter::worker {
namespace {

class GpuBackend final : public Backend, private measure::Supervisor {
 public:
  explicit GpuBackend(const RunContext& run) : run_(run), gpu_(run.gpu), result_(&run.preparation->result) {}

  void compile(std::size_t point) override {
    run_.preparation->compile_through(*run_.preparation, point);
    run_.listings->start_new();
  }

  void prepare_ptx_counts() override { start_counting_copies(run_); }

  void begin(Phase phase) override {
    end_phase();
    collector_ = make_collector(phase, run_);
    if (phase == Phase::times) begin_times();
  }

  bool can_retry(Phase phase) override {
    end_phase();
    return phase == Phase::counters && gpu_->follow_counter_list();
  }

  std::vector<FirstLaunch> load(const Batch& batch) override {
    return cleaning_up([&] {
      make_jobs(batch);
      return collector_ ? std::vector<FirstLaunch>{} : launch_first();
    });
  }

  void start_timer(Timer timer) override {
    stopwatch_.reset();
    // Before a long timing too, since the load may have ended after it.
    if (std::ranges::any_of(jobs_, [](const measure::Job& job) { return job.rough_seconds() > 0.002; }))
      look_for_other_load();
    stopwatch_ = gpu_->stopwatch(timer);
  }

  std::vector<measure::LaunchTimes> time(std::span<const std::size_t> jobs) override {
    std::vector<measure::Job*> order(jobs.size());
    std::ranges::transform(jobs, order.begin(), [this](std::size_t job) { return &jobs_[job]; });
    return cleaning_up([&] { return stopwatch_->time(order); });
  }

  double sm_clock_hz() override { return gpu_->helpers().read_clock().sm_hz; }
  double seconds() override { return std::chrono::duration<double>(Clock::now().time_since_epoch()).count(); }

  void collect(const Batch& batch) override {
    cleaning_up([&] {
      if (collector_) {
        collector_->collect(batch, jobs_);
        return;
      }
      check_replays(batch);
      check_outputs(batch);
    });
    jobs_.clear();
    run_.listings->send_ready();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void begin_launch(std::size_t variant, double slowdown) override {
    run_.link->check_cancelled();
    const double limit = result_->options.timeout_seconds;
    watchdog_.arm(std::chrono::duration<double>(limit * slowdown), [this, variant, limit] {
      measure::LaunchFailure failure(
          variant, measure::Severity::fatal,
          fmt::format("It did not finish within {} s. Look for a loop that never ends, give it less work, or raise the "
                      "time limit (--timeout).",
                      number_text(limit)));
      failure.set_probe(probing_);
      on_hang(failure);
    });
  }

  void end_launch() noexcept override { watchdog_.disarm(); }

  template <class Work>
  std::invoke_result_t<Work> cleaning_up(const Work& work) {
    try {
      return work();
    } catch (measure::LaunchFailure& failure) {
      failure.set_probe(std::exchange(probing_, std::nullopt));
      stopwatch_.reset();
      jobs_.clear();
      // A stray write may have reached any buffer.
      if (failure.severity() == measure::Severity::failed) gpu_->pool().limit_to(0);
      throw;
    }
  }

  void end_phase() {
    jobs_.clear();
    checker_.reset();
    collector_.reset();
    // A collector sees only the modules loaded in its time, and may leave them patched.
    kernels_.clear();
  }

  void begin_times() {
    Method& method = result_->method;
    if (measure::set_up_of(gpu_->device()).mps) {
      method.other_load =
          "The GPU is shared through MPS, whose other clients cannot be seen, so times may be too high. Run again "
          "without MPS.";
    }
    const measure::ClockReading& clock = gpu_->wake_up();
    first_clock_hz_ = std::round(clock.sm_hz);
    method.timer_step_ns = clock.timer_step_ns;
    run_.link->send(protocol::MethodKnown{method});
    checker_.emplace(gpu_->helpers(), probing_);
    if (const auto bytes = run_.preparation->memcpy_bytes) time_memcpy(*bytes);
  }

  /// It is left out where there is no room for it.
  void time_memcpy(std::uint64_t bytes) const {
    for (const Timer timer : all_values<Timer>()) {
      if (timer < result_->method.timer) continue;
      try {
        run_.link->send(protocol::CopyTimed{measure::time_device_copy(
            bytes, result_->options.cache, *gpu_->stopwatch(timer), gpu_->helpers(), result_->method.timer_step_ns)});
        return;
      } catch (const measure::TimerUnusable&) {
        continue;
      } catch (const measure::CudaError& error) {
        if (error.code() != CUDA_ERROR_OUT_OF_MEMORY) throw;
        return;
      }
    }
  }

  void make_jobs(const Batch& batch) {
    const os::Span span("loading code and buffers");
    const std::vector<PreparedVariant>& prepared = run_.preparation->variants;
    std::vector<const Launch*> all;
    for (const std::size_t variant : batch.variants) {
      for (const Launch& launch : prepared[variant].launches[batch.point]) all.push_back(&launch);
      if (const Launches* guarded = guarded_launches(variant, batch); guarded != nullptr && checker_) {
        for (const Launch& launch : *guarded) all.push_back(&launch);
      }
    }
    if (gpu_->pool().keep_for(all) && checker_) checker_->free_spares();

    for (const std::size_t variant : batch.variants) {
      const Launches& launches = prepared[variant].launches[batch.point];
      const CodeObject* substitute = collector_ ? collector_->substitute({variant, batch.point}) : nullptr;
      std::vector<const CodeObject*> objects;
      for (const LaunchCode& code : prepared[variant].code_at(batch.point))
        objects.push_back(substitute != nullptr ? substitute : code.object.get());
      const CodePtr& first = prepared[variant].code_at(batch.point).front().code;
      if (std::exchange(loaded_[variant], first) != first) kernels_.erase(variant);
      const Cache cache = result_->variants[variant].cache.value_or(result_->options.cache);
      jobs_.emplace_back(measure::JobContext{&gpu_->device(), &gpu_->helpers(), &gpu_->pool(), this, cache},
                         kernels_.try_emplace(variant, variant, objects, launches).first->second, launches);
    }
  }

  std::vector<FirstLaunch> launch_first() {
    const os::Span span("first launches");
    const auto stopwatch = stopwatch_for_first_launches();
    std::vector<FirstLaunch> all;
    for (measure::Job& job : jobs_) {
      FirstLaunch& first = all.emplace_back();
      if (!stopwatch || job.prints() || job.cache() == Cache::warm) {
        job.warm_up();
      } else {
        for (const measure::LaunchTimes& times : stopwatch->time(std::array{&job})) {
          for (const double nanoseconds : times) first.timings.push_back({{nanoseconds}, first_clock_hz_});
        }
        job.note_writes();
      }
      first.rough_seconds = job.rough_seconds();
    }
    return all;
  }

  [[nodiscard]] std::unique_ptr<measure::Stopwatch> stopwatch_for_first_launches() const try {
    if (point_count(result_->axes) > most_detailed_points || result_->method.timer != Timer::activity ||
        result_->options.depth != Depth::full)
      return nullptr;
    return gpu_->stopwatch(Timer::activity);
  } catch (const measure::TimerUnusable&) {
    return nullptr;
  }

  [[nodiscard]] const Launches& launches_of(const measure::Job& job, const Batch& batch) const {
    return run_.preparation->variants[job.variant()].launches[batch.point];
  }

  [[nodiscard]] const Launches* guarded_launches(std::size_t variant, const Batch& batch) const {
    const auto& all = run_.preparation->variants[variant].guarded_launches;
    return all.contains(batch.point) ? &all.at(batch.point) : nullptr;
  }

  /// Holds each job that is a program's own against that program. It switches the stopwatch off.
  void check_replays(const Batch& batch) {
    std::vector<std::pair<measure::Job*, protocol::ReplayChecked>> all;
    for (measure::Job& job : jobs_) {
      const std::optional<InProgram>& known = result_->variants[job.variant()].points[batch.point].in_program;
      if (!known) continue;
      InProgram& facts =
          all.emplace_back(&job, protocol::ReplayChecked{{job.variant(), batch.point}, *known}).second.facts;
      if (facts.time_ns && std::abs((1e-9 * *facts.time_ns / job.rough_seconds()) - 1) > 0.1)
        facts.warm_ns = measure::time_warm(job, *stopwatch_);
    }
    stopwatch_.reset();
    for (auto& [job, checked] : all) {
      measure::check_replayed_bytes(*job, launches_of(*job, batch), gpu_->helpers(), checked.facts);
      checked.span = measure::time_span(*job, launches_of(*job, batch), gpu_->helpers());
      checked.facts.overlapped = checked.span && stats::median(checked.span->samples_ns) < 0.9e9 * job->rough_seconds();
      if (!checked.facts.overlapped) checked.span.reset();
      run_.link->send(checked);
    }
  }

  void check_outputs(const Batch& batch) {
    look_for_other_load();
    std::vector<measure::CheckedJob> all;
    std::list<measure::Job> guarded_jobs;
    for (measure::Job& job : jobs_) {
      const std::size_t index = job.variant();
      const Variant& variant = result_->variants[index];
      // Where the program had its buffers, there is no room for guard zones.
      const Launches* guarded = guarded_launches(index, batch);
      if (guarded != nullptr) guarded_jobs.emplace_back(job.with(*guarded)).warm_up();
      measure::CheckedJob& checked = all.emplace_back(measure::CheckedJob{
          guarded != nullptr ? &guarded_jobs.back() : &job, kernels_.at(index).traits(launches_of(job, batch)),
          variant.check.tolerance(), variant.reference});
      if (batch.failed_probes.contains(index)) checked.failed = batch.failed_probes.at(index);
      const auto& own = run_.preparation->variants[index].own_launches;
      if (own.contains(batch.point)) checked.at_its_own_launch = own.at(batch.point);
    }
    // A tuner's finalists get the thorough check at every size, and the others never need it.
    const Depth depth = result_->options.depth;
    measure::CheckedOutputs found =
        checker_->check(all, batch.detailed, depth == Depth::full ? batch.detailed : depth == Depth::times);
    if (!found.differences.empty()) run_.link->send(protocol::Compared{std::move(found.differences)});
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      run_.link->send(protocol::OutputsChecked{{jobs_[i].variant(), batch.point},
                                               std::move(found.outputs[i]),
                                               std::move(found.checks[i]),
                                               jobs_[i].printed()});
    }
  }

  void look_for_other_load() {
    Method& method = result_->method;
    if (method.other_load || Clock::now() < next_look_) return;
    const os::Span span("looking for other load");
    method.other_load = measure::find_other_load(
        [this](std::chrono::nanoseconds watched) { return gpu_->helpers().share_lost(watched.count()); });
    if (method.other_load) run_.link->send(protocol::MethodKnown{method});
    next_look_ = Clock::now() + std::chrono::milliseconds(100);
  }

  RunContext run_;
  measure::Gpu* gpu_;
  Result* result_;
  double first_clock_hz_ = 0;
  Clock::time_point next_look_;
  std::optional<Probe> probing_;  ///< The output check's launch that is under way.
  Watchdog watchdog_;
  std::map<std::size_t, CodePtr> loaded_;  ///< What each of `kernels_` was made from.
  // Each of these uses those above it.
  std::map<std::size_t, measure::Kernel> kernels_;  ///< By variant.
  std::unique_ptr<Collector> collector_;
  std::optional<measure::OutputChecker> checker_;
  std::vector<measure::Job> jobs_;
  std::unique_ptr<measure::Stopwatch> stopwatch_;
};

}  // namespace

std::unique_ptr<Backend> gpu_backend(const RunContext& run) { return std::make_unique<GpuBackend>(run); }

}  // namespace warpmeter::worker
