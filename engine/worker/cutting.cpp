#include "worker/cutting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <numeric>
#include <ranges>

#include "cuts/search.hpp"
#include "os/errors.hpp"
#include "os/trace.hpp"
#include "stats/interval.hpp"
#include "text/strings.hpp"
#include "worker/cut_variant.hpp"
#include "worker/watchdog.hpp"

namespace warpmeter::worker {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using measure::LaunchFailure;

// docs/causes.md states these limits.
constexpr double longest_cut_seconds = 0.1;
constexpr std::size_t most_cut_variants = 16;
constexpr std::ptrdiff_t most_fatal_cuts = 2;  ///< Of a variant.

/// Cuts of one group start no further round after this long.
Seconds budget_for(std::size_t variants, double kernel_seconds) {
  return Seconds(std::min(20.0, static_cast<double>(variants) + (200 * kernel_seconds)));
}

class GroupCutter final : private measure::Supervisor {
 public:
  GroupCutter(const RunContext& run, protocol::Resume& progress)
      : run_(run), result_(&run.preparation->result), progress_(&progress) {}

  void cut(const std::string& group) {
    const auto started = Clock::now();
    run_.link->send(
        protocol::Progress{"Cutting costs out of " + (group.empty() ? "the variants" : in_quotes(group)), 0.95});
    load_variants(group);
    survey();
    double seconds = 0;
    for (const auto& [variant, ns] : times_) seconds += 1e-9 * ns;
    deadline_ = started + std::chrono::duration_cast<Clock::duration>(budget_for(variants_.size(), seconds));
    for (bool first = true; run_round(first);) first = false;
    for (CutVariant& variant : variants_) variant.repair_buffers();
  }

  /// Keeps the runs so far.
  void give_up(const std::string& reason) {
    for (CutVariant& variant : variants_) {
      variant.study().missing = reason;
      send(variant.index(), variant.study());
    }
  }

  /// Whether a cut has been seen to write where it should not.
  [[nodiscard]] bool has_strayed() const { return std::ranges::any_of(variants_, &CutVariant::has_strayed); }

 private:
  void begin_launch(std::size_t variant, double /*slowdown*/) override {
    run_.link->check_cancelled();
    const auto known = times_.find(variant);
    const double limit = known == times_.end() ? result_->options.timeout_seconds
                                               : 0.5 + (1e-9 * known->second * measure::counting_slowdown);
    watchdog_.arm(Seconds(limit), [this, variant] { hand_over(variant); });
  }

  void end_launch() noexcept override { watchdog_.disarm(); }

  /// The next worker starts this group again, without the kinds of cut that were under way; or goes on to the next.
  void hand_over(std::size_t variant) {
    const auto count = [&] { return std::ranges::count(std::views::keys(progress_->fatal_cuts), variant); };
    const auto known = count();
    for (const CutKind kind : under_way_) progress_->fatal_cuts.emplace(variant, kind);
    if (count() == known || known >= most_fatal_cuts) {
      give_up("A cut faulted or did not end, so the rest were not run.");
      ++progress_->cut_groups;
    }
    run_.link->leave(protocol::Restart{*progress_});
  }

  void send(std::size_t variant, const CutStudy& study) const {
    run_.link->send(protocol::CutsTimed{{variant, 0}, study});
  }

  /// Says whether the variant can go on.
  template <class Work>
  bool guarded(std::size_t variant, const Work& work) try {
    work();
    return true;
  } catch (const LaunchFailure& failure) {
    send(variant, {.missing = fmt::format("An instrumented copy of it failed. {}", failure.what())});
    if (failure.severity() == measure::Severity::fatal) hand_over(variant);
    for (CutVariant& each : variants_) each.repair_buffers();
    return false;
  } catch (const SetupError& error) {
    send(variant, {.missing = error.what()});
    return false;
  }

  void load_variants(const std::string& group) {
    std::vector<std::size_t> chosen;
    std::vector<const Launch*> launches;
    for (std::size_t i = 0; i < result_->variants.size(); ++i) {
      const Variant& variant = result_->variants[i];
      if (variant.group != group || variant.trial || variant.points.front().error ||
          progress_->dropped.contains({i, 0}))
        continue;
      const PreparedVariant& prepared = run_.preparation->variants[i];
      std::string obstacle = CutVariant::obstacle(prepared.code);
      if (chosen.size() == most_cut_variants)
        obstacle = fmt::format("Only {} variants of a group are cut.", most_cut_variants);
      if (progress_->too_long.contains({i, 0})) obstacle = too_long;
      if (!obstacle.empty()) {
        send(i, {.missing = obstacle});
        continue;
      }
      chosen.push_back(i);
      for (const Launch& launch : prepared.launches.front()) launches.push_back(&launch);
    }
    if (!chosen.empty()) run_.gpu->pool().keep_for(launches);
    for (const std::size_t i : chosen) guarded(i, [&] { load_variant(i); });
  }

