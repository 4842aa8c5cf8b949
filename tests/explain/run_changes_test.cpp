#include <algorithm>

#include "explain/gate.hpp"
#include "explain/run_changes.hpp"
#include "formats/result_file.hpp"
#include "support/altered_runs.hpp"
#include "support/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::explain {
namespace {

using test::says;
using testing::ElementsAre;

std::vector<Fate> fates(const RunChanges& all) {
  std::vector<Fate> list;
  list.reserve(all.changes.size());
  for (const Change& change : all.changes) list.push_back(change.fate);
  return list;
}

Result one_variant_swept(std::size_t points) {
  Result result = test::first_group_of("three-loops");
  result.variants.resize(1);
  return test::swept_over_blocks(result, points);
}

TEST(RunChanges, MatchesVariantsByNameAndJudgesTheWholeInterval) {
  const Result before = test::first_group_of("three-loops");
  Result now = before;
  test::scale_times(now.variants[0], 1.2);
  std::ranges::reverse(now.variants);
  const RunChanges all = changes_between(before, now);
  EXPECT_EQ(change_text(all.changes[0]), "same");
  const Change& slower = all.changes[2];
  EXPECT_EQ(change_text(slower), "1.20× slower");
  EXPECT_EQ(judge_change(slower, all, 0.1).gate, Gate::regression);
  EXPECT_EQ(judge_change(slower, all, ((slower.ratio->low + slower.ratio->value) / 2) - 1).gate, Gate::undecided);
  EXPECT_EQ(judge_change(slower, all, 0.3).gate, Gate::passes);
  EXPECT_TRUE(all.notes.empty());
}

TEST(RunChanges, AWrongKernelIsMarkedAndWinsInNeitherRun) {
  const Result wrong = load_result(WARPMETER_TEST_DATA "/recorded/outputs-wrong.json");
  const Change still = changes_between(wrong, wrong).changes.at(1);
  EXPECT_TRUE(still.wrong);
  EXPECT_EQ(change_text(still), "not comparable");
  EXPECT_TRUE(says(still.remark, {"never written"}));

  Result mended = wrong;
  mended.variants[1].points = mended.variants[0].points;
  const RunChanges all = changes_between(wrong, mended);
  EXPECT_FALSE(all.changes.at(1).wrong);
  EXPECT_EQ(change_text(all.changes[1]), "not comparable");
  EXPECT_TRUE(says(all.changes[1].remark, {"old output", "never written"}));
  EXPECT_EQ(judge_change(all.changes[1], all, 0.1).gate, Gate::regression);

  mended.variants.resize(1);
  EXPECT_TRUE(says(changes_between(mended, wrong).changes.at(1).remark, {"never written"})) << "It is new.";
}

TEST(RunChanges, ListsFailedAndUnmatchedVariants) {
  Result before = test::first_group_of("three-loops");
  Result now = before;
  now.variants[0].error = "expected a ;\nmore";
  now.variants[0].points.clear();
  before.variants[1].points[0].error = "It hung.";
  before.variants[1].points[0].timing.reset();
  now.variants[2].group = "elsewhere";
  const RunChanges all = changes_between(before, now);
  EXPECT_THAT(fates(all), ElementsAre(Fate::broke, Fate::mended, Fate::only_new, Fate::only_old));
  EXPECT_EQ(all.changes[0].remark, "expected a ;");
  EXPECT_EQ(std::ranges::count_if(
                all.changes, [&](const Change& each) { return judge_change(each, all, 0).gate == Gate::regression; }),
            2);
}

TEST(RunChanges, MatchesPointsByLaunch) {
  const Result before = one_variant_swept(3);
  Result now = one_variant_swept(4);
  now.axes[0].values.erase(now.axes[0].values.begin());
  now.variants[0].points.erase(now.variants[0].points.begin());
  const RunChanges all = changes_between(before, now);
  EXPECT_THAT(fates(all), ElementsAre(Fate::compared, Fate::compared, Fate::only_new, Fate::only_old));
  EXPECT_EQ(all.changes[3].point, "block = 32");
  const RunChanges one = changes_between(before, now, 0.02, 1);
  ASSERT_THAT(fates(one), ElementsAre(Fate::compared));
  EXPECT_EQ(one.changes[0].point, "block = 96");
  EXPECT_TRUE(says(one.notes.at(0), {"only the old run", "1"}));
}

TEST(RunChanges, SinglePointsMatchAndSayHowTheyDiffer) {
  const Result before = test::first_group_of("three-loops");
  Result now = before;
  now.variants[0].points[0].shape.block = {256, 1, 1};
  EXPECT_EQ(changes_between(before, now).changes[0].remark, "block 100 → 256");
}

TEST(RunChanges, AnotherGpuMayChangeTheGrid) {
  const Result before = one_variant_swept(2);
  Result now = before;
  now.device->name = "Another";
  now.device->sm_count = 80;
  now.options.cache = Cache::warm;
  now.method.timer = Timer::events;
  for (Point& point : now.variants[0].points) point.shape.grid = {80, 1, 1};
  const RunChanges all = changes_between(before, now);
  EXPECT_THAT(fates(all), ElementsAre(Fate::compared, Fate::compared));
  EXPECT_TRUE(says(joined(all.notes, " "), {"→ Another", "cold → warm", "activity → events"}));
  now.axes.clear();
  now.variants[0].points.erase(now.variants[0].points.begin());
  EXPECT_THAT(fates(changes_between(before, now)), ElementsAre(Fate::compared, Fate::only_old));
}

TEST(RunChanges, CompiledCodeHasNothingToCompare) {
  const Result before = test::first_group_of("three-loops");
  Result now = before;
  now.device.reset();
  for (Variant& variant : now.variants) variant.points.clear();
  EXPECT_FALSE(changes_between(before, now).have_common_ground());
  EXPECT_EQ(changes_between(before, now).changes.size(), 3);
}

}  // namespace
}  // namespace warpmeter::explain
