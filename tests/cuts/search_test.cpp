// The search on made-up times: those of a kernel whose costs are known.
#include "cuts/search.hpp"

#include <gmock/gmock.h>

#include "cuts/patterns.hpp"
#include "cuts/survey.hpp"

namespace warpmeter::cuts {
namespace {

using enum CutKind;
using testing::ElementsAre;
using testing::Pair;

struct MadeUpKernel {
  std::vector<CutKind> suspects;
  std::function<double(const std::set<CutKind>&)> ns;
  CutStudy study;

  Side side() {
    for (const CutKind kind : std::span(suspects).subspan(study.suspects.size()))
      study.suspects.push_back({.kind = kind, .weight = 1});
    return {&study, ns({})};
  }

  void run(const std::set<Selection>& wanted) {
    for (const Selection& cut : wanted) {
      std::set<CutKind> kinds;
      for (const std::uint32_t index : cut) kinds.insert(suspects[index]);
      const double time = ns(kinds);
      study.runs.push_back({cut, time > 0 ? std::optional(time / ns({})) : std::nullopt});
    }
  }
};

MadeUpKernel taking(double ns) {
  return {{}, [ns](const auto&) { return ns; }};
}

/// As the worker drives it.
Path path_of(MadeUpKernel slow, MadeUpKernel fast) {
  for (Wanted wanted;; wanted = {}) {
    path_between(slow.side(), fast.side(), true, &wanted);
    if (wanted == Wanted{}) return path_between(slow.side(), fast.side(), true);
    slow.run(wanted[0]);
    fast.run(wanted[1]);
  }
}

std::vector<std::pair<CutKind, long>> rounded(const std::vector<Saving>& savings) {
  std::vector<std::pair<CutKind, long>> all(savings.size());
  std::ranges::transform(savings, all.begin(),
                         [](const Saving& each) { return std::pair(each.kind, std::lround(each.ns)); });
  return all;
}

TEST(CutSearch, ACostThatAnotherHidesFollowsItAndADecoyIsCleared) {
  const Path path =
      path_of({{bank_conflicts, math, division},
               [](const auto& cut) {
                 return std::max({cut.contains(bank_conflicts) ? 0 : 400, cut.contains(division) ? 0 : 260, 110});
               }},
              taking(100));
  EXPECT_THAT(rounded(path.steps), ElementsAre(Pair(bank_conflicts, 140), Pair(division, 150)));
  EXPECT_EQ(path.steps.at(1).alone_ns, 0);
  EXPECT_THAT(rounded(path.cleared), ElementsAre(Pair(math, 0)));
}

TEST(CutSearch, MultiplyAddsAreCutWithTheirLoadsOnlyAgainstTensorCores) {
  MadeUpKernel tiled{{multiply_adds, dropped_access}, [](const auto& cut) { return cut.size() == 2 ? 120 : 400; }};
  tiled.study.shared_turns = 1;
  EXPECT_THAT(path_of(tiled, taking(100)).steps, testing::IsEmpty());
  MadeUpKernel on_tensor_cores = taking(100);
  on_tensor_cores.study.tensor_instructions = 1;
  EXPECT_THAT(rounded(path_of(tiled, on_tensor_cores).steps), ElementsAre(Pair(multiply_adds, 280)));
}

TEST(CutSearch, TwoThatSaveOnlyTogetherAreFound) {
  const Path path =
      path_of({{scattered, fp64}, [](const auto& cut) { return cut.size() == 2 ? 100 : 300; }}, taking(100));
  EXPECT_THAT(rounded(path.steps), ElementsAre(Pair(scattered, 0), Pair(fp64, 200)));
}

TEST(CutSearch, AFaultThatBothHaveExplainsNothing) {
  const auto halved = [](double ns) {
    return MadeUpKernel{{atomics, division}, [ns](const auto& cut) { return ns / (1 << cut.size()); }};
  };
  const Path path = path_of(halved(300), halved(100));
  EXPECT_TRUE(path.steps.empty() && path.cleared.empty());
}

TEST(CutSearch, AFaultGoesBeforeWaitingAndNoStepPassesTheFasterVariant) {
  const Path path =
      path_of({{scattered, cached}, [](const auto& cut) { return cut.empty()            ? 300
                                                                 : cut.contains(cached) ? 20
                                                                                        : 80; }},
              taking(100));
  EXPECT_THAT(rounded(path.steps), ElementsAre(Pair(scattered, 200)));
}

TEST(CutSearch, ACutThatIsDiscardedOrSlowerSettlesNothing) {
  const Path path =
      path_of({{divergence, math}, [](const auto& cut) { return cut.empty()          ? 300
                                                                : cut.contains(math) ? 0
                                                                                     : 400; }},
              taking(100));
  EXPECT_TRUE(path.steps.empty() && path.cleared.empty() && path.settled.empty());
}

std::vector<ptx::WarpValues> strided(std::uint64_t bytes) {
  std::vector<ptx::WarpValues> warp(1);
  for (std::uint64_t lane = 0; lane < 32; ++lane) warp[0].at(lane) = lane * bytes;
  return warp;
}

TEST(Patterns, BanksServeWideAccessesInParts) {
  EXPECT_EQ(shared_pattern(strided(128), 4).actual, 32);
  EXPECT_EQ(shared_pattern(strided(132), 4).actual, 1);
  EXPECT_EQ(shared_pattern(strided(0), 4).actual, 1);
  EXPECT_EQ(shared_pattern(strided(8), 8).wasted(), 0);
  EXPECT_EQ(shared_pattern(strided(16), 16).actual, 4);
  EXPECT_EQ(shared_pattern(strided(32), 16).wasted(), 4);
  EXPECT_EQ(global_pattern(strided(0), 4).wasted(), 0);
  EXPECT_EQ(global_pattern(strided(128), 4).wasted(), 28);
}

TEST(BlockTimes, AnSmWithNoBlockIsIdleThroughout) {
  const std::array<ptx::BlockSpan, 3> spans{{{1000, 2000, 0}, {2000, 5000, 0}, {1000, 3000, 1}}};
  EXPECT_DOUBLE_EQ(block_times(spans, 3, 32).value().evenness, 0.5);
  EXPECT_EQ(block_times(spans, 3, 1000), std::nullopt);
}

}  // namespace
}  // namespace warpmeter::cuts