  void load_variant(std::size_t index) {
    const measure::JobContext context{&run_.gpu->device(), &run_.gpu->helpers(), &run_.gpu->pool(), this,
                                      result_->variants[index].cache.value_or(result_->options.cache)};
    CutVariant& variant = variants_.emplace_back(context, index, run_.preparation->variants[index]);
    if (variant.original().rough_seconds() > longest_cut_seconds) {
      variants_.pop_back();
      throw SetupError(too_long);
    }
    times_[index] = 1e9 * variant.original().rough_seconds();
    variant.start_survey();
  }

  void survey() {
    const os::Span span("cuts: the survey");
    std::vector<double> warps;
    for (const CutVariant& variant : variants_) warps.push_back(variant.resident_warps());
    variants_.remove_if([&](CutVariant& variant) {
      return !guarded(variant.index(), [&] {
        variant.finish_survey(warps, result_->method.timer_step_ns);
        const std::vector<double> ns = time(variant.index(), {&variant.original(), &variant.control()});
        if (std::abs(ns[1] - ns[0]) > std::max(0.15 * ns[0], 500.0))
          throw SetupError("Reassembling its PTX changes its time even without a cut, so cuts would mislead.");
        times_[variant.index()] = ns[0];
      });
    });
  }

  /// The median of each, from interleaved rounds. Throws SetupError.
  std::vector<double> time(std::size_t variant, std::vector<measure::Job*> jobs) try {
    const os::Span span("cuts: timed launches");
    const double ns = times_.at(variant);
    const int rounds = ns < 5e4 ? 15 : ns < 5e6 ? 5 : 3;
    const std::unique_ptr<measure::Stopwatch> stopwatch = run_.gpu->stopwatch(result_->method.timer);
    std::vector<std::vector<double>> samples(jobs.size());
    for (int round = 0; round < rounds; ++round) {
      const std::vector<measure::LaunchTimes> times = stopwatch->time(jobs);
      for (std::size_t i = 0; i < times.size(); ++i)
        samples[i].push_back(std::reduce(times[i].begin(), times[i].end()));
    }
    if (std::ranges::any_of(samples, [](const auto& each) { return each.empty() || std::ranges::min(each) <= 0; }))
      throw measure::TimerUnusable("it lost its records");
    std::vector<double> medians(jobs.size());
    std::ranges::transform(samples, medians.begin(),
                           [](const std::vector<double>& each) { return stats::median(each); });
    return medians;
  } catch (const measure::TimerUnusable& error) {
    throw SetupError(fmt::format("The timer failed: {}. Choose another --timer.", error.what()));
  }

  /// Of a few variants, each pair. Of more, each with the first, with the one before it, and with the fastest.
  std::map<std::size_t, std::set<Selection>> wanted_runs() {
    std::vector<std::pair<std::size_t, cuts::Side>> sides;
    std::map<std::size_t, std::set<Selection>> wanted;
    for (CutVariant& each : variants_) sides.push_back({each.index(), {&each.study(), times_.at(each.index())}});
    const auto fastest = std::ranges::min_element(sides, {}, [](const auto& each) { return each.second.ns; });
    for (auto later = sides.begin(); later != sides.end(); ++later) {
      cuts::savings_of(later->second, &wanted[later->first]);
      for (auto earlier = sides.begin(); earlier != later; ++earlier) {
        if (sides.size() > 4 && earlier != sides.begin() && earlier + 1 != later && earlier != fastest &&
            later != fastest)
          continue;
        const auto [fast, slow] = std::ranges::minmax({earlier, later}, {}, [](auto each) { return each->second.ns; });
        if (slow->second.ns < 1.03 * fast->second.ns) continue;
        cuts::Wanted lacking;
        cuts::path_between(slow->second, fast->second, true, &lacking);
        wanted[slow->first].merge(lacking[0]);
        wanted[fast->first].merge(lacking[1]);
      }
    }
    return wanted;
  }

