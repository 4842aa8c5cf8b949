#include "worker/measuring_loop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/errors.hpp"
#include "os/trace.hpp"
#include "stats/interval.hpp"
#include "text/strings.hpp"

namespace warpmeter::worker {
namespace {

using measure::Severity;

struct PhaseText {
  std::string_view activity;
  const char* traced_as;
};

const PhaseText& text_of(Phase phase) {
  static constexpr std::array texts{PhaseText{"Timing", "phase: times"},
                                    PhaseText{"Reading counters for", "phase: counters"},
                                    PhaseText{"Counting the instructions of", "phase: instructions"},
                                    PhaseText{"Sampling the stalls of", "phase: stalls"},
                                    PhaseText{"Counting the PTX of", "phase: PTX"},
                                    PhaseText{"Tracing the warps of", "phase: warps"},
                                    PhaseText{"Tracing the blocks of", "phase: blocks"}};
  return texts.at(static_cast<std::size_t>(phase));
}

/// A step is one phase for one group at one point. Steps are numbered, so that another process can go on from one.
class MeasuringLoop {
 public:
  MeasuringLoop(Backend& backend, Result& result, const Link& link, protocol::Resume progress)
      : backend_(&backend), result_(&result), link_(&link), progress_(std::move(progress)) {
    backend.on_hang = [this](const measure::LaunchFailure& failure) { drop(failure); };
  }

  protocol::Resume run() {
    while (progress_.step < steps()) {
      try {
        const os::Span span(text_of(phase()).traced_as);
        if (phase() == Phase::times && std::ranges::count(phases(), Phase::ptx) > 0) backend_->prepare_ptx_counts();
        backend_->begin(phase());
        for (const std::size_t current = phase_index(); phase_index() == current; ++progress_.step) run_step();
      } catch (const measure::CuptiError& error) {
        if (!backend_->can_retry(phase())) give_up_phase(error.what());
      }
    }
    return progress();
  }

 private:
  [[nodiscard]] std::vector<Phase> phases() const {
    using enum Phase;
    if (result_->options.depth != Depth::full) return {times};
    std::vector all{times, counters, instructions};
    if (result_->options.stalls) all.push_back(stalls);
    // A table's rows name SASS, so counts of PTX would check nothing.
    if (result_->method.counters_missing) all = table_ ? std::vector{times} : std::vector{times, ptx};
    if (result_->options.cuts && !table_) all.insert(all.end(), {warps, blocks});
    return all;
  }

  [[nodiscard]] std::size_t steps_a_phase() const { return groups_.size() * points_; }
  [[nodiscard]] std::size_t steps() const { return phases().size() * steps_a_phase(); }
  [[nodiscard]] std::size_t phase_index() const { return progress_.step / steps_a_phase(); }
  [[nodiscard]] Phase phase() const { return phases().at(phase_index()); }
  [[nodiscard]] bool traces() const { return phase() >= Phase::warps; }
  [[nodiscard]] const std::string& group() const { return groups_[progress_.step % steps_a_phase() / points_]; }
  [[nodiscard]] std::size_t point() const { return progress_.step % points_; }

  [[nodiscard]] protocol::Resume progress() const {
    protocol::Resume now = progress_;
    now.method = result_->method;
    return now;
  }

  [[nodiscard]] std::vector<std::size_t> variants_left() const {
    std::vector<std::size_t> left;
    for (std::size_t i = 0; i < result_->variants.size(); ++i) {
      const Variant& variant = result_->variants[i];
      if (variant.group == group() && !variant.points[point()].error && !progress_.dropped.contains({i, point()}))
        left.push_back(i);
    }
    return left;
  }

  void report_progress() const {
    std::string text =
        fmt::format("{} {}", text_of(phase()).activity, group().empty() ? "the variants" : in_quotes(group()));
    if (points_ > 1) text += fmt::format(", point {} of {}", point() + 1, points_);
    link_->send(protocol::Progress{text, static_cast<double>(progress_.step + 1) / static_cast<double>(steps() + 1)});
  }

  /// The first point at which all of the group has the same code and launches as at this one.
  std::size_t first_equal_point() {
    std::size_t& seen = points_seen_[group()];
    for (; seen <= point(); ++seen) {
      std::string digests = group();
      for (const Variant& variant : result_->variants) {
        if (variant.group == group()) digests += "\n" + variant.points[seen].digest;
      }
      const bool known = digests.find_first_not_of('\n', group().size()) != std::string::npos;
      first_equal_[{group(), seen}] = known ? first_with_.try_emplace(digests, seen).first->second : seen;
    }
    return first_equal_.at({group(), point()});
  }

  void run_step() {
    if (traces() && !is_detailed(point(), points_)) return;
    report_progress();
    backend_->compile(point());
    if (const std::size_t earlier = first_equal_point(); earlier != point()) {
      for (const std::size_t variant : variants_left()) link_->send(protocol::Repeated{{variant, point()}, earlier});
      return;
    }
    for (Batch batch = next_batch(); !batch.variants.empty(); batch = next_batch()) {
      try {
        const std::vector<FirstLaunch> first = backend_->load(batch);
        if (phase() == Phase::times) take_times(batch, first);
        backend_->collect(batch);
        return;
      } catch (const measure::LaunchFailure& failure) {
        drop(failure);
      }
    }
  }

