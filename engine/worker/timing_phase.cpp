#include "measure/gpu.hpp"
#include "measure/other_load.hpp"
#include "measure/outputs.hpp"
#include "measure/sampling.hpp"
#include "os/errors.hpp"
#include "worker/phases.hpp"
#include "worker/yardstick.hpp"

namespace warpmeter::worker {
namespace {

class TimingPhase final : public Phase {
 public:
  explicit TimingPhase(const Workbench& bench) : bench_(bench), method_(&bench.result->method) {
    method_->timer_step_ns = measure::wake_up(bench.gpu->helpers()).timer_step_ns;
    bench.link->send(protocol::MethodKnown{*method_});
    look_for_other_load();
    time_yardstick(bench);
  }

  void measure(const Batch& batch) override {
    measure::Examination examination = examiner_.examine(batch.jobs, batch.detailed);
    if (!examination.differences.empty()) bench_.link->send(protocol::Compared{std::move(examination.differences)});
    std::vector<Timing> timings = time(batch);
    if (std::chrono::steady_clock::now() >= next_look_) {
      look_for_other_load();
      next_look_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    }
    const double longest_patched_seconds = bench_.gpu->device().display_watchdog ? 1 : 60;
    for (std::size_t i = 0; i < timings.size(); ++i) {
      if (batch.jobs[i].rough_seconds() * measure::SassCounter::slowdown > longest_patched_seconds)
        bench_.too_long->insert({batch.jobs[i].variant(), batch.point});
      describe_by_longest(batch.jobs[i]);
      bench_.link->send(protocol::Timed{{batch.jobs[i].variant(), batch.point},
                                        std::move(timings[i]),
                                        std::move(examination.outputs[i]),
                                        batch.jobs[i].printed()});
    }
  }

 private:
  /// The first point that is timed decides, since a variant has one listing for all its points.
  void describe_by_longest(const measure::Job& job) const {
    Preparation& preparation = *bench_.preparation;
    const std::size_t variant = job.variant();
    if (job.length() == 1 || !preparation.longest.emplace(variant, job.longest()).second) return;
    const Variant& planned = preparation.result.variants[variant];
    protocol::Described described{variant, planned.launches[job.longest()], preparation.code_of(variant)};
    for (std::size_t i = 0; i < planned.points.size(); ++i) {
      const std::optional<Launches>& launches = preparation.launches[variant][i];
      described.shapes.push_back(launches ? (*launches)[job.longest()].shape : planned.points[i].shape);
    }
    bench_.link->send(described);
  }

  std::vector<Timing> time(const Batch& batch) {
    const double budget_seconds = point_count(bench_.result->axes) > most_detailed_points ? 0.02 : 0.3;
    while (true) {
      try {
        const auto stopwatch = bench_.gpu->stopwatch(method_->timer);
        return measure::sample(batch.jobs, *stopwatch, bench_.gpu->helpers(), method_->timer_step_ns, budget_seconds);
      } catch (const measure::TimerUnusable& error) {
        if (method_->timer == Timer::events)
          throw SetupError(std::string("No timer works on this GPU: ") + error.what() + ". Update the driver.");
        method_->timer = method_->timer == Timer::activity ? Timer::gated_events : Timer::events;
        bench_.link->send(protocol::MethodKnown{*method_});
      }
    }
  }

  void look_for_other_load() {
    if (method_->other_load) return;
    method_->other_load = measure::find_other_load(
        [this](std::chrono::nanoseconds span) { return bench_.gpu->helpers().share_lost(span.count()); });
    if (method_->other_load) bench_.link->send(protocol::MethodKnown{*method_});
  }

  std::chrono::steady_clock::time_point next_look_;
  Workbench bench_;
  Method* method_;
  measure::OutputExaminer examiner_;
};

}  // namespace

std::unique_ptr<Phase> timing_phase(const Workbench& bench) { return std::make_unique<TimingPhase>(bench); }

}  // namespace warpmeter::worker
