#include <fmt/core.h>
#include <gmock/gmock.h>

#include "protocol/apply.hpp"
#include "stats/interval.hpp"
#include "support/errors.hpp"
#include "worker/measuring_loop.hpp"

namespace warpmeter::worker {
namespace {

using measure::LaunchFailure;
using measure::Severity;
using testing::Each;
using testing::ElementsAre;

constexpr double full_hz = 1.98e9;

/// Gives the samples that a test has scripted, on a clock of its own, and notes what the loop asks for.
class ScriptedBackend final : public Backend {
 public:
  std::function<double(std::size_t variant)> nanoseconds = [](std::size_t variant) {
    return 1e5 * static_cast<double>(variant + 1);
  };
  std::function<double()> hz = [] { return full_hz; };
  std::function<void(const Batch&)> on_collect = [](const Batch&) {};
  std::set<Phase> refused;
  std::set<Timer> losing_records;
  int retries = 0;

  Phase phase = Phase::times;
  double now = 0;
  std::vector<std::vector<std::size_t>> rounds;
  std::vector<std::string> collected;  ///< "0@1:02" is phase 0 at point 1, of variants 0 and 2.

  void prepare_ptx_counts() override { collected.emplace_back("prepared"); }

  void begin(Phase next) override {
    phase = next;
    if (refused.contains(phase)) throw measure::CuptiError("It is refused.");
  }

  bool can_retry(Phase /*phase*/) override {
    if (retries-- > 0) refused.clear();
    return refused.empty();
  }

  std::vector<FirstLaunch> load(const Batch& batch) override {
    loaded_ = batch.variants;
    std::vector<FirstLaunch> first(loaded_.size());
    std::ranges::transform(loaded_, first.begin(),
                           [&](std::size_t each) { return FirstLaunch{1e-9 * nanoseconds(each)}; });
    return first;
  }

  void start_timer(Timer timer) override { timer_ = timer; }

  std::vector<measure::LaunchTimes> time(std::span<const std::size_t> jobs) override {
    rounds.emplace_back(jobs.begin(), jobs.end());
    std::vector<measure::LaunchTimes> times;
    for (const std::size_t job : jobs) {
      times.push_back({nanoseconds(loaded_[job]) * full_hz / hz()});
      now += 1e-9 * times.back().front();
    }
    if (losing_records.contains(timer_)) times.pop_back();
    return times;
  }

  double sm_clock_hz() override { return hz(); }
  double seconds() override { return now; }

  void collect(const Batch& batch) override {
    on_collect(batch);
    std::string& entry = collected.emplace_back(fmt::format("{}@{}:", static_cast<int>(phase), batch.point));
    for (const std::size_t variant : batch.variants) entry += std::to_string(variant);
  }

 private:
  std::vector<std::size_t> loaded_;
  Timer timer_ = Timer::activity;
};

/// Stands for the end of a worker's process.
struct ProcessEnded : std::exception {
  protocol::Resume resume;
  explicit ProcessEnded(protocol::Resume from) : resume(std::move(from)) {}
};

class MeasuringLoop : public testing::Test {
 protected:
  /// Runs three variants as a worker and its successors would, and gives what the client then holds.
  Result run(std::size_t points = 1) {
    Result planned{.device = Device{.clock_hz = full_hz, .display_watchdog = watchdog}};
    if (points > 1) planned.axes = {{"n", std::vector<Expression>(points, "1")}};
    planned.variants.assign(3, {.points = std::vector<Point>(points)});
    planned.options.cuts = false;
    alter(planned);
    Result received = planned;
    const std::atomic<bool> cancelled = false;
    const Link link{[&](const protocol::Event& event) {
                      times_sent += std::holds_alternative<protocol::Timed>(event) ? 1 : 0;
                      protocol::apply(protocol::decode_event(protocol::encode(event)), received);
                    },
                    [](const protocol::Event& last) { throw ProcessEnded(std::get<protocol::Restart>(last).resume); },
                    &cancelled};
    for (protocol::Resume resume{.method = planned.method};; ++restarts) {
      try {
        planned.method = resume.method;
        measure_all(gpu, planned, link, resume);
        return received;
      } catch (const ProcessEnded& ended) {
        resume = ended.resume;
      }
    }
  }

