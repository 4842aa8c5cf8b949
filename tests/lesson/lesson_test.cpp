#include <gtest/gtest.h>

#include <algorithm>

#include "formats/figure_style.hpp"
#include "lesson/course.hpp"
#include "lesson/page.hpp"
#include "lesson/quantities.hpp"
#include "library/library.hpp"
#include "os/files.hpp"
#include "support/errors.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::lesson {
namespace {

using test::error_of;
using test::says;

/// Its first three lines are valid, so `rest` begins at line 4.
Step step_with(const std::string& rest, const char* experiment = "latency-hiding") {
  const TextFile file{"my.lesson.toml", "[[step]]\ntitle = 'T'\nquestion = 'Q'\n" + rest};
  return parse_lesson(file, library::find(experiment)->bundle).steps.at(0);
}

std::string complaint(const std::string& rest) {
  return error_of([&] { step_with(rest); });
}

const Result& chains() {
  static const Result result = library::recording("latency-hiding").value();
  return result;
}

double time_of(const std::string& group, std::size_t point, std::size_t row) {
  return explain::compare(chains(), group, point).rows.at(row).figures.time_ns->value;
}

std::string filled(const std::string& why, const Result* result = &chains(), std::size_t point = 0) {
  return text_of(Reading(result, point).fill(step_with("why = '" + why + "'").why));
}

Page page_with(const std::string& rest, std::size_t point, const Result* result = &chains()) {
  return page_of(step_with("why = 'W'\n" + rest), library::find("latency-hiding")->bundle.parsed, result, point);
}

TEST(LessonFile, ChoosesLinesByTheirWords) {
  const Step step =
      step_with("why = 'W'\ncode = 'void add(int'\nmark = 'for (int done'\nhide = '// Fair'", "three-loops");
  EXPECT_EQ(step.group, "as asked");
  ASSERT_EQ(step.code.size(), 9);
  EXPECT_EQ(step.code.front().number, 20);
  EXPECT_EQ(std::ranges::count(step.code, true, &ShownLine::marked), 1);
  EXPECT_EQ(std::ranges::find(step.code, true, &ShownLine::marked)->number, 24);
}

TEST(LessonFile, GivesTheLineOfABadPlaceholderInALongText) {
  const auto fault = [](const std::string& words) {
    return complaint("why = '''\nFine.\nIt takes " + words + "\n'''");
  };
  EXPECT_TRUE(says(fault("{tiem[1 chain]}"), {"my.lesson.toml:6:", "“tiem”", "Did you mean “time”"}));
  EXPECT_TRUE(says(fault("{time[1 chan]}"), {":6:", "no variant “1 chan”", "Did you mean “1 chain”"}));
  EXPECT_TRUE(says(fault("{time}"), {":6:", "Write time[NAME]"}));
  EXPECT_TRUE(says(fault("{sm_count[1 chain]}"), {":6:", "Leave out the brackets"}));
  EXPECT_TRUE(says(fault("{time[1 chain}"), {":6:", "Add the ]"}));
  EXPECT_TRUE(says(fault("{time[1 chain]"), {":6:", "Add the }"}));
  EXPECT_TRUE(says(fault("`x"), {":6:", "End the code"}));
  EXPECT_TRUE(says(fault("{}"), {":6:", "no figure"}));
  EXPECT_TRUE(says(fault("{time[1 chain] * 2}"), {":6:", "“* 2” is too much"}));
  EXPECT_TRUE(says(fault("{time[1 chain @ 256]}"), {":6:", "NAME=VALUE"}));
  EXPECT_TRUE(says(fault("{time[1 chain @ threads=100]}"), {":6:", "128, 256, 512, 1024"}));
  EXPECT_TRUE(says(fault("{time[1 load @ group=memry]}"), {":6:", "Did you mean “memory”"}));
}

TEST(LessonFile, NamesTheCauseAndTheRemedyOfOtherMistakes) {
  const auto fault = [](const std::string& line) { return complaint("why = 'W'\n" + line); };
  EXPECT_TRUE(says(complaint(""), {":1:", "no why"}));
  EXPECT_TRUE(says(fault("varaints = []"), {":5:", "Did you mean “variants”"}));
  EXPECT_TRUE(says(fault("variants = ['1 load']"), {":5:", "“arithmetic” has no variant"}));
  EXPECT_TRUE(says(fault("variants = [1]"), {":5:", "text in quotes"}));
  EXPECT_TRUE(says(fault("group = 'maths'"), {":5:", "arithmetic, memory"}));
  EXPECT_TRUE(says(fault("point = { warps = 4 }"), {":5:", "no parameter “warps”"}));
  EXPECT_TRUE(says(fault("code = 'void absent('"), {":5:", "Copy a few words"}));
  EXPECT_TRUE(says(fault("code = 'void copy('\nmark = 'Chains'"), {":6:", "no line that this step shows"}));
  EXPECT_TRUE(says(fault("listings = 'sass[1 chain]'"), {":5:", "Add code and mark"}));
  EXPECT_TRUE(says(fault("listings = 'cubin'"), {":5:", "sass[VARIANT]"}));
  EXPECT_TRUE(says(fault("choices = ['a', 'b']\nanswer = 'c'"), {":6:", "one of the choices"}));
  EXPECT_TRUE(says(fault("finding = 'spill'"), {":5:", "Did you mean “spills”"}));
  EXPECT_TRUE(says(fault("chart = 'swep'"), {":5:", "Did you mean “sweep”"}));
  EXPECT_TRUE(says(fault("trip = 2"), {":5:", "belongs to a picture"}));
  EXPECT_TRUE(says(fault("picture = 'banks'\nwarp = 0"), {":6:", "whole number from 1"}));
  EXPECT_TRUE(says(fault("picture = 'banks'\naccesses = [1, 2, 3]"), {":6:", "each side"}));
  EXPECT_TRUE(says(fault("claims = 'time[1 chain] > 2'"), {":5:", ">= or <="}));
  EXPECT_TRUE(says(error_of([] { step_with("why = 'W'\nchart = 'sweep'", "three-loops"); }), {"sweeps nothing"}));
  EXPECT_TRUE(
      says(error_of([] { parse_lesson({"x", "title = 'T'"}, library::find("reduction")->bundle); }), {"[[step]]"}));
}

TEST(LessonText, TakesItsFiguresFromTheResult) {
  EXPECT_EQ(filled("In {time[2 chains]}."), "In " + duration_text(time_of("arithmetic", 0, 1)) + ".");
  EXPECT_EQ(filled("{time[2 chains]}", &chains(), 3), duration_text(time_of("arithmetic", 3, 1)));
  EXPECT_EQ(filled("{time[8 loads @ group=memory, threads=512]}"), duration_text(time_of("memory", 2, 1)));
  EXPECT_EQ(filled("{ time[1 chain]/time[4 chains] }"),
            three_digits(time_of("arithmetic", 0, 0) / time_of("arithmetic", 0, 2)) + "×");
  EXPECT_EQ(filled("{block_size[1 chain]} {lanes[1 chain]} {ulp[2 chains]}"), "128 32 0");
  EXPECT_EQ(filled("{sm_count}"), std::to_string(chains().device->sm_count));
  EXPECT_EQ(filled("`if (x) { y; }` <b>"), "if (x) { y; } <b>");
}

TEST(LessonText, SaysWhenAFigureIsUnavailable) {
  Result bare = chains();
  for (Variant& variant : bare.variants) {
    for (Point& point : variant.points) {
      point.counters.clear();
      point.executed.reset();
    }
  }
  EXPECT_EQ(filled("{instructions[1 chain] / instructions[2 chains]}", &bare), "(unavailable)");
  EXPECT_EQ(filled("{time[1 chain]}", &bare), filled("{time[1 chain]}"));

  Result unrun = chains();
  unrun.device.reset();
  for (Variant& variant : unrun.variants) variant = {.name = variant.name, .group = variant.group};
  for (const std::string& name : quantity_names()) {
    const std::string placeholder = "{" + name + (find_quantity(name)->of_gpu ? "}" : "[1 chain]}");
    EXPECT_EQ(filled(placeholder, &unrun), "(unavailable)") << name;
    EXPECT_EQ(filled(placeholder, nullptr), "(unavailable)") << name;
  }
}

TEST(LessonText, NeverTakesAnotherPointForTheOneItNames) {
  Result single = chains();
  single.axes.clear();
  EXPECT_EQ(filled("{time[1 chain @ threads=128]}", &single), filled("{time[1 chain]}"));
  EXPECT_EQ(filled("{time[1 chain @ threads=512]}", &single), "(unavailable)");
}

TEST(LessonPage, WorksOutTheAnswerAndDoubtsATextThatNoLongerFits) {
  const std::string claim = "claims = 'time[1 chain] / time[4 chains] >= 2'";
  const Page few_warps = page_with(claim, 0);
  EXPECT_EQ(few_warps.answer, "“4 chains”");
  EXPECT_TRUE(few_warps.options.at(2).right);
  EXPECT_TRUE(few_warps.doubts.empty());

  const Page many_warps = page_with(claim, 3);
  EXPECT_EQ(many_warps.answer, "About the same");
  EXPECT_EQ(std::ranges::count(many_warps.options, true, &Option::right), 1);
  EXPECT_TRUE(says(many_warps.doubts.at(0), {"expects time[1 chain] / time[4 chains] >= 2", "×"}));

  const Page unmeasured = page_with(claim + "\nvariants = ['4 chains', '1 chain']", 0, nullptr);
  EXPECT_EQ(unmeasured.options.size(), 3);
  EXPECT_EQ(unmeasured.answer, "");
  EXPECT_TRUE(unmeasured.doubts.empty());
}

TEST(LessonPage, ListsWhatTheMarkedLinesBecame) {
  const Page page =
      page_with("code = 'void chains('\nmark = '* a + 1'\nlistings = ['sass[1 chain] FFMA', 'ptx[1 chain] fma']", 0);
  EXPECT_TRUE(says(joined(page.listings.at(0).lines, "\n"), {"FFMA R", "// and 127 more FFMA"}));
  EXPECT_TRUE(says(joined(page.listings.at(1).lines, "\n"), {"fma.rn.f32", "// and 127 more fma"}));
}

TEST(Course, FindsATeachersLessonAndRecordingBesideTheExperiment) {
  const os::ScratchFolder folder;
  const Bundle& bundle = library::find("latency-hiding")->bundle;
  const std::string toml = folder.put("mine.toml", bundle.toml.text);
  folder.put("chains.cu", bundle.sources.at(0).text);
  EXPECT_FALSE(has_lesson(toml));
  EXPECT_TRUE(says(error_of([&] { open_course(toml); }), {"Write one in", "mine.lesson.toml"}));

  const std::string lesson = folder.put("mine.lesson.toml", "[[step]]\ntitle = 'T'\nquestion = 'Q'\nwhy = 'W'");
  EXPECT_EQ(open_course(toml).recording, nullptr);
  folder.put("mine.json", os::read_file(WARPMETER_TEST_DATA "/../../resources/recordings/latency-hiding.json"));
  Course course = open_course(lesson);
  EXPECT_EQ(course.lesson.title, course.bundle.parsed.title);
  EXPECT_FALSE(outdated(*course.recording, course.bundle));
  course.bundle.toml = with_figure_style(course.bundle.toml, {.title = "Styled", .grey = true});
  EXPECT_FALSE(outdated(*course.recording, course.bundle));
  EXPECT_EQ(figure_style_of(current_recording(toml, course.bundle).value().experiment).title, "Styled");
  course.bundle.sources.at(0).text += "// changed";
  EXPECT_TRUE(outdated(*course.recording, course.bundle));
  EXPECT_FALSE(current_recording(toml, course.bundle));
}

}  // namespace
}  // namespace warpmeter::lesson
