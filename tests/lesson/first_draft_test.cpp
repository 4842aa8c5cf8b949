#include "lesson/first_draft.hpp"

#include <gmock/gmock.h>

#include "formats/result_file.hpp"
#include "lesson/page.hpp"
#include "library/library.hpp"
#include "support/errors.hpp"
#include "support/scripted_capture.hpp"

namespace warpmeter::lesson {
namespace {

using test::says;
using testing::ElementsAre;
using testing::HasSubstr;

StepText draft_of(const Result& result, const std::string& group) {
  return first_draft(result, explain::compare(result, group, 0), {}, paragraphs_of(result.experiment));
}

TEST(FirstDraft, OfEveryRecordedGroupCanBePresented) {
  for (const library::Entry& entry : library::entries()) {
    if (is_table(entry.bundle)) continue;
    const Result result = library::recording(entry.name).value();
    for (const std::string& group : groups_of(result)) {
      SCOPED_TRACE(entry.name + ", " + group);
      const StepText text = first_draft(result, explain::compare(result, group, 0), {}, paragraphs_of(entry.bundle));
      const Step step = parse_lesson(with_step({}, text, entry.bundle), entry.bundle).steps.at(0);
      const Page page = page_of(step, entry.bundle.parsed, &result, 0);
      EXPECT_FALSE(says(text_of(page.why), {"unavailable"}));
      EXPECT_FALSE(page.answer.empty() || step.code.empty());
    }
  }
}

TEST(FirstDraft, SaysSoWhereTheFasterVariantIsNoRival) {
  const Result result = library::recording("transpose").value();
  const explain::Choices only_the_copy{.hidden = {{"", "tile 32 wide"}, {"", "tile 33 wide"}}};
  const StepText text = first_draft(result, explain::compare(result, "", 0, only_the_copy), {}, {});
  EXPECT_TRUE(says(text.why, {"plain copy", "do not compute the same"}));
}

TEST(FirstDraft, NamesAVariantWhateverItIsCalled) {
  const std::string name = "a[i] @ {`";
  Result result = library::recording("transpose").value();
  result.variants.at(0).name = result.experiment.parsed.variants.at(0).name = name;
  const StepText text = first_draft(result, explain::compare(result, "", 0), {}, {});
  const Template why = parse_template(text.why, {&result.experiment.parsed});
  const std::string words = text_of(Reading(&result, 0).fill(why));
  EXPECT_TRUE(says(words, {name, "× as fast"}));
}

TEST(FirstDraft, ExplainsTheAnswerToItsQuestion) {
  const Result result = library::open_result("division-order");
  const explain::Comparison comparison = explain::compare(result, groups_of(result).front(), 0);
  const explain::Row& fastest = *std::ranges::min_element(
      comparison.rows, {}, [](const explain::Row& row) { return row.figures.time_ns.value().value; });
  const StepText step = draft_of(result, comparison.group);
  EXPECT_EQ(step.question, "Which is fastest?");
  EXPECT_THAT(step.why, HasSubstr("{time[" + fastest.variant->name + "]}"));
}

TEST(FirstDraft, OffersNoYardstickAsAnAnswer) {
  EXPECT_THAT(draft_of(library::open_result("transpose"), "").variants,
              ElementsAre("direct", "tile 33 wide", "tile 32 wide"));
}

TEST(FirstDraft, SaysThatARivalIsWrongEvenIfItIsTheSlower) {
  EXPECT_THAT(draft_of(load_result(WARPMETER_TEST_DATA "/recorded/outputs-wrong.json"), "race").why,
              HasSubstr("do not compute the same"));
}

TEST(FirstDraft, GivesStepsNoRatio) {
  const StepText step = draft_of(test::captured_result("[[group]]\nname = ''\nkind = 'steps'\n"), "");
  EXPECT_THAT(step.question, HasSubstr("takes longer"));
  EXPECT_THAT(step.why, testing::Not(HasSubstr(" / ")));
}

}  // namespace
}  // namespace warpmeter::lesson
