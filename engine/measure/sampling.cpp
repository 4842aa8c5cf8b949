#include "measure/sampling.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <ranges>

#include "measure/clock_filter.hpp"
#include "measure/failure.hpp"
#include "os/trace.hpp"
#include "stats/interval.hpp"

namespace warpmeter::measure {
namespace {

/// The samples of some jobs, taken a round at a time.
class Rounds {
 public:
  Rounds(SampleSource& source, std::span<const double> rough_seconds)
      : source_(&source), jobs_(rough_seconds.size()), longest_(std::ranges::max(rough_seconds)) {
    // Short times are the noisiest. Beside a long kernel, further launches of them cost next to nothing, and spare it
    // rounds.
    for (std::size_t job = 0; job < jobs_; ++job)
      order_.insert(order_.end(), has_long_job() && rough_seconds[job] < longest_ / 20 ? 3 : 1, job);
  }

  [[nodiscard]] bool has_long_job() const { return longest_ > 0.004; }

  void add() {
    constexpr int most_lost = 4;
    std::ranges::shuffle(order_, random_);
    std::vector<LaunchTimes> times = source_->time(order_);
    if (times.size() != order_.size()) {
      if (++lost_ == most_lost) throw TimerUnusable("kernel records were lost");
      return;
    }
    const double now_hz = source_->sm_clock_hz();
    clocks_.push_back({std::exchange(clock_hz_, now_hz), now_hz});
    Samples& samples = rounds_.emplace_back();
    for (std::size_t i = 0; i < order_.size(); ++i) samples.emplace_back(order_[i], std::move(times[i]));
  }

  void retire(std::size_t job) { std::erase(order_, job); }

  void forget() {
    rounds_.clear();
    clocks_.clear();
  }

  [[nodiscard]] bool empty() const { return clocks_.empty(); }
  [[nodiscard]] const std::vector<RoundClock>& clocks() const { return clocks_; }

  [[nodiscard]] JobTimings timings(const std::vector<std::size_t>& kept) const {
    JobTimings timings(jobs_, std::vector<Timing>(1));
    std::vector<double> clocks;
    for (const std::size_t round : kept) {
      clocks.insert(clocks.end(), {clocks_[round].before_hz, clocks_[round].after_hz});
      for (const auto& [job, times] : rounds_[round]) {
        timings[job].resize(times.size());
        for (std::size_t i = 0; i < times.size(); ++i) timings[job][i].samples_ns.push_back(times[i]);
      }
    }
    if (kept.empty()) return timings;
    const auto [lowest, highest] = std::ranges::minmax(clocks);
    const double median_hz = std::round(stats::median(clocks));
    for (Timing& timing : std::views::join(timings)) {
      timing.sm_clock_hz = median_hz;
      timing.clock_spread = std::round(1e3 * ((highest / lowest) - 1)) / 1e3;
      timing.retaken = static_cast<std::uint32_t>(rounds_.size() - kept.size());
    }
    return timings;
  }

  [[nodiscard]] JobTimings all_timings() const {
    std::vector<std::size_t> all(rounds_.size());
    std::iota(all.begin(), all.end(), 0);
    return timings(all);
  }

 private:
  using Samples = std::vector<std::pair<std::size_t, LaunchTimes>>;  ///< Jobs and their times.

  SampleSource* source_;
  std::size_t jobs_;
  double longest_;
  std::vector<Samples> rounds_;
  std::vector<RoundClock> clocks_;
  double clock_hz_ = source_->sm_clock_hz();
  std::vector<std::size_t> order_;
  std::mt19937 random_{std::random_device{}()};
  int lost_ = 0;
};

}  // namespace

bool enough_samples(std::span<const Timing> timings, const SamplingPlan& plan, double seconds) {
  constexpr std::size_t usual = 12;
  constexpr double usual_seconds = 0.05;
  constexpr double most = 400;
  constexpr double tight = 0.004;
  const std::size_t count = std::ranges::min_element(timings, {}, [](const Timing& timing) {
                              return timing.samples_ns.size();
                            })->samples_ns.size();
  if (count < stats::fewest_samples) return false;
  const stats::Interval first = stats::median_interval(timings.front().samples_ns, plan.timer_step_ns);
  bool all_tight = first.relative_half_width() <= tight;
  bool unclear = false;
  for (const Timing& timing : timings.subspan(1)) {
    const stats::Interval time = stats::median_interval(timing.samples_ns, plan.timer_step_ns);
    all_tight = all_tight && time.relative_half_width() <= tight;
    unclear = unclear ||
              stats::judge(stats::ratio_interval(time, first), stats::default_tolerance) == stats::Verdict::unclear;
  }
  if (all_tight && (count >= usual || seconds > usual_seconds)) return true;
  return std::max(static_cast<double>(count) / most, seconds / plan.budget_seconds) >= (unclear ? 2 : 1);
}

JobTimings screen(SampleSource& source, std::span<const double> rough_seconds) {
  constexpr double hopeless = 1.3;
  const os::Span span("timed launches");
  Rounds rounds(source, rough_seconds);
  while (rounds.clocks().size() < (rounds.has_long_job() ? 1U : 2U)) rounds.add();
  std::vector<double> least;
  for (const std::vector<Timing>& job : rounds.all_timings())
    least.push_back(std::ranges::min(total_time(job).samples_ns));
  // The third sets the pace, since the fastest may be fast for being wrong.
  std::vector<double> ranked = least;
  std::ranges::sort(ranked);
  const double pace = ranked[std::min<std::size_t>(2, ranked.size() - 1)];
  for (std::size_t job = 0; job < least.size(); ++job) {
    if (least[job] > hopeless * pace) rounds.retire(job);
  }
  while (rounds.clocks().size() < (pace > 4e6 ? 3 : stats::fewest_samples)) rounds.add();
  return rounds.all_timings();
}

JobTimings sample(SampleSource& source, std::span<const double> rough_seconds, SamplingPlan plan) {
  constexpr double patience_seconds = 0.004;
  const os::Span span("timed launches");
  Rounds rounds(source, rough_seconds);
  const double started = source.seconds();
  const auto add_round = [&] {
    const double before = source.seconds();
    rounds.add();
    const double now = source.seconds();
    if (plan.preview && !rounds.empty() && (now - started) + (now - before) > patience_seconds)
      std::exchange(plan.preview, {})(rounds.all_timings());
  };
  // The first round pays for the stopwatch's own start, which only a long kernel can ignore.
  if (!rounds.has_long_job()) {
    add_round();
    rounds.forget();
  }
  for (const double counted = source.seconds();; add_round()) {
    const double seconds = source.seconds() - counted;
    JobTimings timings = rounds.timings(rounds_to_keep(rounds.clocks(), plan.least_clock_hz, seconds));
    std::vector<Timing> totals(timings.size());
    std::ranges::transform(timings, totals.begin(), total_time);
    if (enough_samples(totals, plan, seconds)) return timings;
  }
}

}  // namespace warpmeter::measure