  [[nodiscard]] Batch next_batch() const {
    Batch batch{variants_left(), point(), is_detailed(point(), points_), progress_.failed_probes};
    if (phase() == Phase::stalls && !batch.detailed) return {};
    if (traces()) {
      std::erase_if(batch.variants, [&](std::size_t variant) {
        return progress_.too_long.contains({variant, point()}) || progress_.untraced.contains({variant, point()});
      });
    }
    if (phase() != Phase::instructions && phase() != Phase::ptx) return batch;
    std::erase_if(batch.variants, [&](std::size_t variant) {
      if (!progress_.too_long.contains({variant, point()})) return false;
      link_->send(protocol::NotCounted{{variant, point()},
                                       "Counting each instruction can slow a kernel a hundredfold, and this one is too "
                                       "long for that. Give it less work."});
      return true;
    });
    return batch;
  }

  // A person waits for the times, so they are sent as soon as there are any, and again when they have settled.
  void take_times(const Batch& batch, std::span<const FirstLaunch> first) {
    std::vector<double> rough_seconds;
    measure::JobTimings first_times;
    for (const FirstLaunch& each : first) {
      rough_seconds.push_back(each.rough_seconds);
      if (!each.timings.empty()) first_times.push_back(each.timings);
    }
    constexpr double slow_seconds = 0.002;
    if (first_times.size() == first.size() && std::ranges::max(rough_seconds) > slow_seconds)
      send_times(batch, first_times);

    const measure::JobTimings timings = sample(batch, rough_seconds);
    send_times(batch, timings);
    slowed_ = ran_slowed(*result_->device, timings.front().front());
    const double longest_counted_seconds = result_->device->display_watchdog ? 1 : 60;
    for (std::size_t i = 0; i < timings.size(); ++i) {
      const double seconds = 1e-9 * stats::median(total_time(timings[i]).samples_ns);
      if (seconds * measure::counting_slowdown > longest_counted_seconds)
        progress_.too_long.insert({batch.variants[i], batch.point});
    }
  }

  void send_times(const Batch& batch, const measure::JobTimings& timings) const {
    for (std::size_t i = 0; i < timings.size(); ++i)
      link_->send(protocol::Timed{{batch.variants[i], batch.point}, timings[i]});
  }

  /// With the most exact timer that works.
  measure::JobTimings sample(const Batch& batch, std::span<const double> rough_seconds) {
    Method& method = result_->method;
    // Once waiting for the clock has not helped, the next points of a sweep do not wait again.
    measure::SamplingPlan plan{method.timer_step_ns, 0.01, {}, slowed_ ? 0 : least_normal_clock(*result_->device)};
    if (points_ <= most_detailed_points) {
      plan.budget_seconds = 0.3;
      plan.preview = [&](const measure::JobTimings& so_far) { send_times(batch, so_far); };
    }
    while (true) {
      try {
        backend_->start_timer(method.timer);
        if (result_->options.depth == Depth::screening) return measure::screen(*backend_, rough_seconds);
        return measure::sample(*backend_, rough_seconds, plan);
      } catch (const measure::TimerUnusable& error) {
        if (method.timer == Timer::events)
          throw SetupError(fmt::format("No timer works on this GPU: {}. Update the driver.", error.what()));
        method.timer = method.timer == Timer::activity ? Timer::gated_events : Timer::events;
        link_->send(protocol::MethodKnown{method});
      }
    }
  }

  void drop(const measure::LaunchFailure& failure) {
    const protocol::Cell cell{failure.variant(), point()};
    if (const std::optional<Probe> probe = failure.probe()) {
      // Nobody asked for that launch, so the step is taken again without it.
      progress_.failed_probes[failure.variant()] = *probe;
    } else if (traces()) {
      progress_.untraced.insert(cell);
    } else if (phase() == Phase::times) {
      progress_.dropped.insert(cell);
      link_->send(protocol::Failed{cell, failure.what(), failure.severity() == Severity::illegal});
    } else {
      progress_.dropped.insert(cell);
      link_->send(protocol::NotCounted{cell, failure.severity() == Severity::illegal
                                                 ? failure.what()
                                                 : fmt::format("It failed while being counted. {}", failure.what())});
    }
    if (failure.severity() == Severity::fatal) link_->leave(protocol::Restart{progress()});
  }

  /// Without the hardware counters, PTX is counted in their place. A later collector's failure costs only its own
  /// figures.
  void give_up_phase(const std::string& reason) {
    if (phase() == Phase::counters) {
      result_->method.counters_missing = reason;
      link_->send(protocol::MethodKnown{result_->method});
      progress_.step = steps_a_phase();
      return;
    }
    for (const std::size_t current = phase_index(); phase_index() == current; ++progress_.step) {
      for (const std::size_t variant : variants_left()) link_->send(protocol::NotCounted{{variant, point()}, reason});
    }
  }

  Backend* backend_;
  Result* result_;
  const Link* link_;
  protocol::Resume progress_;
  std::vector<std::string> groups_ = groups_of(*result_);
  std::size_t points_ = point_count(result_->axes);
  bool table_ = is_table(result_->experiment);
  bool slowed_ = false;
  std::map<std::string, std::size_t> points_seen_;  ///< By group.
  std::map<std::string, std::size_t> first_with_;   ///< By a group and its digests.
  std::map<std::pair<std::string, std::size_t>, std::size_t> first_equal_;
};

}  // namespace

protocol::Resume measure_all(Backend& backend, Result& result, const Link& link, protocol::Resume progress) {
  return MeasuringLoop(backend, result, link, std::move(progress)).run();
}

}  // namespace warpmeter::worker
