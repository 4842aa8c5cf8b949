#include "explain/replay.hpp"

#include <nlohmann/json.hpp>

#include "explain/findings.hpp"
#include "formats/result_file.hpp"
#include "report/json.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "support/altered_runs.hpp"
#include "support/errors.hpp"
#include "support/scripted_capture.hpp"
#include "text/units.hpp"

namespace warpmeter::explain {
namespace {

using test::says;
using testing::StartsWith;

class Replays : public testing::Test {
 protected:
  Point& point(std::size_t variant) { return result_.variants.at(variant).points.front(); }
  InProgram& own(std::size_t variant) { return *point(variant).in_program; }
  [[nodiscard]] std::vector<Finding> found() const { return findings_of(result_, compare(result_, "", 0)); }
  [[nodiscard]] std::string title() const { return headline(compare(result_, "", 0), 0.02, found()); }

  [[nodiscard]] Finding found(FindingId id) const {
    const std::vector<Finding> all = found();
    const auto finding = std::ranges::find(all, id, &Finding::id);
    if (finding == all.end()) throw std::logic_error("There is no such finding.");
    return *finding;
  }

  void find_warm_cache(std::size_t variant) { own(variant).warm_ns = *own(variant).time_ns /= 2; }

  Result result_ = test::captured_result();
};

TEST(ReplayVerdict, TimesDifferOnlyPastAQuarterAndTwoMicroseconds) {
  const auto verdict = [](double replayed, std::optional<double> in_program, ReplayedBytes bytes = {}) {
    Point point;
    point.timing = Timing{{replayed}};
    point.in_program = {.time_ns = in_program, .bytes = bytes};
    return replay_of(point);
  };
  EXPECT_EQ(verdict(100e3, 124e3), Replay::faithful);
  EXPECT_EQ(verdict(100e3, 126e3), Replay::differs);
  EXPECT_EQ(verdict(126e3, 100e3), Replay::differs);
  EXPECT_EQ(verdict(2000, 3900), Replay::faithful);
  EXPECT_EQ(verdict(2000, 4100), Replay::differs);
  EXPECT_EQ(verdict(2000, 2000, ReplayedBytes::different), Replay::differs);
  EXPECT_EQ(verdict(2000, {}, ReplayedBytes::within_tolerance), Replay::faithful);
  EXPECT_EQ(verdict(2000, {}), Replay::none);
  EXPECT_EQ(replay_of({}), Replay::none);
}

TEST_F(Replays, MachineCodeAloneGetsTheCauseThatItsSourceWould) {
  const Result with_source = test::first_group_of("three-loops");
  EXPECT_EQ(found().at(0).id, findings_of(with_source, compare(with_source, test::first_group, 0)).at(0).id);
  EXPECT_TRUE(says(title(), {"faster than “torch”, because"}));
}

TEST_F(Replays, PageMigrationLeads) {
  own(1) = {.time_ns = 5e6, .managed = true};
  EXPECT_THAT(title(), StartsWith("In the program “triton” took 5.00 ms (page migration); replayed, “"));
  EXPECT_EQ(found().at(0).id, FindingId::replay_differs);
  EXPECT_EQ(found().at(0).kind, FindingKind::misleads);
  own(1).managed = false;
  EXPECT_TRUE(says(title(), {"cause not known"}));
  EXPECT_TRUE(says(found().at(0).text, {"not known"}));
}

TEST_F(Replays, OtherBytesOutrankAnotherTime) {
  own(0).time_ns = 5e9;
  own(2).bytes = ReplayedBytes::different;
  own(2).difference = "64 of 4,096 elements differ";
  EXPECT_THAT(title(), StartsWith("The replay of “compiled” left other bytes"));
  EXPECT_TRUE(says(report::result_text(result_, {}, false), {own(2).difference, "not known"}));
}

TEST_F(Replays, AWarmCacheLeavesTheHeadlineAloneAndIsARemarkWhereAllShareIt) {
  const std::string usual = title();
  find_warm_cache(0);
  EXPECT_EQ(title(), usual);
  EXPECT_EQ(found().at(0).id, FindingId::replay_differs);
  EXPECT_TRUE(says(found().at(0).text, {duration_text(*own(0).warm_ns) + " with a warm one"}));
  find_warm_cache(1);
  find_warm_cache(2);
  EXPECT_EQ(found(FindingId::replay_differs).kind, FindingKind::remark);
  EXPECT_EQ(found(FindingId::replay_differs).variants.size(), 3);
  *own(0).warm_ns *= 1.9;
  EXPECT_TRUE(says(title(), {"cause not known"})) << "a warm replay that is as slow as a cold one explains nothing";
}

TEST_F(Replays, OverlappingLaunchesAreJudgedByTheirSum) {
  result_ = test::with_both(result_, 0, 1);
  const double sum = stats::median(point(3).timing->samples_ns);
  point(3).in_program = {.time_ns = sum, .overlapped = true};
  test::scale_times(result_.variants[3], 0.5);
  EXPECT_EQ(replay_of(point(3)), Replay::faithful);
  EXPECT_TRUE(says(found(FindingId::overlap).text, {"span " + duration_text(sum / 2), "take " + duration_text(sum)}));
  EXPECT_TRUE(says(report::result_text(result_, {}, false), {"Sum of launches"}));
}

TEST_F(Replays, ALaunchThatCannotBeReplayedKeepsItsTimeAndItsReason) {
  point(0) = {.error = "It waits for the host.", .illegal = true, .in_program = InProgram{.time_ns = 77e3}};
  EXPECT_TRUE(
      says(report::result_text(result_, {}, false), {"77.0 µs", "“torch” was not replayed: It waits for the host."}));
  EXPECT_TRUE(says(report::result_markdown(result_, 0, {}), {"In program", "77.0 µs", "It waits for the host."}));
  const auto points = [&](std::size_t variant) {
    return nlohmann::json::parse(report::result_json(result_))["variants"][variant]["points"][0];
  };
  EXPECT_EQ(points(0)["replay"], "none");
  EXPECT_EQ(points(0)["in_program_ns"], 77e3);
  EXPECT_EQ(points(1)["replay"], "faithful");
  const report::Table csv = report::full_table(result_, {});
  EXPECT_THAT(std::span(csv.rows.at(0)).last(2), testing::ElementsAre("77000", "none"));
  result_.variants.resize(1);
  EXPECT_EQ(title(), "Nothing could be replayed; in the program “torch” took 77.0 µs");
}

TEST(MachineCodeAlone, ItsSpillsAreNotCalledAnArray) {
  Result result = load_result(WARPMETER_TEST_DATA "/recorded/trials.json");
  std::erase_if(result.variants, [](const Variant& variant) { return variant.group != "cap"; });
  for (Variant& variant : result.variants) {
    Code& code = test::own_code(variant);
    code.ptx.clear();
    code.spill_store_bytes = 0;
  }
  EXPECT_TRUE(says(findings_of(result, compare(result, "cap", 0)).at(0).text, {"spilled registers"}));
}

TEST(MachineCodeAlone, IsOfferedNoFlagsAndNoLaunch) {
  std::size_t with_source = 0;
  for (const auto& entry : std::filesystem::directory_iterator(WARPMETER_TEST_DATA "/recorded")) {
    if (!entry.path().filename().string().starts_with("case-")) continue;
    Result result = load_result(entry.path());
    const auto rebuilding_remedies = [&] {
      std::size_t count = 0;
      for (const Comparison& comparison : compare_all(result)) {
        for (const Finding& finding : findings_of(result, comparison))
          count += finding.remedy && (finding.remedy->flags || finding.remedy->launch) ? 1 : 0;
      }
      return count;
    };
    with_source += rebuilding_remedies();
    for (Variant& variant : result.variants) {
      test::own_code(variant).ptx.clear();
      test::own_code(variant).parameters.clear();
    }
    EXPECT_EQ(rebuilding_remedies(), 0) << entry.path();
  }
  EXPECT_GT(with_source, 0);
}

}  // namespace
}  // namespace warpmeter::explain
