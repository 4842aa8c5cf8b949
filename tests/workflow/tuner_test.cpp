#include "workflow/tuner.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>

#include "explain/tuning.hpp"
#include "explain/wording.hpp"
#include "formats/experiment_file.hpp"
#include "formats/figure_style.hpp"
#include "formats/result_file.hpp"
#include "os/files.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "report/json.hpp"
#include "report/tuning.hpp"
#include "sheets/sweep.hpp"
#include "support/programs.hpp"

namespace warpmeter::workflow {
namespace {

using protocol::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* two_axes = R"toml([params]
n = 1000
A = [1, 2, 3, 4, 5, 6, 7, 8]  # rows
B = [1, 2, 3, 4, 5, 6, 7, 8]
threads = 128
[launch]
block = "threads"
grid = "ceil(n / threads)"
[args]
in = { count = "n", fill = "ramp" }
[[variant]]
name = "k"
kernel = "k<{A}, {B}>"
)toml";

/// Answers each round with the times and outputs that a test has scripted.
class Search : public testing::Test {
 protected:
  /// A bowl whose bottom is at A = 6, B = 3, and steeper along A.
  std::function<double(const ParamValues&)> nanoseconds = [](const ParamValues& at) {
    return 1e5 * (1 + (0.4 * std::abs(at.at("A") - 6)) + (0.1 * std::abs(at.at("B") - 3)));
  };
  /// "failed" stands for a compile error.
  std::function<std::string(const VariantSpec&, const ParamValues&)> output =
      [](const VariantSpec&, const ParamValues&) { return "right"; };

  void SetUp() override { ::setenv("XDG_CACHE_HOME", cache_.path().c_str(), 1); }
  void TearDown() override {
    usual_cache_ ? ::setenv("XDG_CACHE_HOME", usual_cache_->c_str(), 1) : ::unsetenv("XDG_CACHE_HOME");
  }

  client::Answer search(const std::string& toml = two_axes, const TuneOptions& tune = {},
                        const RunOptions& options = {}) {
    requests.clear();
    const Job job{.request = {.experiment = test::bundle_of(toml, ""), .options = options}, .tune = tune};
    return perform(job, [this](const protocol::Request& request) { return answer(request); }).answer;
  }

  static std::string winner(const client::Answer& answer, std::size_t point = 0) {
    const auto ranked = explain::ranking(answer.result.tuning.value(), point);
    return ranked.empty() ? "none" : ranked.front()->configuration.name();
  }

  static bool is_at(const ParamValues& at, double a, double b) { return at.at("A") == a && at.at("B") == b; }

  std::vector<protocol::Request> requests;
  std::size_t cancelled_at = 0;
  std::string gpu = "One";
  Depth depth = Depth::full;

 private:
  client::Answer answer(const protocol::Request& request) {
    requests.push_back(request);
    if (requests.size() == cancelled_at) return {.outcome = Outcome::cancelled};
    const Experiment& experiment = request.experiment.parsed;
    depth = request.options.depth;
    Result result{.experiment = request.experiment,
                  .options = request.options,
                  .device = Device{.name = gpu, .sm_count = 100},
                  .axes = plan::axes_of(experiment, request.options)};
    std::set<std::string> digests;
    for (const Configuration& configuration : request.options.configurations) {
      const VariantSpec spec = plan::variant_of(experiment, configuration);
      Variant& variant = result.variants.emplace_back(
          Variant{.name = spec.name, .kernel = spec.kernel, .reference = spec.reference, .work_unit = "items"});
      for (std::size_t index = 0; index < point_count(result.axes); ++index) {
        Point& point = variant.points.emplace_back();
        point.shape =
            plan::evaluate_shape(experiment, spec, plan::options_at(request.options, result.axes, index), 100).shape;
        const std::string digest = output(spec, point.shape.params);
        if (digest == "failed") {
          point.error = "It does not compile.";
          continue;
        }
        point.digest = spec.name + std::to_string(index);
        point.timing = Timing{std::vector(12, nanoseconds(point.shape.params))};
        point.outputs = {{"out", "float", 100, digest, true, false, 0,
                          OutputFacts{.unwritten = 0,
                                      .changed = 100,
                                      .extent = 100,
                                      .total = static_cast<double>(digest.size()),
                                      .values = digest}}};
        point.check.emplace();
        digests.insert(digest);
      }
    }
    for (const std::string& first : digests) {
      for (const std::string& second : digests) {
        if (first < second) result.differences.push_back({first, second, 100, 100, 0, 1 << 20, 0.5, {}, {}, 1, 100});
      }
    }
    return {.result = std::move(result)};
  }

