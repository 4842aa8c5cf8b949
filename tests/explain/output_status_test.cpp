#include "explain/output_status.hpp"
#include "explain/findings.hpp"
#include "explain/wording.hpp"
#include "sheets/sweep.hpp"
#include "support/altered_runs.hpp"
#include "support/errors.hpp"

namespace warpmeter::explain {
namespace {

using test::says;
using testing::ElementsAre;

/// The times of three loops, the last the quickest, with the check's facts written here.
class Blame : public testing::Test {
 protected:
  static constexpr std::uint64_t count = 1024;

  void SetUp() override {
    result_.differences.clear();
    for (std::size_t i = 0; i < 3; ++i) {
      Variant& variant = result_.variants[i];
      variant.name = variant.kernel = std::string(1, static_cast<char>('a' + i));
      variant.check = {};
      variant.points[0].check = CheckFacts{.inputs = {"data"}};
      variant.points[0].outputs = {
          {.name = "out",
           .type = "float",
           .count = count,
           .digest = "right",
           .written = true,
           .nans = 0,
           .facts = OutputFacts{
               .unwritten = 0, .changed = count, .extent = count, .total = 512, .magnitude = 512, .values = "right"}}};
    }
  }

  Output& output(std::size_t variant) { return result_.variants[variant].points[0].outputs[0]; }

  /// Gives a variant other contents, with that many numbers beyond the tolerance.
  OutputFacts& depart(std::size_t variant, std::uint64_t beyond) {
    output(variant).digest = output(variant).facts->values = "other";
    result_.differences.push_back({.first_digest = "right",
                                   .second_digest = "other",
                                   .compared = count,
                                   .differing = count,
                                   .examples = {{960, "4.00000000", "2.00000000"}},
                                   .max_absolute = 2,
                                   .beyond = beyond,
                                   .tolerance = {0, 1e-4}});
    return *output(variant).facts;
  }

  void keep_two() { result_.variants.erase(result_.variants.begin() + 1); }

  [[nodiscard]] Comparison judged(const Choices& choices = {}) const {
    return explain::compare(result_, test::first_group, 0, choices);
  }
  [[nodiscard]] std::string title() const { return headline(judged(), 0.02); }

  [[nodiscard]] std::vector<std::string> statuses() const {
    std::vector<std::string> all;
    for (const Row& row : judged().rows) all.push_back(status_text(row));
    return all;
  }

