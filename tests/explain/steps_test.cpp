#include <nlohmann/json.hpp>

#include "explain/findings.hpp"
#include "explain/gate.hpp"
#include "formats/result_file.hpp"
#include "library/library.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "sheets/panels.hpp"
#include "support/altered_runs.hpp"
#include "support/errors.hpp"
#include "support/scripted_capture.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::explain {
namespace {

using test::says;

Result steps() {
  return test::captured_result("[[group]]\nname = ''\nkind = 'steps'\nreason = 'Each feeds the next.'\n");
}

std::string headline_of(const Result& result) {
  const Comparison comparison = compare(result, result.variants.front().group, 0);
  return headline(comparison, 0.02, findings_of(result, comparison));
}

TEST(Steps, AreAddedUpAndNotCompared) {
  const Result result = steps();
  std::vector<double> times;
  for (const Row& row : compare(result, "", 0).rows) times.push_back(row.figures.time_ns.value().value);
  const double total = times[0] + times[1] + times[2];
  EXPECT_EQ(headline_of(result),
            "3 steps take " + duration_text(total) + "; “torch” is " + percent_text(times[0] / total) + " of that");
  const std::string text = report::result_text(result, {}, false);
  EXPECT_TRUE(says(text, {"Each feeds the next.", "Share", "Limit"}));
  EXPECT_FALSE(contains(text, "Verdict") || contains(text, "Ratio"));

  const auto json = nlohmann::json::parse(report::result_json(result));
  EXPECT_EQ(json["groups"], nlohmann::json::parse(R"([{"name": "", "kind": "steps"}])"));
  for (const auto& variant : json["variants"]) {
    EXPECT_TRUE(variant["points"][0]["ratio"].is_null() && variant["points"][0]["verdict"].is_null());
    EXPECT_EQ(variant["points"][0]["output_check"], "unchecked");
  }
  const sheets::Panel timeline = sheets::panels_of(result, compare(result, "", 0), {})[0];
  EXPECT_DOUBLE_EQ(timeline.bars.at(2).value().start.value(), times[0] + times[1]);
}

TEST(Steps, GetNoBlameAndNoCauseOnAnyRecording) {
  std::size_t limits = 0;
  for (const auto& entry : std::filesystem::directory_iterator(WARPMETER_TEST_DATA "/recorded")) {
    if (!entry.path().filename().string().starts_with("case-")) continue;
    Result result = load_result(entry.path());
    for (const std::string& group : groups_of(result))
      result.experiment.parsed.groups.push_back({group, GroupKind::steps});
    for (const Comparison& comparison : compare_all(result)) {
      for (const Finding& finding : findings_of(result, comparison)) {
        EXPECT_EQ(finding.against, "") << entry.path();
        EXPECT_FALSE(is_among(name_of(finding.id), "work-removed unequal-work outputs-differ same-code"))
            << entry.path();
        limits += finding.kind == FindingKind::limit ? 1 : 0;
      }
    }
  }
  EXPECT_GT(limits, 0);
}

TEST(Steps, AreStillHeldAgainstAnEarlierRun) {
  const Result before = steps();
  Result now = before;
  test::scale_times(now.variants[1], 1.5);
  const RunChanges all = changes_between(before, now, 0.02);
  ASSERT_EQ(all.changes.size(), 3);
  for (const Change& change : all.changes)
    EXPECT_EQ(judge_change(change, all, 0.05).gate, change.key.name == "triton" ? Gate::regression : Gate::passes);
}

TEST(LoneKernel, ItsFaultIsNamedOnceAndQuotesTheScatteredInstruction) {
  Result result = library::open_result("transpose");
  result.variants.resize(1);
  std::vector<Finding> scattered = findings_of(result, compare(result, result.variants[0].group, 0));
  std::erase_if(scattered, [](const Finding& each) { return each.id != FindingId::uncoalesced; });
  ASSERT_EQ(scattered.size(), 1);
  EXPECT_TRUE(scattered[0].measured);
  EXPECT_EQ(result.variants[0].code->instructions.at(scattered[0].places.at(0).instructions.at(0)).opcode, "STG");
}

TEST(LoneKernel, ItsHeadlineHasTimePeakAndLimit) {
  Result result = test::first_group_of("three-loops");
  result.variants.resize(1);
  EXPECT_THAT(headline_of(result),
              testing::MatchesRegex("“1 in body” takes 8.12 ms, at .*% of the FP32 peak, limited by too few threads"));
}

TEST(GuessedLaunch, IsNamedInTheHeadlineAndSharesTheBlame) {
  Result result = test::first_group_of("three-loops");
  EXPECT_FALSE(contains(headline_of(result), "guess"));
  result.experiment.toml.text += "# guess: one thread an element\n";
  EXPECT_TRUE(says(headline_of(result), {"faster than “1 in body” (launch guessed), because"}));

  result.variants[1].points[0].outputs.at(0).facts.value().outside = "in";
  EXPECT_TRUE(says(headline_of(result), {"The guessed launch may not suit", "as guessed, it reads outside"}));
  EXPECT_TRUE(
      says(findings_of(result, compare(result, test::first_group, 0)).at(0).text, {"need not be the kernel's fault"}));

  OutputFacts& facts = result.variants[1].points[0].outputs.at(0).facts.value();
  facts.outside.clear();
  facts.variation = Variation::race;
  EXPECT_TRUE(says(headline_of(result), {"The guessed launch may not suit", "from launch to launch"}));
  EXPECT_FALSE(contains(headline_of(result), "races"));

  result.variants.resize(1);
  result.variants[0].points[0] = {.error = "It wrote outside its memory."};
  EXPECT_TRUE(
      says(report::result_text(result, {}, false), {"on the guessed launch", "need not be the kernel's fault"}));
}

}  // namespace
}  // namespace warpmeter::explain