  os::ScratchFolder cache_;
  std::optional<std::string> usual_cache_ = os::environment("XDG_CACHE_HOME");
};

TEST_F(Search, TriesEverythingRacesTheBestAndRunsTheWinnerBesideTheStart) {
  const client::Answer answer = search();
  EXPECT_EQ(winner(answer), "k A=6 B=3");
  const Tuning& tuning = *answer.result.tuning;
  EXPECT_EQ(explain::tried_count(tuning), 64);
  EXPECT_EQ(requests.end()[-2].options.depth, Depth::times);
  EXPECT_EQ(requests.back().options.depth, Depth::full);
  EXPECT_EQ(answer.result.variants.at(0).name, "k A=1 B=1");
  EXPECT_EQ(answer.result.variants.at(1).name, winner(answer));
  EXPECT_EQ(requests[0].ahead.front(), requests[1].options.configurations[1]);
  EXPECT_EQ(explain::influences(tuning).front().axis, "A");
  EXPECT_NEAR(explain::influences(tuning).front().ratio, 3, 1e-9);
  EXPECT_EQ(report::winner_flags(answer.result), "--set A=6 --set B=3");
}

TEST_F(Search, TheFastestDoesNotWinIfItIsWrongAndAFailureStopsNothing) {
  output = [](const VariantSpec&, const ParamValues& at) {
    return is_at(at, 6, 3) ? "mistaken" : at.at("B") == 2 ? "failed" : "right";
  };
  const client::Answer answer = search();
  EXPECT_EQ(winner(answer), "k A=6 B=4");
  EXPECT_THAT(
      report::tuning_text(answer.result),
      testing::AllOf(HasSubstr("“k A=6 B=3” is faster"), HasSubstr("1 gave a wrong output; 8 did not compile")));
  const os::ScratchFolder folder;
  const std::string json = report::result_json(answer.result, {});
  EXPECT_EQ(nlohmann::json::parse(json)["tune"]["best"][0]["variant"], winner(answer));
  EXPECT_EQ(report::tuning_text(load_result(folder.put("r.json", json))), report::tuning_text(answer.result));
}

TEST_F(Search, AStartThatAloneDisagreesIsWrongAndOneThatIsConfirmedOutranksAnyNumber) {
  output = [](const VariantSpec&, const ParamValues& at) { return is_at(at, 1, 1) ? "mistaken" : "right"; };
  const client::Answer first = search();
  EXPECT_EQ(winner(first), "k A=6 B=3");
  EXPECT_EQ(first.result.tuning->tried.front().scores[0].standing, Standing::differs);
  output = [](const VariantSpec&, const ParamValues& at) { return at.at("A") > 3 ? "mistaken" : "right"; };
  EXPECT_EQ(winner(search(two_axes, {.fresh = true})), "k A=3 B=3");
}

TEST_F(Search, NobodyWinsAgainstAReferenceOrARivalThatDisagreesWithAll) {
  output = [](const VariantSpec& spec, const ParamValues&) { return spec.name == "plain" ? "right" : "mistaken"; };
  const std::string with_rival = std::string(two_axes) + "[[variant]]\nname = 'plain'\nkernel = 'plain'\n";
  const client::Answer disputed = search(with_rival);
  EXPECT_EQ(winner(disputed), "none");
  EXPECT_THAT(disputed.result.tuning->doubt, HasSubstr("reference = true"));
  const client::Answer refuted = search(with_rival + "reference = true\n");
  EXPECT_EQ(winner(refuted), "none");
  EXPECT_EQ(refuted.result.tuning->tried.back().scores[0].standing, Standing::differs);
}

TEST_F(Search, ASpaceInWhichLittleCompilesStillFindsItsStandard) {
  output = [](const VariantSpec&, const ParamValues& at) {
    return is_at(at, 8, 8) || is_at(at, 2, 7) || is_at(at, 5, 1) ? "right" : "failed";
  };
  const client::Answer answer = search();
  EXPECT_EQ(winner(answer), "k A=5 B=1");
  EXPECT_EQ(explain::ranking(*answer.result.tuning, 0).size(), 3);
}

TEST_F(Search, LuckInTheScreeningDoesNotWinAndEqualsAreTied) {
  nanoseconds = [this](const ParamValues& at) {
    if (is_at(at, 2, 2) && depth == Depth::screening) return 5e4;
    return at.at("A") == 6 && at.at("B") <= 2 ? 1e5 + at.at("B") : 2e5;
  };
  const client::Answer answer = search();
  EXPECT_EQ(winner(answer), "k A=6 B=1");
  ASSERT_EQ(explain::ties(*answer.result.tuning, 0).size(), 1);
  EXPECT_EQ(explain::ties(*answer.result.tuning, 0)[0]->configuration.name(), "k A=6 B=2");
}

TEST_F(Search, StoppingKeepsWhatWasMeasuredAndOnlyTheSameGpuGoesOnFromThere) {
  cancelled_at = 3;
  const client::Answer stopped = search();
  EXPECT_EQ(stopped.outcome, Outcome::cancelled);
  EXPECT_EQ(explain::tried_count(stopped.result.tuning.value()), 40);
  EXPECT_EQ(std::ranges::count(stopped.result.variants, winner(stopped), &Variant::name), 1);
  cancelled_at = 0;
  const client::Answer resumed = search();
  EXPECT_EQ(resumed.result.tuning->resumed, 40);
  EXPECT_EQ(explain::tried_count(*resumed.result.tuning), 64);
  EXPECT_EQ(requests.size(), 3);
  gpu = "Another";
  const client::Answer elsewhere = search();
  EXPECT_EQ(elsewhere.result.tuning->resumed, 0);
  EXPECT_EQ(explain::tried_count(*elsewhere.result.tuning), 64);
}

TEST_F(Search, ASearchOfATenthOfALargeSpaceFindsItsBottom) {
  std::vector<Expression> values;
  for (int value = 1; value <= 40; ++value) values.push_back(std::to_string(value));
  cancelled_at = 8;
  const client::Answer answer = search(two_axes, {}, {.sweeps = {{"A", values}, {"B", values}}});
  EXPECT_EQ(report::tuning_progress(*answer.result.tuning), "Tried 160 of 1,600 configurations (10%).");
  EXPECT_LE(explain::ranking(*answer.result.tuning, 0).front()->scores[0].time_ns, 1.25e5);
}

TEST_F(Search, EachSizeHasItsBestAndOneChoiceServesAll) {
  nanoseconds = [](const ParamValues& at) {
    return at.at("n") * (100 + std::pow(at.at("A") - (at.at("n") / 1000), 2) * 10 + at.at("B") * 5);
  };
  const client::Answer answer =
      search(two_axes, {.where = {"A != 3 and block_size >= B"}}, {.sweeps = {{"n", {"2000", "8000"}}}});
  EXPECT_EQ(winner(answer, 0), "k A=8 B=1");
  EXPECT_EQ(winner(answer, 1), "k A=2 B=1");
  EXPECT_EQ(explain::single_choices(*answer.result.tuning).front().tried->configuration.choice.at("B"), "1");
  EXPECT_EQ(answer.result.tuning->allowed, 56);
  EXPECT_THAT(answer.result.axes, ElementsAre(Axis{"n", {"8000", "2000"}})) << "the first is the one that is explained";
  EXPECT_THAT(explain::sweep_headline(answer.result, sheets::compare_points(answer.result, "")),
              HasSubstr("best single choice"));
}

TEST_F(Search, SizesAreChartedByThroughputWhereThereIsOne) {
  const RunOptions sizes{.sweeps = {{"n", {"2000", "8000"}}}};
  EXPECT_EQ(sheets::usual_measure(search(two_axes, {}, sizes).result, ""), sheets::Measure::time);
  Result result = search(std::string(two_axes) + "work.items = 'n'\n", {}, sizes).result;
  EXPECT_EQ(sheets::usual_measure(result, ""), sheets::Measure::throughput);
  result.tuning.reset();
  EXPECT_EQ(sheets::usual_measure(result, ""), sheets::Measure::time);
}

TEST_F(Search, TheWinnerIsWrittenWithItsBlockAndNothingIsLost) {
  nanoseconds = [](const ParamValues& at) { return 1e5 * (at.at("A") + at.at("B")) / at.at("threads"); };
  const client::Answer answer = search(two_axes, {}, {.sweeps = {{"block", {"128", "256"}}}});
  const TextFile toml = with_winner(answer.result.experiment.toml, answer.result);
  EXPECT_THAT(toml.text, testing::AllOf(HasSubstr("# A was tuned among [1, 2, 3, 4, 5, 6, 7, 8]\nA = 1  # rows\n"),
                                        HasSubstr("threads = 256")));
  const Experiment written = parse_bundle(toml).parsed;
  EXPECT_TRUE(plan::axes_of(written, {}).empty());
  EXPECT_EQ(plan::evaluate_shape(written, written.variants[0], {}, 1).shape.grid[0], 4);
}

TEST_F(Search, AListStaysAsACommentHoweverItWasTyped) {
  const client::Answer answer = search();
  const std::string rest = two_axes + std::string_view(two_axes).find("[launch]");
  for (const auto& [params, kept] :
       {std::pair{"[params]\nn=1000\nthreads=128\n  A   =[1, 6]\n'B'=[3, 4]\n", "# B was tuned among [3, 4]\n'B'=3"},
        {"params = { n = 1000, threads = 128, A = [1, 6], B = [3, 4] }\n", "# A was tuned among [1, 6]\n"},
        {"[params]\nn=1000\nthreads=128\nB=3\nA = [\n  1,  # slow\n  6,\n]\n", "#   1,  # slow\n#   6,\n# ]\nA = 6"}})
    EXPECT_THAT(with_winner(test::bundle_of(params + rest, "").toml, answer.result).text, HasSubstr(kept));
}

TEST_F(Search, AFiguresStyleDoesNotMakeASearchStartAfresh) {
  search();
  const std::string styled = with_figure_style({"k.toml", two_axes}, {.title = "Tuned", .grey = true}).text;
  EXPECT_EQ(search(styled).result.tuning.value().resumed, 64);
}

TEST_F(Search, BadInputIsRefusedBeforeAnyRound) {
  EXPECT_THAT(search(two_axes, {.where = {"A > 8"}}).message, HasSubstr("rules out all 64"));
  EXPECT_THAT(search(two_axes, {.where = {"A = 8"}}).message, HasSubstr("=="));
  EXPECT_THAT(search(two_axes, {.where = {"C < 8"}}).message, HasSubstr("“C”"));
  EXPECT_THAT(search(two_axes, {.variant = "j"}).message, HasSubstr("no variant “j”"));
  EXPECT_THAT(search(two_axes, {}, {.set = {{"A", "1"}, {"B", "1"}}}).message, HasSubstr("nothing to tune"));
  const std::vector<Expression> many(2000, "32");
  EXPECT_THAT(search(two_axes, {}, {.sweeps = {{"block", many}}}).message, HasSubstr("100,000"));
  EXPECT_TRUE(requests.empty());
}

}  // namespace
}  // namespace warpmeter::workflow