  Result result_ = test::first_group_of("three-loops");
};

TEST_F(Blame, ARivalThatAlwaysLacksWhatALaunchLostIsWrongToo) {
  keep_two();
  CheckFacts& check = *result_.variants[0].points[0].check;
  check.own_launch = "grid 4 × block 256";
  check.own_launch_outputs = {output(0)};
  OutputFacts& facts = depart(0, 512);
  facts.unwritten = facts.first_unwritten = facts.changed = facts.extent = 512;
  output(1) = output(0);
  EXPECT_THAT(statuses(), ElementsAre("differs", "differs"));
  EXPECT_TRUE(says(explain::findings_of(result_, judged()).at(1).text, {"“c”", "as incomplete as that of “a”"}));
}

TEST_F(Blame, ALaunchThatBringsAnOutputIntoLineWithASteadyRivalsIsNoFault) {
  keep_two();
  depart(1, 512);
  CheckFacts& check = *result_.variants[1].points[0].check;
  check.own_launch = "grid 4 × block 256";
  check.own_launch_outputs = {std::exchange(output(1), output(0))};
  EXPECT_THAT(statuses(), ElementsAre("agrees", "agrees"));
  result_.variants[0].points[0].check = check;
  EXPECT_THAT(statuses(), ElementsAre("differs", "differs")) << "Both went wrong alike.";
}

TEST_F(Blame, UnwrittenElementsBlameEvenTheBaselineWhichThenGivesWay) {
  keep_two();
  OutputFacts& facts = depart(0, 64);
  facts.unwritten = 64;
  facts.first_unwritten = facts.changed = facts.extent = 960;
  EXPECT_EQ(title(), "“a” is not comparable: 64 of 1,024 elements were never written, from index 960");
  EXPECT_EQ(judged().baseline, 1);
  EXPECT_EQ(judged({.baselines = {{test::first_group, "a"}}}).rows[1].verdict, std::nullopt);
}

TEST_F(Blame, OneAgainstSeveralIsWrongEvenWhenTheyAreHidden) {
  depart(2, 4);
  EXPECT_THAT(statuses(), ElementsAre("agrees", "agrees", "differs"));
  const Row quickest = judged({.hidden = {{test::first_group, "a"}, {test::first_group, "b"}}}).rows.at(0);
  EXPECT_TRUE(quickest.output.is_wrong() && !quickest.output.disputed);
  EXPECT_EQ(judged().rows[2].verdict, std::nullopt);
  EXPECT_TRUE(says(findings_of(result_, judged()).at(0).text, {"out[960] is 2, against 4 in “a”"}));
}

TEST_F(Blame, AReferenceOutranksAMajority) {
  depart(2, 4);
  result_.variants[2].reference = true;
  EXPECT_THAT(statuses(), ElementsAre("differs", "differs", "unchecked"));
}

TEST_F(Blame, WithoutEvidenceTheyDisagreeAndNeitherWins) {
  keep_two();
  depart(1, 4);
  EXPECT_TRUE(says(title(), {"“c” (", "is not comparable with “a” (", "their outputs disagree"}));
  EXPECT_FALSE(judged().rows[0].output.may_win() || judged().rows[1].output.may_win());
}

TEST_F(Blame, RoundingIsARemarkAfterTheCause) {
  depart(2, 0);
  EXPECT_THAT(statuses(), ElementsAre("agrees", "agrees", "agrees"));
  const std::vector<Finding> found = findings_of(result_, judged());
  EXPECT_EQ(std::pair(found.back().id, found.back().kind), std::pair(FindingId::outputs_differ, FindingKind::remark));
  EXPECT_EQ(std::ranges::count(found, FindingId::unequal_work, &Finding::id), 0);
}

TEST_F(Blame, AnotherLayoutNeedsEvidence) {
  OutputFacts& facts = depart(2, count);
  EXPECT_EQ(statuses()[2], "differs");
  facts.partial = true;
  facts.unwritten = count - 64;
  facts.changed = facts.extent = 64;
  EXPECT_EQ(statuses()[2], "unchecked");
  EXPECT_TRUE(says(title(), {"faster", "outputs unchecked: the same total"}));
  facts.total = 256;
  EXPECT_EQ(statuses()[2], "differs");
  facts.values = "right";
  EXPECT_TRUE(says(title(), {"the same values in another order"}));
}

TEST_F(Blame, ACopyIsAYardstickUnlessItsRivalIsACopyGoneWrong) {
  keep_two();
  depart(1, count).copy_of = "in";
  EXPECT_EQ(verdict_text(judged().rows[1]), "yardstick");
  EXPECT_TRUE(says(title(), {"“a” takes"}));
  result_.differences[0].beyond = 3;
  EXPECT_TRUE(says(title(), {"disagree"}));
}

TEST_F(Blame, FaultsOfItsOwnNeedNoRivalAndOutlastAnExpectedDifference) {
  for (Variant& variant : result_.variants) variant.check.expect = Expect::different;
  output(1).facts->outside = "in";
  output(2).facts->variation = Variation::race;
  EXPECT_THAT(statuses(), ElementsAre("unchecked", "differs", "differs"));
  const std::vector<Finding> found = findings_of(result_, judged());
  EXPECT_EQ(std::pair(found.at(0).id, found.at(1).id), std::pair(FindingId::out_of_bounds, FindingId::race));
  output(2).facts->variation = Variation::order;
  EXPECT_EQ(statuses()[2], "unchecked");
}

TEST_F(Blame, AWrongPointIsNeverASweepsBest) {
  result_ = test::swept_over_blocks(result_, 2);
  output(2).facts->variation = Variation::race;
  for (double& sample : result_.variants[2].points[0].timing->samples_ns) sample /= 2;
  const std::vector<Comparison> points = sheets::compare_points(result_, test::first_group);
  EXPECT_EQ(sheets::best_point(points, 2), 1);
  EXPECT_TRUE(says(sweep_headline(result_, points), {"do not differ", "block = 64"}));
}

TEST_F(Blame, AResultFromBeforeTheCheckNeverAgrees) {
  for (std::size_t i = 0; i < 3; ++i) {
    output(i).facts.reset();
    result_.variants[i].points[0].check.reset();
  }
  EXPECT_THAT(statuses(), ElementsAre("unchecked", "unchecked", "unchecked"));
}

}  // namespace
}  // namespace warpmeter::explain