  /// Says whether there was anything to run.
  bool run_round(bool first) {
    const os::Span span("cuts: a round");
    std::map<std::size_t, std::set<Selection>> wanted = wanted_runs();
    std::map<std::size_t, std::vector<CutVariant::Attempt>> attempts;
    for (CutVariant& variant : variants_) {
      CutStudy& study = variant.study();
      const std::set<Selection>& own = wanted[variant.index()];
      if (!own.empty() && ((!first && Clock::now() > deadline_) || study.runs.size() + own.size() > most_suspects)) {
        study.missing = "Its cuts ran out of time, and only the likeliest were run.";
      } else {
        for (const Selection& selection : own) attempts[variant.index()].push_back(start(variant, selection));
      }
    }
    for (CutVariant& variant : variants_) {
      if (const auto own = attempts.find(variant.index()); own != attempts.end()) finish(variant, own->second);
      send(variant.index(), variant.study());
      run_.listings->send_ready();
    }
    return !attempts.empty();
  }

  [[nodiscard]] CutVariant::Attempt start(CutVariant& variant, const Selection& selection) const {
    const auto was_fatal = [&](std::uint32_t index) {
      return progress_->fatal_cuts.contains({variant.index(), variant.study().suspects[index].kind});
    };
    if (std::ranges::any_of(selection, was_fatal))
      return {{.cut = selection, .discarded = "it faulted, or did not end"}};
    return variant.start(selection);
  }

  void finish(CutVariant& variant, std::vector<CutVariant::Attempt>& attempts) {
    try {
      time_and_verify(variant, attempts);
    } catch (const LaunchFailure& failure) {
      if (failure.severity() == measure::Severity::fatal) hand_over(variant.index());
      for (CutVariant::Attempt& attempt : attempts) attempt.run.discarded = failure.what();
      variant.repair_buffers();
    } catch (const SetupError& error) {
      for (CutVariant::Attempt& attempt : attempts) attempt.run.discarded = error.what();
    }
    for (CutVariant::Attempt& attempt : attempts) {
      if (!attempt.run.discarded.empty()) attempt.run.time_share.reset();
      variant.study().runs.push_back(attempt.run);
    }
  }

  void time_and_verify(CutVariant& variant, std::vector<CutVariant::Attempt>& attempts) {
    std::vector<measure::Job*> jobs{&variant.control()};
    for (CutVariant::Attempt& attempt : attempts) {
      under_way_ = attempt.untried;
      if (attempt.timed.valid()) variant.load(attempt);
      if (attempt.loaded) jobs.push_back(&attempt.loaded->job);
    }
    under_way_.clear();
    const std::vector<double> ns = time(variant.index(), jobs);
    auto next = ns.begin() + 1;
    for (CutVariant::Attempt& attempt : attempts) {
      if (!attempt.loaded) continue;
      attempt.run.time_share = *next++ / ns.front();
      under_way_ = attempt.untried;
      variant.verify(attempt);
    }
    under_way_.clear();
  }

  static constexpr const char* too_long = "It takes over 100 ms, which is too long for cuts. Give it less work.";

  RunContext run_;
  const Result* result_;
  protocol::Resume* progress_;
  Clock::time_point deadline_;
  std::map<std::size_t, double> times_;  ///< By variant, in nanoseconds.
  std::vector<CutKind> under_way_;
  Watchdog watchdog_;
  std::list<CutVariant> variants_;
};

/// A stray write may have reached the copies that restore the buffers, so the next run then makes them anew.
void cut_group(const RunContext& run, const std::string& group, protocol::Resume& progress) {
  GroupCutter cutter(run, progress);
  try {
    cutter.cut(group);
    if (cutter.has_strayed()) run.gpu->pool().limit_to(0);
  } catch (const measure::CudaError& error) {
    // The error may have ruined the context.
    cutter.give_up(fmt::format("Its cuts could not be run: {}", error.what()));
    ++progress.cut_groups;
    run.link->leave(protocol::Restart{progress});
  } catch (const Cancelled&) {
    run.gpu->pool().limit_to(0);
    throw;
  }
}

}  // namespace

protocol::Resume time_cuts(const RunContext& run, protocol::Resume progress) {
  const Result& result = run.preparation->result;
  if (!result.options.cuts || is_table(result.experiment) || point_count(result.axes) > most_detailed_points)
    return progress;
  const os::Span span("phase: cuts");
  for (const std::vector<std::string> groups = groups_of(result); progress.cut_groups < groups.size();
       ++progress.cut_groups)
    cut_group(run, groups[progress.cut_groups], progress);
  return progress;
}

}  // namespace warpmeter::worker
