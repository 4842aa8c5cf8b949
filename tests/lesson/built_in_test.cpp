#include <gtest/gtest.h>

#include <algorithm>

#include "explain/findings.hpp"
#include "explain/output_wording.hpp"
#include "lesson/course.hpp"
#include "lesson/page.hpp"
#include "library/library.hpp"
#include "text/strings.hpp"

namespace warpmeter::lesson {
namespace {

std::vector<std::string> taught() {
  std::vector<std::string> names;
  for (const library::Entry& entry : library::entries()) {
    if (entry.bundle.parsed.library.section == "Questions" || entry.bundle.parsed.library.section == "Lessons")
      names.push_back(entry.name);
  }
  return names;
}

class BuiltInLesson : public testing::TestWithParam<std::string> {
 protected:
  std::size_t point_of(const Step& step) const { return point_with(result().axes, step.point); }
  Page page(const Step& step) const { return page_of(step, course.bundle.parsed, &result(), point_of(step)); }
  const Result& result() const { return *course.recording; }

  Course course = open_course(GetParam());
};

TEST_P(BuiltInLesson, IsBorneOutByItsRecording) {
  for (const Step& step : course.lesson.steps) {
    const Reading reading(&result(), point_of(step), choices_for(step, result()));
    EXPECT_FALSE(step.claims.empty()) << step.title;
    for (const Claim& claim : step.claims)
      EXPECT_EQ(reading.holds(claim), true) << claim.text << ", but it is " << reading.text(claim.formula);
  }
}

TEST_P(BuiltInLesson, AgreesWithTheFindings) {
  for (const Step& step : course.lesson.steps) {
    if (step.finding.empty()) continue;
    const explain::Comparison comparison =
        explain::compare(result(), step.group, point_of(step), choices_for(step, result()));
    std::vector<std::string> ids;
    for (const explain::Finding& finding : explain::findings_of(result(), comparison)) {
      if (ids.emplace_back(name_of(finding.id)) == step.finding && std::ranges::count(ids, step.finding) == 1) {
        EXPECT_EQ(page(step).finding, finding.text);
      }
    }
    EXPECT_NE(std::ranges::find(ids, step.finding), ids.end())
        << step.title << " expects " << step.finding << ", and gets " << joined(ids, ", ");
  }
}

TEST_P(BuiltInLesson, HasEveryFigureListingAndAnswer) {
  const Reading reading(&result(), 0);
  std::string words = text_of(reading.fill(course.lesson.intro)) + text_of(reading.fill(course.lesson.summary));
  for (const Step& step : course.lesson.steps) {
    const Page filled = page(step);
    words += text_of(filled.setup) + text_of(filled.question) + text_of(filled.why);
    EXPECT_TRUE(std::ranges::any_of(filled.options, &Option::right)) << step.title;
    EXPECT_FALSE(step.code.empty()) << step.title;
    for (const Listing& listing : filled.listings)
      EXPECT_FALSE(listing.lines.front().starts_with("//")) << listing.title;
  }
  EXPECT_FALSE(contains(words, "unavailable")) << words;
}

/// Tensor cores add in another order, and a long sum can end near zero, so the bound is absolute.
bool differs_only_by_tensor_rounding(const explain::Row& row, const explain::OutputCheck& check) {
  return row.variant->kernel.starts_with("tensor_cores") && row.output.status == explain::OutputStatus::agrees &&
         check.difference && check.difference->max_absolute < 0.001;
}

// Variants may round in their own ways only where a reference says how well.
TEST_P(BuiltInLesson, HasVariantsThatCheckEachOther) {
  if (course.bundle.parsed.library.section != "Lessons") return;
  std::set<std::string> checked;
  for (const explain::Comparison& comparison : explain::compare_all(result())) {
    for (const explain::Row& row : comparison.rows) {
      if (row.output.yardstick) continue;
      if (row.verdict != stats::Verdict::baseline && !row.outputs.empty()) checked.insert(comparison.group);
      for (const explain::OutputCheck& check : row.outputs) {
        if (check.agreement == explain::Agreement::identical) continue;
        if (differs_only_by_tensor_rounding(row, check)) continue;
        ASSERT_TRUE(comparison.reference && check.difference) << row.variant->name << ": " << describe(check);
        EXPECT_LT(check.difference->max_relative, 0.01) << row.variant->name;
      }
    }
  }
  EXPECT_EQ(checked.size(), groups_of(result()).size());
}

INSTANTIATE_TEST_SUITE_P(All, BuiltInLesson, testing::ValuesIn(taught()),
                         [](const auto& each) { return replaced(each.param, "-", "_"); });

TEST(GemmLesson, ItsChoicesShowTheirOwnTemplateArguments) {
  const Course course = open_course("gemm-ladder");
  const Page page = page_of(course.lesson.steps.back(), course.bundle.parsed, &*course.recording, 0);
  EXPECT_EQ(page.options.at(0).detail, "tensor_cores<32, 32, 16, 16, 16>");
  EXPECT_EQ(page.options.at(1).detail, "tensor_cores<128, 128, 32, 64, 32>");
}

}  // namespace
}  // namespace warpmeter::lesson
