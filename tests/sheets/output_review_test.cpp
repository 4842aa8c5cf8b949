#include "sheets/output_review.hpp"
#include "explain/findings.hpp"
#include "explain/output_wording.hpp"
#include "formats/result_file.hpp"
#include "support/altered_runs.hpp"
#include "support/errors.hpp"

namespace warpmeter::sheets {
namespace {

using test::says;

OutputReview review_of(const Result& result, const std::string& against = {}, std::size_t point = 0) {
  return review_outputs(&result, explain::compare(result, test::first_group, point), against);
}

std::string marks(std::string_view number, std::string_view other) {
  std::string text;
  for (const bool mark : differing_digits(number, other)) text += mark ? '^' : '.';
  return text;
}

TEST(OutputReview, PrefersTheChosenVariantThenTheReferenceThenTheBaseline) {
  Result result = test::first_group_of("division-order");
  EXPECT_EQ(review_of(result, "divide last").standard->name, "divide last");
  EXPECT_EQ(review_of(result, "gone").standard->name, "104-bit reference");
  result.variants.back().error = "no such kernel";
  const OutputReview review = review_of(result, "104-bit reference");
  EXPECT_EQ(review.standard->name, "divide in the loop");
  EXPECT_TRUE(says(review.lines.back().remark, {"failed", "no such kernel"}));
}

TEST(OutputReview, OutputsThatVaryAreNoDifference) {
  Result result = test::first_group_of("division-order");
  ASSERT_TRUE(review_of(result).lines[0].difference);
  result.variants[0].points[0].outputs[0].varies = true;
  const OutputReview review = review_of(result);
  EXPECT_FALSE(review.lines[0].difference);
  EXPECT_TRUE(says(review.lines[0].remark, {"from launch to launch of “divide in the loop”"}));
  EXPECT_EQ(review.line_for("", ""), 1);
  EXPECT_EQ(review.line_for("divide in the loop", "gone"), 0);
}

TEST(OutputReview, SaysWhyThereIsNothingToShow) {
  EXPECT_TRUE(says(review_outputs(nullptr, {}).unavailable, {"Nothing has run"}));
  EXPECT_TRUE(says(review_of(test::first_group_of("slow-float")).unavailable, {"No variant changed a buffer"}));
  Result result = test::swept_over_blocks(test::first_group_of("division-order"), 9);
  result.differences.clear();
  EXPECT_TRUE(says(review_of(result, {}, 3).lines[0].remark, {"more than 8", "Run this point alone"}));
  result.device.reset();
  EXPECT_TRUE(says(review_of(result).unavailable, {"compiled and not run", "Run it"}));
}

class WrongOutputs : public testing::Test {
 protected:
  [[nodiscard]] OutputLine line(const std::string& group, const std::string& against = {}) const {
    return review_outputs(&result_, explain::compare(result_, group, 0), against).lines.back();
  }

  static std::vector<std::string> kinds(const OutputLine& line) {
    std::vector<std::string> texts(line.kinds.size());
    std::ranges::transform(line.kinds, texts.begin(),
                           [](const DistanceBar& bar) { return bar.label + " " + std::to_string(bar.count); });
    return texts;
  }

  Result result_ = load_result(WARPMETER_TEST_DATA "/recorded/outputs-wrong.json");
};

TEST_F(WrongOutputs, AnUnwrittenElementHasNoValueAndNoDistance) {
  EXPECT_THAT(kinds(line("skip")), testing::ElementsAre("the others 8388608", "never written 8388608"));
  const ElementLine element = line("skip").elements.at(1);
  EXPECT_EQ(element.index, 8388609);
  EXPECT_EQ(element.standard, "0.0122293821");
  EXPECT_EQ(element.own, std::nullopt);
  EXPECT_EQ(element.distance, "");
  EXPECT_EQ(line("skip", "half_").elements.at(1).standard, std::nullopt);
  EXPECT_TRUE(says(explain::findings_of(result_, explain::compare(result_, "skip", 0)).at(0).text,
                   {"out[8388608] is not written, against 1.481389"}));
}

TEST_F(WrongOutputs, AGrossErrorIsNotToldInUlp) {
  EXPECT_THAT(kinds(line("sum")), testing::ElementsAre("equal 0", "within tolerance 0", "beyond tolerance 1"));
  EXPECT_EQ(line("sum").elements.at(0).distance, "50% off");
  EXPECT_EQ(line("race").elements.at(0).distance, "65,508 apart");
}

TEST(ElementDistance, IsInUlpOnlyAtTheSizeOfRounding) {
  using explain::distance_text;
  EXPECT_EQ(distance_text({0, "1.00000000", "1.00000036", 3}, true), "3 ULP");
  EXPECT_EQ(distance_text({0, "1.000", "2.000", 1024}, true), "100% off") << "Two halves.";
  EXPECT_EQ(distance_text({0, "0.00000000", "1.48138881", 1069391398}, true), "1.48 off");
  EXPECT_EQ(distance_text({0, "1.00000000", "inf", 1073741824}, true), "infinite");
}

TEST(DistanceBars, EndOpenWhereRealsNearZeroLieFarApart) {
  const auto bars = distance_bars({.compared = 32, .ulp_histogram = std::vector<std::uint64_t>(32, 1)}, 8, true);
  EXPECT_LE(bars.size(), 8);
  EXPECT_EQ(bars.back().exact_label, "131,072 or more");
  EXPECT_EQ(bars.back().count, 14);
}

TEST(DistanceBars, MergingLosesNoElement) {
  const OutputDifference difference{
      .compared = 70, .differing = 69, .nan_mismatches = 5, .ulp_histogram = std::vector<std::uint64_t>(65, 1)};
  for (std::size_t most = 3; most < 70; ++most) {
    const auto bars = distance_bars(difference, most);
    std::uint64_t total = 0;
    for (const DistanceBar& bar : bars) total += bar.count;
    EXPECT_LE(bars.size(), most);
    EXPECT_EQ(total, 70);
    EXPECT_TRUE(bars[bars.size() - 2].exact_label.ends_with("18,446,744,073,709,551,615"));
  }
}

TEST(DistanceBars, AreNamedByTheirRanges) {
  const auto bars = distance_bars({.compared = 10, .differing = 6, .ulp_histogram = {4, 3, 2, 1}}, 8);
  ASSERT_EQ(bars.size(), 4);
  EXPECT_EQ(bars[1].label, "1");
  EXPECT_EQ(bars[3].label, "4 to 7");
  EXPECT_DOUBLE_EQ(bars[2].share, 0.2);
  EXPECT_EQ(distance_bars({.compared = 1, .nan_mismatches = 1, .ulp_histogram = {0}}, 8).back().label, "NaN");
}

TEST(DifferingDigits, RunFromTheFirstDifferenceToTheExponent) {
  EXPECT_EQ(marks("1.2345", "1.2355"), "....^^");
  EXPECT_EQ(marks("1.25e-07", "1.24e-07"), "...^....");
  EXPECT_EQ(marks("1.25e-07", "1.25e-08"), "^^^^^^^^");
  EXPECT_EQ(marks("12", "123"), "^^");
  EXPECT_EQ(marks("nan", "1.00"), "^^^");
}

}  // namespace
}  // namespace warpmeter::sheets
