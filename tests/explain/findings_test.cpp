#include <algorithm>

#include "explain/bounds.hpp"
#include "explain/findings.hpp"
#include "explain/trials.hpp"
#include "formats/result_file.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"

namespace warpmeter::explain {
namespace {

using enum FindingId;
using test::says;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// A built-in's recording, or one of tests/data/recorded.
const Result& recorded(const std::string& name) {
  static std::map<std::string, Result> results;
  if (!results.contains(name))
    results[name] = library::find(name) != nullptr ? library::open_result(name)
                                                   : load_result(WARPMETER_TEST_DATA "/recorded/" + name + ".json");
  return results[name];
}

std::vector<Finding> findings(const std::string& name, const std::string& group = "") {
  const Comparison comparison = compare(recorded(name), group, 0);
  EXPECT_FALSE(comparison.rows.empty()) << name << " has no group " << group;
  return findings_of(recorded(name), comparison);
}

std::vector<FindingId> ids(const std::vector<Finding>& all) {
  std::vector<FindingId> list(all.size());
  std::ranges::transform(all, list.begin(), &Finding::id);
  return list;
}

Finding finding(FindingId id, const std::string& name, const std::string& group = "") {
  const std::vector<Finding> all = findings(name, group);
  const auto found = std::ranges::find(all, id, &Finding::id);
  if (found == all.end()) throw std::runtime_error(name + " lacks " + std::string(name_of(id)));
  return *found;
}

struct Where {
  const char* name;
  const char* group = "";
};

/// The second recording is one that might tempt the rule.
struct Example {
  FindingId id;
  Where fires;
  Where silent;
};

constexpr std::array examples{Example{work_removed, {"slow-float", "as asked"}, {"causes", "shared atomics"}},
                              Example{unequal_work, {"three-loops", "as asked"}, {"three-loops", "fair"}},
                              Example{debug_build, {"trials", "debug"}, {"trials", "cap"}},
                              Example{launch_bound, {"causes", "small blocks"}, {"causes", "two passes"}},
                              Example{same_code, {"case-16"}, {"causes", "trips"}},
                              Example{cache_resident, {"causes", "cache"}, {"causes", "gather"}},
                              Example{outputs_differ, {"case-10"}, {"conditional-atomic", "as asked"}},
                              Example{bad_values, {"causes", "nan"}, {"case-10"}},
                              Example{loop_overhead, {"three-loops", "fair"}, {"causes", "trips"}},
                              Example{fp64, {"case-02"}, {"case-10"}},
                              Example{division, {"division-order", "fair: one sum"}, {"causes", "powf"}},
                              Example{math_library, {"causes", "sinf"}, {"causes", "divide"}},
                              Example{pipe_rate, {"float-vs-int", "as asked"}, {"causes", "clamps"}},
                              Example{local_memory, {"division-order", "as asked"}, {"case-10"}},
                              Example{spills, {"trials", "cap"}, {"case-05"}},
                              Example{divergence, {"divergence", "two paths"}, {"divergence", "short paths"}},
                              Example{uncoalesced, {"case-07"}, {"case-13"}},
                              Example{bank_conflicts, {"case-07"}, {"case-05"}},
                              Example{atomics, {"case-14"}, {"case-05"}},
                              Example{constant_cache, {"case-13"}, {"case-16"}},
                              Example{memory_traffic, {"causes", "wider type"}, {"causes", "stride"}},
                              Example{more_instructions, {"causes", "clamps"}, {"case-07"}},
                              Example{dependency_chain, {"latency-hiding", "arithmetic"}, {"causes", "sleep"}},
                              Example{underfilled, {"trials", "grid"}, {"causes", "unrolling"}},
                              Example{occupancy, {"occupancy", "occupancy"}, {"occupancy", "grid size"}},
                              Example{tail, {"occupancy", "tail"}, {"division-order", "as asked"}},
                              Example{bandwidth_bound, {"causes", "wider type"}, {"float-vs-int", "as asked"}},
                              Example{compute_bound, {"float-vs-int", "as asked"}, {"causes", "wider type"}},
                              Example{unexplained, {"causes", "sleep"}, {"case-07"}},
                              Example{race, {"outputs-wrong", "race"}, {"outputs-wrong", "sum"}},
                              Example{out_of_bounds, {"outputs-wrong", "oob"}, {"outputs-wrong", "skip"}}};
// A GPU cannot be slowed at will, so `throttled` is tested on an altered run, in clocks_test.cpp. The two ids after it
// are likewise, in replay_test.cpp. The rest are in causes_test.cpp.
static_assert(examples.size() == static_cast<std::size_t>(throttled));

TEST(Findings, EachIdFiresOnOneRecordingAndNotOnAnother) {
  for (const Example& example : examples) {
    const FindingId id = example.id;
    ASSERT_EQ(&example, &examples.at(static_cast<std::size_t>(id)));
    EXPECT_THAT(ids(findings(example.fires.name, example.fires.group)), testing::Contains(id)) << name_of(id);
    EXPECT_THAT(ids(findings(example.silent.name, example.silent.group)), testing::Not(testing::Contains(id)))
        << name_of(id);
  }
}

TEST(Findings, TheyBlameOnlyTheGuilty) {
  EXPECT_THAT(finding(work_removed, "case-01").variants, ElementsAre("noStore"));
  EXPECT_THAT(findings("case-01").at(1).variants, UnorderedElementsAre("storeDummy", "justCount"));
  EXPECT_TRUE(says(findings("case-01").at(1).text, {"still stores"}));
  EXPECT_THAT(finding(fp64, "case-02").variants, ElementsAre("sim::relax<float>"));
  EXPECT_THAT(finding(local_memory, "case-05").variants, ElementsAre("tally_indexed"));
  EXPECT_THAT(finding(uncoalesced, "case-07").variants, ElementsAre("flip_direct"));
  EXPECT_THAT(finding(bank_conflicts, "case-07").variants, ElementsAre("flip_tiled<0>"));
  EXPECT_THAT(finding(constant_cache, "case-13").variants, ElementsAre("shade_const"));
  EXPECT_EQ(finding(atomics, "case-14").variants.front(), "sum_atomic");
  EXPECT_THAT(finding(same_code, "case-16").variants, ElementsAre("scale_v1", "scale_v2"));
}

TEST(Findings, TheyAreFewAndInOrderOfKind) {
  for (const char* name : {"causes", "causes-no-counters", "trials", "slow-float", "division-order", "case-02"}) {
    for (const std::string& group : groups_of(recorded(name))) {
      const std::vector<Finding> all = findings(name, group);
      EXPECT_TRUE(!all.empty() && all.size() <= 4) << name << " " << group;
      EXPECT_TRUE(std::ranges::is_sorted(all, {}, &Finding::kind)) << name << " " << group;
    }
  }
}

TEST(Findings, NamesPlayNoPart) {
  Result renamed = recorded("case-07");
  renamed.title = "fp64 atomics";
  for (Variant& variant : renamed.variants) variant.name = variant.kernel = "k" + std::to_string(variant.ordinal);
  EXPECT_EQ(ids(findings_of(renamed, compare(renamed, "", 0))), ids(findings("case-07")));
}

TEST(Findings, OneLeadsToItsLineAndInstructions) {
  const Result& result = recorded("case-07");
  const Finding conflict = finding(bank_conflicts, "case-07");
  ASSERT_EQ(conflict.places.size(), 1);
  EXPECT_EQ(place_text(result, conflict.places[0]), "07-transpose-banks.cu:28");
  EXPECT_THAT(instructions_at(compare(result, "", 0), conflict, conflict.places[0]),
              testing::Each(testing::StartsWith("LDS")));
  EXPECT_TRUE(says(full_text(conflict), {"16.5×", "of the gap to “flip_tiled<1>”"}));
}

TEST(Findings, TheHeadlineNamesTheCauseOfTheWidestGap) {
  const auto line = [](const char* name, const char* group) {
    return headline(compare(recorded(name), group, 0), 0.02, findings(name, group));
  };
  EXPECT_TRUE(says(line("case-07", ""), {"faster than “flip_direct”, because “flip_direct” scatters its stores"}));
  EXPECT_TRUE(says(line("three-loops", "as asked"), {"because “1 in body” does 99.0× the work"}));
  EXPECT_THAT(line("causes", "sleep"), testing::Not(testing::HasSubstr("because")));
}

TEST(Findings, TheTightestBoundIsTheLimit) {
  const auto limit = [](const char* name, const char* group) {
    const Comparison comparison = compare(recorded(name), group, 0);
    return bounds_of(recorded(name), comparison.rows[0], work_of(comparison.rows[0])).limit();
  };
  EXPECT_EQ(limit("causes", "wider type"), Resource::dram);
  EXPECT_EQ(limit("causes", "divide"), Resource::pipe);
  EXPECT_EQ(limit("causes", "small blocks"), Resource::launch);
  EXPECT_EQ(limit("three-loops", "fair"), Resource::chain);
}

TEST(Findings, WithoutCountersDramIsNoLimitOfAKernelThatReadsItsBuffersManyTimes) {
  Result result = recorded("causes-no-counters");
  const auto limit_with_buffers_of = [&](double share_of_bytes_moved) {
    for (Variant& variant : result.variants) {
      const Executed& executed = variant.points.at(0).ptx_executed.value();
      variant.points[0].buffer_bytes = static_cast<std::uint64_t>(
          share_of_bytes_moved * static_cast<double>(executed.bytes_loaded + executed.bytes_stored));
    }
    const Comparison comparison = compare(result, "wider type", 0);
    return bounds_of(result, comparison.rows[0], work_of(comparison.rows[0])).limit();
  };
  EXPECT_EQ(limit_with_buffers_of(1), Resource::dram);
  EXPECT_EQ(limit_with_buffers_of(0.5), Resource::dram);
  EXPECT_NE(limit_with_buffers_of(0.1), Resource::dram);
}

TEST(Findings, TheSectorsOfAsynchronousCopiesAreTheHardwaresAndHoldNoTurnsOfSharedMemory) {
  const Result result = library::open_result("gemm-ladder");
  const Comparison comparison = compare(result, "", 0);
  const Row& tuned = comparison.rows.back();
  const Work work = work_of(tuned);
  const auto is_copy = [](const Step& step) { return step.opcode == "LDGSTS"; };
  EXPECT_DOUBLE_EQ(work.sum(&Step::turns, is_copy), counter(*tuned.point, "load_sectors").value());
  EXPECT_DOUBLE_EQ(work.sum(&Step::turns, is_copy) - work.sum(&Step::wasted_turns, is_copy), 16 * work.warps(is_copy));
}

TEST(Findings, WithoutCountersTheCauseIsTheSameOrSaidToNeedThem) {
  const auto cause = [](const char* name, const std::string& group) {
    const std::vector<Finding> all = findings(name, group);
    const auto found = std::ranges::find_if(
        all, [](const Finding& each) { return each.id != outputs_differ && each.id != bad_values; });
    return all.at(static_cast<std::size_t>(found - all.begin()));
  };
  int same = 0;
  for (const std::string& group : groups_of(recorded("causes"))) {
    const Finding blind = cause("causes-no-counters", group);
    same += static_cast<int>(blind.id == cause("causes", group).id);
    EXPECT_TRUE(blind.id == cause("causes", group).id || blind.title == "Counters are needed to tell") << group;
  }
  EXPECT_GE(same, 12);
  EXPECT_TRUE(says(cause("case-07-no-counters", "").text, {"counters are needed"}));
  EXPECT_TRUE(says(cause("case-13-no-counters", "").advice, {"--no-counters"}));
  EXPECT_TRUE(says(cause("causes-no-counters", "clamps").text, {"PTX instructions"}));
}

TEST(Findings, NoCauseIsGivenWhileCountsAreStillToCome) {
  Result early = recorded("case-07");
  for (Variant& variant : early.variants) variant.points[0].executed.reset();
  EXPECT_THAT(findings_of(early, compare(early, "", 0)), testing::IsEmpty());
}

TEST(Trials, ATestConfirmsOrRefutesItsFinding) {
  for (const auto& [id, group] : {std::pair{debug_build, "debug"},
                                  {underfilled, "grid"},
                                  {division, "divide"},
                                  {outputs_differ, "fusing"},
                                  {spills, "cap"},
                                  {cache_resident, "cache"}})
    EXPECT_EQ(finding(id, "trials", group).trial.value().outcome, TrialOutcome::confirmed) << group;
  const TrialReport fast_math = finding(division, "trials", "divide").trial.value();
  EXPECT_NEAR(fast_math.gap_closed.value(), 0.7, 0.1);
  EXPECT_EQ(fast_math.outputs_changed, true);
  EXPECT_TRUE(says(finding(division, "trials", "exact divide").trial.value().text,
                   {"Refuted", "closes none", "did not change"}));
  EXPECT_THAT(headline(compare(recorded("trials"), "exact divide", 0), 0.02, findings("trials", "exact divide")),
              testing::Not(testing::HasSubstr("because")));
}

TEST(Trials, TheRemedyIsAddedOnceAsAVariant) {
  const Finding differing = finding(outputs_differ, "case-10");
  std::vector<VariantSpec> variants{{.name = "cross_plain", .kernel = "cross_plain", .reference = true}};
  const VariantSpec added = trial_variant(variants, "", differing).value();
  EXPECT_EQ(added.kernel, "cross_plain");
  EXPECT_FALSE(added.reference);
  EXPECT_THAT(added.flags, ElementsAre("-fmad=false"));
  EXPECT_EQ(added.trial, (Trial{"outputs-differ", "cross_plain", "cross_rounded"}));
  variants.push_back(added);
  EXPECT_FALSE(trial_variant(variants, "", differing));
  EXPECT_THROW(trial_variant(variants, "another group", differing), InputError);
}

TEST(FindingsOnTheCommandLine, TextAndJsonHaveThem) {
  EXPECT_TRUE(says(test::cli({"show", "three-loops"}).text, {"[unequal-work]", "[loop-overhead]", "Try: "}));
  const nlohmann::json first =
      test::cli({"show", WARPMETER_TEST_DATA "/recorded/case-05.json", "--json", "-"}).json()["findings"][0];
  EXPECT_EQ(first["id"], "local-memory");
  EXPECT_EQ(first["variants"][0], "tally_indexed");
  EXPECT_EQ(first["point"], 0);
  EXPECT_EQ(first["lines"][0]["line"], 13);
}

TEST(FindingsOnTheCommandLine, OneKernelUnderTwoLaunchesIsNotCalledTheSameProgram) {
  const os::ScratchFolder folder;
  folder.put("k.cu", "__global__ void k(int* out) { out[blockIdx.x] = 1; }");
  const std::string toml = folder.put("k.toml", R"(format = 1
source = "k.cu"
launch = { grid = 64, block = 1 }
args.out.count = 64
variant = [{ name = "all", kernel = "k" }, { name = "half", kernel = "k", launch.grid = 32 }])");
  EXPECT_EQ(test::cli({"inspect", toml, "--json", "-"}).json().at("findings"), nlohmann::json::array());
}

TEST(FindingsOnTheCommandLine, InspectGivesThoseThatNeedNoRun) {
  const auto found = [](const std::string& file) {
    std::vector<std::string> list;
    const nlohmann::json json = test::cli({"inspect", WARPMETER_TEST_DATA "/cases/" + file, "--json", "-"}).json();
    for (const auto& each : json["findings"])
      list.push_back(each["id"].get<std::string>() + " " + each["variants"][0].get<std::string>());
    return list;
  };
  EXPECT_THAT(found("01-dead-code.cu"), ElementsAre("work-removed noStore"));
  EXPECT_THAT(found("02-double-literal.cu"), testing::Contains("fp64 sim::relax<float>"));
  EXPECT_THAT(found("05-local-array.cu"), ElementsAre("local-memory tally_indexed"));
  EXPECT_THAT(found("10-fma-contraction.cu"), testing::IsEmpty());
}

}  // namespace
}  // namespace warpmeter::explain
