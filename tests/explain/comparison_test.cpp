#include <gtest/gtest.h>

#include "explain/output_wording.hpp"
#include "explain/run_changes.hpp"
#include "explain/wording.hpp"
#include "formats/result_file.hpp"
#include "library/library.hpp"
#include "sheets/caveats.hpp"
#include "sheets/panels.hpp"
#include "sheets/sweep.hpp"
#include "support/errors.hpp"

namespace warpmeter::explain {
namespace {

using stats::Verdict;
using test::says;

Result built_in(const char* name) { return library::recording(name).value(); }

TEST(Recordings, AreCompleteRunsOfTodaysExperiments) {
  ASSERT_GE(library::entries().size(), 5);
  for (const library::Entry& entry : library::entries()) {
    const Result result = built_in(entry.name.c_str());
    EXPECT_TRUE(result.experiment == entry.bundle) << entry.name << " has changed: run resources/recordings/record.sh";
    for (const Comparison& comparison : compare_all(result)) {
      EXPECT_EQ(sheets::gaps_in(result, comparison), std::vector<std::string>{});
      for (const Row& row : comparison.rows) {
        EXPECT_TRUE((row.verdict || row.output.yardstick) && row.figures.ops) << entry.name;
        EXPECT_FALSE(row.output.is_wrong()) << entry.name << ": " << row.output.reason;
      }
    }
  }
}

TEST(Comparison, CountsTheAdditionsOfTheThreeLoops) {
  const Result result = built_in("three-loops");
  const Comparison asked = compare(result, "as asked", 0);
  constexpr std::uint64_t threads = 800;
  EXPECT_EQ(asked.rows[0].point->executed->ops.at(OpsType::fp32), threads * 1000000);
  EXPECT_EQ(asked.rows[1].point->executed->ops.at(OpsType::fp32), threads * 100001);
  EXPECT_EQ(asked.rows[2].point->executed->ops.at(OpsType::fp32), threads * 10100);
  EXPECT_TRUE(says(headline(asked, 0.02), {"“100 in body” is 3", "× faster than “1 in body”"}));
  EXPECT_EQ(describe(compare(result, "fair", 0).rows[2].outputs), "identical");
}

/// The three loops, as if six launches of the first had each taken one time, and those of the others another.
Result with_six_samples(double first_ns, double others_ns, bool other_load) {
  Result result = built_in("three-loops");
  for (Variant& variant : result.variants)
    variant.points[0].timing->samples_ns.assign(6, variant.ordinal == 0 ? first_ns : others_ns);
  if (other_load) result.method.other_load = "Another process was using the GPU.";
  return result;
}

TEST(Comparison, BesideOtherLoadAGapWithinALaunchsScatterGetsNoVerdict) {
  const auto verdict = [](double first_ns, double others_ns, bool other_load) {
    return compare(with_six_samples(first_ns, others_ns, other_load), "fair", 0).rows[1].verdict;
  };
  EXPECT_EQ(verdict(2'200, 2'700, false), Verdict::slower);
  EXPECT_EQ(verdict(2'200, 2'700, true), Verdict::unclear);
  EXPECT_EQ(verdict(2'700, 2'200, true), Verdict::unclear);
  EXPECT_EQ(verdict(2'400, 2'400, true), Verdict::unclear);
  EXPECT_EQ(verdict(2'200, 4'400, true), Verdict::slower);
  EXPECT_EQ(verdict(64'000, 67'200, true), Verdict::slower);
  EXPECT_EQ(verdict(64'000, 64'000, true), Verdict::same);

  const auto change = [](bool other_load) {
    const Result before = with_six_samples(2'200, 2'200, false);
    return changes_between(before, with_six_samples(2'650, 2'650, other_load)).changes.at(0).verdict;
  };
  EXPECT_EQ(change(false), Verdict::slower);
  EXPECT_EQ(change(true), Verdict::unclear);
}

TEST(Comparison, FollowsTheChoices) {
  const Result result = built_in("three-loops");
  const Comparison turned =
      compare(result, "fair", 0, {.baselines = {{"fair", "100 a trip"}}, .hidden = {{"fair", "1 a trip"}}});
  ASSERT_EQ(turned.rows.size(), 2);
  EXPECT_EQ(turned.rows[0].verdict, Verdict::slower);
  EXPECT_EQ(turned.rows[1].verdict, Verdict::baseline);
  EXPECT_EQ(compare(result, "fair", 0, {.baselines = {{"fair", "100 a trip"}}, .tolerance = 0.2}).rows[1].verdict,
            Verdict::same);
}

TEST(Comparison, AFailedBaselineGivesWayToTheNext) {
  Result result = built_in("three-loops");
  result.variants[0].error = "It broke.";
  result.variants[0].points[0] = {};
  const Comparison comparison = compare(result, "as asked", 0);
  EXPECT_EQ(comparison.baseline, 1);
  EXPECT_EQ(sheets::gaps_in(result, comparison), std::vector<std::string>{"“1 in body”: It broke."});
}

TEST(Comparison, RoundingIsADifferenceAndAnAtomicsOrderIsNot) {
  const Result division = built_in("division-order");
  const Comparison sums = compare(division, "fair: one sum", 0);
  EXPECT_EQ(sums.rows[1].outputs.at(0).agreement, Agreement::differs);
  EXPECT_LT(sums.rows[1].accuracy.at(0).difference->max_ulp, 32);
  const Result atomics = built_in("conditional-atomic");
  for (const Comparison& comparison : compare_all(atomics)) {
    for (const Row& row : comparison.rows) {
      for (const OutputCheck& check : row.outputs) EXPECT_LE(check.agreement, Agreement::varies);
    }
  }
  EXPECT_EQ(compare(atomics, "fair: 256 rounds", 0).rows[2].verdict, Verdict::slower);
  EXPECT_EQ(compare(atomics, "fair: 256 rounds", 3).rows[2].verdict, Verdict::faster);
}

TEST(Figures, NameTheMainTypeOfArithmetic) {
  const Result result = built_in("slow-float");
  EXPECT_EQ(compare(result, "as asked", 0).rows[2].figures.ops_type, std::nullopt);
  EXPECT_EQ(compare(result, "fair: results kept", 0).rows[1].figures.ops_type, OpsType::fp32);
  EXPECT_EQ(compare(result, "fair: results kept", 0).rows[3].figures.ops_type, OpsType::int32);
}

TEST(Panels, ScaleToTheBaselineAndToOneOperation) {
  const Result result = built_in("three-loops");
  const Comparison fair = compare(result, "fair", 0);
  const auto relative = sheets::panels_of(result, fair, {.scale = sheets::Scale::relative});
  EXPECT_EQ(relative[0].bars[0]->label, "1.00×");
  EXPECT_DOUBLE_EQ(relative[0].bars[1]->value.value, fair.rows[1].ratio->value);
  // An addition, a count, a compare and a branch for each addition.
  EXPECT_EQ(sheets::panels_of(result, fair, {.scale = sheets::Scale::per_operation})[1].bars[0]->label, "4.00");
  EXPECT_TRUE(says(sheets::row_details(fair.rows[1]), {"95% interval", "samples", "41,600,", "of peak"}));
}

TEST(Panels, LoadsThatCachesServeAreNotHeldAgainstDram) {
  const Result result = built_in("division-order");
  const Comparison sums = compare(result, "fair: one sum", 0);
  EXPECT_GT(sums.rows[1].figures.bytes->share_of_peak, 1);
  EXPECT_EQ(sheets::peak_note(sums, sheets::Throughput::bytes),
            sheets::peak_note(sums, sheets::Throughput::dram_bytes));
}

TEST(Sweep, FindsTheBestPointAndWhatLimitsOccupancy) {
  const Result result = load_result(WARPMETER_TEST_DATA "/sweep.json");
  const std::vector<Comparison> points = sheets::compare_points(result, "");
  const auto best = points[sheets::best_point(points, 0).value()].rows[0].figures.time_ns->value;
  for (const Comparison& point : points)
    EXPECT_GE(point.rows[0].figures.time_ns.value_or(stats::Interval{best}).value, best);
  const auto at_block = [&](std::size_t index) {
    return sheets::occupancy_reading(result, points[sheets::moved_along(result.axes, 3, 0, index)].rows[0]);
  };
  EXPECT_TRUE(says(at_block(0)->text(), {"50% in theory", "blocks an SM", "achieved"}));
  EXPECT_TRUE(says(at_block(4)->text(), {"100% in theory", "not limited"}));
  EXPECT_TRUE(says(at_block(6)->text(), {"75% in theory", "warps an SM"}));
  EXPECT_FALSE(at_block(8));
  const Shape shape{.block = {256, 1, 1}};
  EXPECT_EQ(isa::occupancy_of(*result.device, {.registers = 65}, shape)->blocks_per_sm, 3);
  EXPECT_EQ(isa::occupancy_of(*result.device, {.registers = 16, .shared_bytes = 48 << 10}, shape)->limit,
            isa::OccupancyLimit::shared_memory);
}

}  // namespace
}  // namespace warpmeter::explain