  /// Makes variant 1 fail in that phase at point 0, for as long as it is asked for.
  void fail_in(Phase phase, Severity severity) {
    gpu.on_collect = [this, phase, severity](const Batch& batch) {
      if (gpu.phase == phase && batch.point == 0 && std::ranges::count(batch.variants, 1) > 0)
        throw LaunchFailure(1, severity, "It broke.");
    };
  }

  static const Timing& timing(const Result& result, std::size_t variant) {
    return result.variants[variant].points[0].timing.value();
  }

  ScriptedBackend gpu;
  std::function<void(Result&)> alter = [](Result&) {};
  bool watchdog = false;
  int restarts = 0;
  int times_sent = 0;
};

TEST_F(MeasuringLoop, TakesAllTimesBeforeAnyCounts) {
  run(2);
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:012", "0@1:012", "1@0:012", "1@1:012", "2@0:012", "2@1:012"));
}

TEST_F(MeasuringLoop, APointWithTheCodeAndLaunchesOfAnEarlierOneTakesItsFigures) {
  alter = [](Result& result) {
    for (Variant& variant : result.variants) {
      for (Point& point : variant.points) point.digest = "same";
    }
    result.variants[1].points[1].digest = "other";
  };
  const Result result = run(3);
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:012", "0@1:012", "1@0:012", "1@1:012", "2@0:012", "2@1:012"));
  EXPECT_EQ(result.variants[1].points[2].timing.value().samples_ns, timing(result, 1).samples_ns);
}

TEST_F(MeasuringLoop, AScreeningTakesOnlyTimesAndFewOfTheHopeless) {
  alter = [](Result& result) {
    result.options.depth = Depth::screening;
    result.variants.push_back(result.variants.front());
  };
  const Result result = run();
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:0123"));
  EXPECT_EQ(timing(result, 2).samples_ns.size(), stats::fewest_samples);
  EXPECT_EQ(timing(result, 3).samples_ns.size(), 2);
}

TEST_F(MeasuringLoop, SamplesInShuffledRoundsAndStopsAtTwelveSteadyOnes) {
  const Result result = run();
  EXPECT_THAT(gpu.rounds, Each(testing::UnorderedElementsAre(0, 1, 2)));
  EXPECT_GT(std::set(gpu.rounds.begin(), gpu.rounds.end()).size(), 1);
  EXPECT_EQ(gpu.rounds.size(), 13) << "The first round is not counted.";
  EXPECT_EQ(timing(result, 2).samples_ns, std::vector(12, 3e5));
  EXPECT_EQ(timing(result, 2).sm_clock_hz, full_hz);
}

TEST_F(MeasuringLoop, GivesAShortKernelMoreSamplesBesideALongOneAndSendsAPreview) {
  gpu.nanoseconds = [](std::size_t variant) { return variant == 0 ? 2e7 : 1e4; };
  const Result result = run();
  EXPECT_EQ(timing(result, 0).samples_ns.size(), 6);
  EXPECT_EQ(timing(result, 1).samples_ns.size(), 18);
  EXPECT_EQ(times_sent, 6);
}

TEST_F(MeasuringLoop, SpendsItsBudgetOnNoisyTimesAndNoMore) {
  gpu.nanoseconds = [this](std::size_t variant) {
    return 1e6 * static_cast<double>(variant + 1) * (1 + (0.02 * static_cast<double>(gpu.rounds.size() % 7)));
  };
  run();
  EXPECT_NEAR(gpu.now, 0.31, 0.01);
}

TEST_F(MeasuringLoop, RetakesRoundsAtALowClock) {
  gpu.hz = [this] { return gpu.rounds.size() < 6 ? full_hz / 2 : full_hz; };
  const Result result = run();
  EXPECT_THAT(timing(result, 0).samples_ns, Each(1e5));
  EXPECT_EQ(timing(result, 0).retaken, 5);
  EXPECT_FALSE(ran_slowed(*result.device, timing(result, 0)));
}

TEST_F(MeasuringLoop, WaitsOnceForAClockThatStaysLowAndThenReportsIt) {
  gpu.hz = [] { return full_hz / 2; };
  const Result result = run(3);
  EXPECT_TRUE(ran_slowed(*result.device, timing(result, 0)));
  EXPECT_EQ(stats::median(timing(result, 0).samples_ns), 2e5);
  EXPECT_NEAR(gpu.now, 0.33, 0.03);
}

TEST_F(MeasuringLoop, FallsBackToTheNextTimerAndSaysWhenNoneWorks) {
  gpu.losing_records = {Timer::activity};
  const Result result = run();
  EXPECT_EQ(result.method.timer, Timer::gated_events);
  EXPECT_EQ(timing(result, 0).samples_ns.size(), 12);
  gpu.losing_records = {Timer::activity, Timer::gated_events, Timer::events};
  EXPECT_THAT(test::error_of<SetupError>([&] { run(); }), testing::HasSubstr("No timer works"));
}

TEST_F(MeasuringLoop, DropsAFailedLaunchAtThatPointAlone) {
  fail_in(Phase::times, Severity::failed);
  const Result result = run(2);
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:02", "0@1:012", "1@0:02", "1@1:012", "2@0:02", "2@1:012"));
  EXPECT_EQ(result.variants[1].points[0].error, "It broke.");
  EXPECT_FALSE(result.variants[1].points[0].timing);
  EXPECT_EQ(restarts, 0);
}

TEST_F(MeasuringLoop, GoesOnInANewProcessAfterAFaultAndKeepsTheTimes) {
  fail_in(Phase::counters, Severity::fatal);
  const Result result = run();
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:012", "1@0:02", "2@0:02"));
  EXPECT_EQ(restarts, 1);
  EXPECT_EQ(timing(result, 1).samples_ns.size(), 12);
  EXPECT_THAT(result.variants[1].points[0].counts_missing.value(), testing::HasSubstr("It broke."));
}

TEST_F(MeasuringLoop, AHangInTheOutputCheckCostsOnlyThatProbe) {
  gpu.on_collect = [this](const Batch& batch) {
    if (batch.failed_probes.contains(1)) return;
    LaunchFailure hang(1, Severity::fatal, "It hung.");
    hang.set_probe(Probe::surroundings);
    gpu.on_hang(hang);
  };
  const Result result = run();
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:012", "1@0:012", "2@0:012"));
  EXPECT_EQ(restarts, 1);
  EXPECT_FALSE(result.variants[1].points[0].error);
}

TEST_F(MeasuringLoop, TracesComeLastAndAFaultInOneCostsOnlyThatVariantsPictures) {
  alter = [](Result& result) { result.options.cuts = true; };
  fail_in(Phase::warps, Severity::fatal);
  const Result result = run();
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:012", "1@0:012", "2@0:012", "5@0:02", "6@0:02"));
  EXPECT_TRUE(result.variants[1].points[0].timing);
  EXPECT_FALSE(result.variants[1].points[0].error || result.variants[1].points[0].counts_missing);
}

TEST_F(MeasuringLoop, CountsPtxWhereTheCountersAreRefused) {
  gpu.refused = {Phase::counters};
  EXPECT_EQ(run().method.counters_missing, "It is refused.");
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:012", "4@0:012"));
  gpu.retries = 1;
  EXPECT_FALSE(run().method.counters_missing);
}

TEST_F(MeasuringLoop, PreparesCountsOfPtxBeforeTheTimesOnlyIfTheyWillBeTaken) {
  alter = [](Result& result) { result.method.counters_missing = "They are off."; };
  run();
  EXPECT_THAT(gpu.collected, ElementsAre("prepared", "0@0:012", "4@0:012"));
  gpu.collected.clear();
  alter = [](Result& result) {
    result.method.counters_missing = "They are off.";
    result.options.depth = Depth::screening;
  };
  run();
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:012"));
}

TEST_F(MeasuringLoop, ALaterCollectorsFailureCostsOnlyItsOwnFigures) {
  gpu.refused = {Phase::instructions};
  const Result result = run();
  EXPECT_FALSE(result.method.counters_missing);
  EXPECT_EQ(result.variants[2].points[0].counts_missing, "It is refused.");
}

TEST_F(MeasuringLoop, DoesNotPatchAKernelThatWouldOutlastADisplaysWatchdog) {
  watchdog = true;
  gpu.nanoseconds = [](std::size_t variant) { return variant == 1 ? 2e7 : 1e6; };
  const Result result = run();
  EXPECT_THAT(gpu.collected, ElementsAre("0@0:012", "1@0:012", "2@0:02"));
  EXPECT_TRUE(result.variants[1].points[0].counts_missing);
}

}  // namespace
}  // namespace warpmeter::worker
