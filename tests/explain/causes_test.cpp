// Findings and waterfalls from runs with cuts.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "explain/findings.hpp"
#include "formats/result_file.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "sheets/waterfall.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"

namespace warpmeter::explain {
namespace {

Result with_cuts(const std::string& name) {
  return load_result(WARPMETER_TEST_DATA "/recorded/cuts/" + name + ".json");
}

std::vector<Finding> of_kind(const Result& result, FindingKind kind) {
  std::vector<Finding> found = findings_of(result, compare(result, "", 0));
  std::erase_if(found, [&](const Finding& each) { return each.kind != kind; });
  return found;
}

TEST(Causes, EachIsFirstOnItsPairAndMeasuredWhereACutShowsIt) {
  using enum FindingId;
  for (const auto& [name, id, measured] :
       std::initializer_list<std::tuple<const char*, FindingId, bool>>{{"03-matmul", tensor_cores, false},
                                                                       {"05-copy", bytes_in_flight, true},
                                                                       {"06-matmul", no_overlap, true},
                                                                       {"09-rowsum", barriers, false},
                                                                       {"12-lookup", misaligned, true},
                                                                       {"14-scores", cache_reuse, true},
                                                                       {"15-pairs", imbalance, true},
                                                                       {"16-broadcast", wide_index, true},
                                                                       {"18-filter", aliasing, true},
                                                                       {"19-series", packed_math, false},
                                                                       {"23-blend", memory_traffic, true},
                                                                       {"blind-06", no_overlap, true},
                                                                       {"blind-09", instruction_cache, false}}) {
    const Finding first = of_kind(with_cuts(name), FindingKind::cause).at(0);
    EXPECT_EQ(std::pair(name_of(first.id), first.measured), std::pair(name_of(id), measured)) << name;
    EXPECT_GT(first.share_of_gap, 0.75) << name;
  }
}

TEST(Causes, ADecoyIsClearedAndTheWinnerGetsItsHeadroom) {
  const Finding decoy = of_kind(with_cuts("22-counts"), FindingKind::remark).at(0);
  EXPECT_EQ(decoy.id, FindingId::division);
  EXPECT_TRUE(test::says(decoy.text, {"looks costly", "and is not"}));
  const Finding next = of_kind(with_cuts("16-broadcast"), FindingKind::headroom).at(0);
  EXPECT_EQ(std::pair(next.id, next.variants.at(0)), std::pair(FindingId::division, std::string("b")));
  EXPECT_NEAR(next.places.at(0).cost_ns.value(), 15e3, 5e3);
  EXPECT_EQ(of_kind(with_cuts("23-blend"), FindingKind::headroom).at(0).id, FindingId::bandwidth_bound);
}

TEST(Causes, NothingIsClaimedOfCutsThatDidNotRun) {
  Result result = with_cuts("22-counts");
  for (Variant& variant : result.variants) {
    for (CutRun& run : variant.points[0].cuts->runs) run.time_share.reset();
  }
  EXPECT_FALSE(of_kind(result, FindingKind::cause).at(0).measured);
  EXPECT_TRUE(of_kind(result, FindingKind::headroom).empty());
}

TEST(Causes, AShortKernelGetsItsWarningAndItsCause) {
  EXPECT_EQ(of_kind(with_cuts("short"), FindingKind::misleads).at(0).id, FindingId::launch_bound);
  EXPECT_EQ(of_kind(with_cuts("short"), FindingKind::cause).at(0).id, FindingId::bank_conflicts);
}

TEST(Waterfall, ItsStepsAddUpToTheGapInTheTextAndTheJson) {
  const Result result = with_cuts("21-particles");
  EXPECT_TRUE(test::says(report::result_text(result, {}, false),
                         {"scatters its loads and spends its time in math functions", "Scattered accesses, line 11",
                          "Math functions, line 4", "Both must go"}));
  const auto json = nlohmann::json::parse(report::result_json(result, {}));
  double ns = json["variants"][0]["points"][0]["time_ns"]["median"];
  for (const auto& step : json["waterfalls"].at(0)["steps"]) ns -= step["ns"].get<double>();
  EXPECT_NEAR(ns, json["variants"][1]["points"][0]["time_ns"]["median"], 1);
  EXPECT_EQ(json["findings"][0]["measured"], true);
}

TEST(Waterfall, ALadderJoinsEachVariantToTheOneBefore) {
  const Result result = library::open_result("reduction");
  const Comparison comparison = compare(result, "", 0);
  const sheets::WaterfallSheet sheet = sheets::waterfall_sheet(ladder_of(result, comparison));
  std::vector<std::string> rungs;
  for (std::size_t i = 0; i < sheet.bars.size(); ++i) {
    if (sheet.bars[i].kind != sheets::WaterfallBar::Kind::variant) continue;
    rungs.push_back(sheet.bars[i].label);
    EXPECT_NEAR(sheet.bars[i == 0 ? 0 : i - 1].to_ns / sheet.bars[i].to_ns, 1, 0.01);
  }
  EXPECT_THAT(rungs, testing::ElementsAre("all atomic", "scattered", "packed", "halves", "shuffled"));
}

TEST(Waterfall, EachRungOfTheGemmLadderHasAMeasuredReason) {
  const Result result = library::open_result("gemm-ladder");
  std::vector<std::string> steps;
  for (const sheets::WaterfallBar& bar : sheets::waterfall_sheet(ladder_of(result, compare(result, "", 0))).bars) {
    if (bar.kind == sheets::WaterfallBar::Kind::variant) steps.push_back(bar.label);
    if (bar.kind == sheets::WaterfallBar::Kind::measured) steps.push_back(bar.label.substr(0, bar.label.find(',')));
  }
  EXPECT_THAT(
      steps, testing::ElementsAre("naive", "More data moved", "shared tiles", "More data moved", "register tiles",
                                  "Scattered accesses", "vector loads", "Loads not overlapped", "two buffers",
                                  "Scattered accesses", "No tensor cores", "tensor cores", "More data moved", "tuned"));
}

TEST(Waterfall, VariantsThatDoUnequalWorkHaveNone) {
  const Result result = library::open_result("three-loops");
  EXPECT_TRUE(ladder_of(result, compare(result, "as asked", 0)).empty());
  EXPECT_EQ(ladder_of(result, compare(result, "fair", 0)).size(), 2);
}

TEST(Waterfall, ACutThatNamesNoSuspectIsDamage) {
  auto json = nlohmann::json::parse(report::result_json(with_cuts("22-counts"), {}));
  json["variants"][0]["points"][0]["cuts"]["runs"][0]["cut"] = {99};
  const os::ScratchFolder folder;
  EXPECT_THAT([&] { return load_result(folder.put("r.json", json.dump())); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("names no suspect")));
}

}  // namespace
}  // namespace warpmeter::explain
