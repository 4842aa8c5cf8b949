#include "workflow/regrouping.hpp"

#include "explain/comparison.hpp"
#include "formats/result_check.hpp"
#include "os/errors.hpp"
#include "support/errors.hpp"
#include "support/scripted_capture.hpp"

namespace warpmeter::workflow {
namespace {

using testing::ElementsAre;

std::vector<std::string> names_in(const Result& result, const std::string& group) {
  std::vector<std::string> names;
  for (const explain::Row& row : explain::compare(result, group, 0).rows) {
    EXPECT_EQ(row.variant->ordinal, names.size());
    names.push_back(row.variant->name);
  }
  return names;
}

TEST(Regrouping, FiguresAndLaunchesFollowTheirVariant) {
  const Result before = test::captured_result("[[group]]\nname = ''\nreason = 'They write one buffer.'\n");
  Result result = regrouped(before, Relabel{{"", "torch"}, {"", "eager"}});
  result = regrouped(result, MakeBaseline{{"", "compiled"}});
  EXPECT_THAT(names_in(result, ""), ElementsAre("compiled", "eager", "triton"));
  EXPECT_EQ(result.experiment.parsed.groups.at(0).reason, "They write one buffer.");

  result = regrouped(result, Relabel{{"", "eager"}, {"apart", "eager"}});
  check_result(result);
  EXPECT_THAT(names_in(result, ""), ElementsAre("compiled", "triton"));
  EXPECT_THAT(names_in(result, "apart"), ElementsAre("eager"));
  EXPECT_EQ(result.variants.back().points[0].timing->samples_ns, before.variants[0].points[0].timing->samples_ns);
  EXPECT_THAT(result.experiment.parsed.variants.back().replay, ElementsAre(1));
  EXPECT_EQ(result.experiment.parsed.variants.back().kernel, "torch");
  EXPECT_EQ(result.experiment.parsed.groups.at(0).reason, "");
}

TEST(Regrouping, AGroupBecomesStepsAndRivalsAgain) {
  Result result = regrouped(test::captured_result(), SetKind{"", GroupKind::steps});
  EXPECT_FALSE(explain::compare(result, "", 0).rows.at(1).ratio);
  result = regrouped(result, SetKind{"", GroupKind::rivals});
  EXPECT_EQ(result.experiment.parsed.groups.size(), 1);
  EXPECT_EQ(explain::compare(result, "", 0).rows.at(1).verdict, stats::Verdict::faster);
}

TEST(Regrouping, ANameThatIsTakenOrGoneIsRefused) {
  EXPECT_THROW(regrouped(test::captured_result(), Relabel{{"", "torch"}, {"", "triton"}}), InputError);
  EXPECT_THROW(regrouped(test::captured_result(), MakeBaseline{{"", "nobody"}}), InputError);
}

TEST(CapturedExperiment, NewVariantsReplayWhatTheirOriginDoes) {
  ExperimentEdit edit(test::captured_result().experiment.toml);
  edit.duplicate_variant(2);
  edit.add_variants(std::vector<VariantSpec>{{.name = "mine", .kernel = "mine"}});
  edit.add_trial({.name = "triton, warm", .cache = Cache::warm, .trial = Trial{"bandwidth-bound", "triton"}});
  std::vector<std::uint32_t> launches;
  for (const VariantSpec& variant : edit.experiment().variants) launches.push_back(variant.replay.at(0));
  EXPECT_THAT(launches, ElementsAre(1, 2, 3, 3, 1, 2));
}

}  // namespace
}  // namespace warpmeter::workflow
