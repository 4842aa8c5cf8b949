#include <gmock/gmock.h>

#include <cstring>
#include <ranges>

#include "lineup/names.hpp"
#include "support/errors.hpp"
#include "support/made_up_program.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using testing::ElementsAre;

class Lineup : public testing::Test, public MadeUpProgram {
 protected:
  GroupKind kind() { return group_named(proposed().parsed, "").kind; }

  std::uint64_t in = allocate(1);
  std::uint64_t middle = allocate();
  std::uint64_t out = allocate();
};

TEST_F(Lineup, RepeatsCollapseAndLendTheirTimes) {
  launch("plain", {{in}, {out}, 0, 5});
  copy_to(out, 0);
  launch("plain", {{in}, {out}, 0, 5}).times_ns = {3000, 3000};
  launch("tiled", {{in}, {out}});
  EXPECT_THAT(ticked(), ElementsAre("plain", "tiled"));
  EXPECT_EQ(lineup::in_program({capture.launches.data()}).time_ns, 3000);
}

TEST_F(Lineup, TheWarmUpOnZerosNeverCounts) {
  const std::uint64_t data = allocate();
  const std::uint64_t bins = allocate();
  launch("count_plain", {{data, bins}, {bins}});
  launch("count_match", {{data, out}, {out}});
  launch("make", {{}, {data}});
  launch("count_plain", {{data, bins}, {bins}});
  launch("count_match", {{data, out}, {out}});
  EXPECT_THAT(ticked(), ElementsAre("count_plain", "count_match"));
  EXPECT_EQ(proposed().parsed.variants[0].replay, Replayed{4});
}

TEST_F(Lineup, TheSamePointersWithNewDataAreAnotherVariant) {
  for (const char* maker : {"make_sorted", "make_shuffled"}) {
    launch(maker, {{}, {middle}});
    launch("gather", {{in, middle}, {out}});
  }
  EXPECT_THAT(ticked(), ElementsAre("gather (after make_sorted)", "gather (after make_shuffled)"));
}

TEST_F(Lineup, ManySetsOfDataAreFrames) {
  for (std::uint32_t frame = 2; frame < 9; ++frame) {
    copy_to(in, frame);
    launch("blur", {{in}, {out}});
  }
  EXPECT_THAT(ticked(), ElementsAre("blur"));
}

TEST_F(Lineup, AChainIsTheRivalOfAFusedKernel) {
  launch("square", {{in}, {middle}});
  launch("add", {{middle}, {out}});
  launch("fused", {{in}, {allocate()}});
  EXPECT_THAT(ticked(), ElementsAre("square + add", "fused"));
  EXPECT_EQ(kind(), GroupKind::rivals);
}

TEST_F(Lineup, TheHostsWriteInBetweenKeepsThemApart) {
  launch("square", {{in}, {middle}});
  copy_to(middle, 7);
  launch("add", {{middle}, {out}});
  EXPECT_THAT(ticked(), ElementsAre("square", "add"));
}

TEST_F(Lineup, OneTurnOfALoopIsShownAsSteps) {
  for (int step = 0; step < 7; ++step) {
    launch("wrap_top", {{in}, {in}});
    launch("wrap_left", {{in}, {in}});
    launch("diffuse", {{in}, {out}});
    std::swap(in, out);
  }
  EXPECT_THAT(ticked(), ElementsAre("wrap_top", "wrap_left", "diffuse"));
  EXPECT_EQ(kind(), GroupKind::steps);
}

TEST_F(Lineup, ALoopWhoseFirstPassesLookDifferentIsOneVariant) {
  launch("tick", {{in}, {}, 0});
  launch("tick", {{}, {in}, 1});
  for (std::int32_t step = 2; step < 20; ++step) launch("tick", {{in}, {in}, step});
  EXPECT_THAT(ticked(), ElementsAre("tick"));
}

TEST_F(Lineup, AKernelThatPreparesDataAndIsAlsoAStepOfARivalIsSetAsideOnce) {
  const std::uint64_t spare = allocate();
  launch("scale", {{in}, {middle}});
  launch("log", {{middle}, {spare}});
  launch("scale", {{spare}, {out}, 0, 5});
  launch("fused", {{middle}, {allocate()}, 0, 5});
  EXPECT_THAT(ticked(), ElementsAre("log + scale", "fused"));
}

TEST_F(Lineup, WhatAFreedBufferLeftBehindFeedsNothing) {
  launch("first", {{in}, {middle}});
  for (CapturedMemory& memory : launch("second", {{middle}, {out}}).memory) memory.id = 2;
  EXPECT_THAT(ticked(), ElementsAre("first", "second"));
  EXPECT_EQ(kind(), GroupKind::rivals);
}

TEST_F(Lineup, ALaunchAfterAResetCountsBeforeAWarmUpThatAddsToOldTotals) {
  copy_to(out, 3);
  launch("other", {{middle}, {middle}});
  launch("sum", {{in, out}, {out}});
  copy_to(out, 0);
  launch("sum", {{in, out}, {out}});
  EXPECT_EQ(proposed().parsed.variants.at(1).replay, Replayed{3});
}

TEST_F(Lineup, RepeatsThatShareTemporaryMemoryAreNoLongerChain) {
  const std::uint64_t spare = allocate();
  const auto attend = [&](const std::vector<std::uint64_t>& inputs) {
    launch("scores", {inputs, {middle}});
    launch("softmax", {{middle}, {spare}});
    launch("values", {{spare}, {out}});
  };
  attend({in});
  attend({in});
  launch("cast", {{out}, {middle}});
  attend({in, middle});
  launch("flash", {{in}, {out}});
  EXPECT_THAT(ticked(), ElementsAre("scores + softmax + values", "flash"));
}

TEST_F(Lineup, KernelsThatUpdateOneBufferInTurnAreRivals) {
  launch("in_order", {{in}, {in}});
  launch("hopping", {{in}, {in}});
  launch("product", {{middle}, {out}});
  launch("product_with_beta", {{middle, out}, {out}});
  EXPECT_THAT(ticked(), ElementsAre("in_order", "hopping", "product", "product_with_beta"));
  EXPECT_EQ(kind(), GroupKind::rivals);
}

TEST_F(Lineup, PreparationAndTheComparisonOfResultsAreSetAside) {
  const std::uint64_t other = allocate();
  const std::uint64_t distance = allocate();
  launch("scale", {{in}, {middle}});
  launch("library", {{middle}, {out}, 0, 5});
  launch("mine", {{middle}, {other}, 0, 5});
  launch("subtract", {{out, other}, {distance}});
  launch("largest", {{distance}, {allocate(0, 4)}});
  EXPECT_THAT(ticked(), ElementsAre("library", "mine"));
  EXPECT_TRUE(says(joined(notes, "\n"), {"checks a result: “subtract”, “largest”", "prepares data: “scale”"}));
}

TEST_F(Lineup, AFormulaWithTwoResultsAndARepeatInItStaysOneChain) {
  const std::uint64_t spare = allocate();
  const std::uint64_t second = allocate();
  launch("log", {{in}, {middle}});
  for (int term = 0; term < 2; ++term) {
    launch("multiply", {{middle}, {spare}});
    launch("add", {{spare}, {middle}});
  }
  launch("exp", {{middle}, {spare}});
  launch("call", {{spare}, {out}, 0, 5});
  launch("put", {{spare}, {second}, 0, 6});
  launch("fused", {{in}, {allocate(), allocate()}, 0, 5}).attributes.waits = true;
  for (CapturedLaunch& each : std::span(capture.launches).first(8)) each.attributes.waits = false;
  EXPECT_THAT(ticked(), ElementsAre("log + 7 more", "fused"));
}

TEST_F(Lineup, RivalsAreComparedAtEqualSizesThoughAllUseTheSameBuffers) {
  for (const std::int32_t n : {2048, 4096}) {
    for (const char* kernel : {"sum_cub", "sum_tile"}) launch_own(kernel, in, out, n).times_ns = {1.0 * n};
  }
  const std::vector<VariantSpec> variants = proposed().parsed.variants;
  ASSERT_EQ(variants.size(), 4);
  EXPECT_EQ(variants[0].replay, Replayed{3});
  EXPECT_EQ(variants[0].group, variants[1].group);
  EXPECT_NE(variants[1].group, variants[2].group);
}

TEST_F(Lineup, ASelfTestIsSetAsideAndOtherSizesAreOtherGroups) {
  for (const std::uint64_t bytes : {256U, 65536U, 262144U}) {
    const std::uint64_t data = allocate(2, bytes);
    // Each size has code of its own, so they make no sweep.
    for (const char* kernel : {"a", "b"}) {
      CapturedLaunch& made = launch(kernel, {{data}, {allocate(0, bytes)}, 0, 0, bytes / 256});
      made.cubin = bytes;
      made.times_ns = {static_cast<double>(bytes)};
    }
  }
  EXPECT_THAT(ticked(), ElementsAre("a and rivals, 256 KiB: a", "a and rivals, 256 KiB: b", "a and rivals, 64.0 KiB: a",
                                    "a and rivals, 64.0 KiB: b"));
}

TEST_F(Lineup, AHostLoopOverAnArgumentIsASweepOfTheValuesThatAllHave) {
  for (const std::int32_t n : {256, 256, 512, 1024, 2048}) {
    copy_to(in, static_cast<std::uint32_t>(capture.launches.size()) + 1);
    launch_own("sum_cub", in, out, n);
  }
  for (const std::int32_t n : {512, 1024, 2048}) launch_own("sum_tile", in, out, n);
  const Experiment experiment = proposed().parsed;
  ASSERT_EQ(experiment.setup.params.size(), 1);
  EXPECT_THAT(experiment.setup.params[0].values, ElementsAre("2048", "1024", "512"));
  EXPECT_EQ(experiment.variants.at(1).replay, (Replayed{8, 7, 6}));
}

TEST_F(Lineup, LaunchesSideBySideOnStreamsAreOneVariant) {
  launch("whole", {{in}, {in}});
  copy_to(in, 1);
  for (std::uint32_t part = 0; part < 4; ++part) {
    launch("chunk", {{in}, {in}, static_cast<std::int32_t>(part)}).attributes = {.stream = part + 1,
                                                                                 .waits = part == 0};
  }
  EXPECT_THAT(ticked(), ElementsAre("whole", "chunk × 4"));
}

TEST_F(Lineup, PartsOnStreamsWithCopiesBetweenThemAreOneVariant) {
  launch("whole", {{in}, {in}});
  for (std::uint32_t part = 0; part < 4; ++part) {
    copy_to(in, part + 1);
    launch("chunk", {{in}, {in}, static_cast<std::int32_t>(part)}).attributes = {.stream = part + 1, .waits = true};
  }
  EXPECT_THAT(ticked(), ElementsAre("whole", "chunk × 4"));
}

TEST_F(Lineup, RangesNameVariantsAndTheirLastTimeCounts) {
  launch("fill", {{}, {in}});
  for (int round = 0; round < 2; ++round) {
    enter_range("eager");
    for (int repeat = 0; repeat < 5; ++repeat) {
      launch("square", {{in}, {middle}});
      launch("add", {{middle}, {out}});
    }
    enter_range("triton");
    for (int repeat = 0; repeat < 5; ++repeat) launch("fused", {{in}, {out}});
  }
  EXPECT_THAT(ticked(), ElementsAre("eager", "triton"));
  const VariantSpec eager = proposed().parsed.variants[0];
  EXPECT_EQ(eager.replay, Replayed{17});
  EXPECT_EQ(eager.then.size(), 1);
}

TEST_F(Lineup, WhatARivalLeftIsMarkedAndWhatTheHostWroteIsNot) {
  launch_own("sum_cub", in, out, 4096);
  launch_own("sum_tile", in, out, 4096);
  copy_to(out, 9);
  launch_own("sum_atomic", in, out, 4096);
  const Experiment experiment = proposed().parsed;
  std::vector<std::string> marked;
  for (const VariantSpec& variant : experiment.variants) {
    for (const auto& [name, arg] : setup_of(experiment, variant).args) {
      const auto* buffer = std::get_if<BufferSpec>(&arg.content);
      if (variant.ticked && buffer != nullptr && buffer->left_over) marked.push_back(variant.name);
    }
  }
  EXPECT_THAT(marked, ElementsAre("sum_tile"));
}

TEST_F(Lineup, ASizeCanBeChangedOnlyWhereEverythingFollowsIt) {
  const std::uint64_t total = allocate(0, 4);
  launch_own("sum_atomic", in, total, 4096);
  EXPECT_TRUE(says(proposed().toml.text,
                   {"[params]\nn = 4096", "ceil(n / block_x)", R"(in = { count = "n", fill = "captured")"}));
  // A buffer that nothing explains, and a rival with no source.
  capture.launches.clear();
  launch_own("sum_atomic", allocate(1, 5 * usual_bytes / 4), total, 4096);
  EXPECT_TRUE(proposed().parsed.setup.params.empty());
  capture.launches.clear();
  launch_own("sum_atomic", in, total, 4096);
  launch("library", {{in}, {allocate(0, 4)}});
  EXPECT_TRUE(proposed().parsed.setup.params.empty());
}

TEST_F(Lineup, ALaunchThatCannotBeReplayedIsStillAVariant) {
  launch("plain", {{in}, {out}});
  launch("surface", {}).refusal = "it uses a surface.";
  EXPECT_THAT(ticked(), ElementsAre("plain", "surface"));
}

TEST_F(Lineup, AKernelThatNeverRanIsOfferedWhereTheSourceLaunchesItAlike) {
  launch_own("sum_tile", in, out, 4096);
  capture.launched.clear();
  capture.launches.clear();
  launch_own("sum_cub", in, out, 4096);
  capture.sources = {
      {"k.cu", "int main() { if (argv[1]) sum_tile<<<n / 512, 256>>>(in); else sum_cub<<<n / 256, 256>>>(in); }"}};
  EXPECT_THAT(ticked(), ElementsAre("sum_cub"));
  EXPECT_TRUE(says(notes.back(), {"never launched “sum_tile”", "--command"}));
  capture.sources[0].text = "void a() {\n  sum_tile<<<grid, 256>>>();\n}\nvoid b() {\n  sum_cub<<<grid, 256>>>();\n}";
  EXPECT_THAT(ticked(), ElementsAre("sum_cub")) << "each function has a grid of its own";
  capture.sources[0].text = replaced(capture.sources[0].text, "\n}\nvoid b() {", "");
  EXPECT_THAT(ticked(), ElementsAre("sum_cub", "sum_tile"));
  for (lineup::OwnKernel& kernel : std::views::values(kernels)) {
    if (kernel.name == "sum_tile") kernel.name = "sum_cub<16>";
  }
  EXPECT_THAT(ticked(), ElementsAre("sum_cub")) << "another instance of a template may need another block";
}

TEST_F(Lineup, AKernelThatOnlyClearsItsBufferIsNoRival) {
  const auto write_zeros = [&](const char* kernel, const std::vector<std::uint64_t>& passed, std::uint64_t buffer) {
    CapturedLaunch& made = launch(kernel, {passed, {buffer}});
    made.memory.back().after = made.memory.back().before;
    made.uses = {made.uses.back()};
  };
  write_zeros("static_kernel", {}, out);
  launch("stencil", {{in}, {out}});
  write_zeros("ignores_its_input", {in}, middle);
  EXPECT_THAT(ticked(), ElementsAre("stencil", "ignores_its_input"));
}

TEST_F(Lineup, AKernelThatWritesNothingStandsBesideThoseWithItsBuffersThoughItHasNoSource) {
  const std::uint64_t wide = allocate(2, 3 * usual_bytes);
  launch("optimised_away", {{in, out}, {}}).uses.clear();
  launch("stencil", {{in}, {out}});
  launch("other", {{wide}, {allocate(0, 3 * usual_bytes)}});
  launch("looks", {{allocate(3, 64)}, {}});
  EXPECT_THAT(ticked(), ElementsAre("optimised_away and rivals: optimised_away", "optimised_away and rivals: stencil",
                                    "other: other", "looks: looks"));
}

TEST_F(Lineup, ALibraryThatChangesItsKernelWithTheSizeIsComparedAtEachSize) {
  for (std::int32_t n = 512; n <= 4096; n += 512) {
    const std::uint64_t bytes = n * sizeof(float);
    CapturedLaunch& library = launch(n <= 1536 ? "small" : "large_" + std::to_string(n), {{in}, {middle}, n});
    library.uses[1].bytes = bytes;
    library.times_ns = {n == 3584 ? 1e6 : 1.0 * n};
    launch_own("sum_tile", in, out, n).uses[1].changed = bytes - 3;
  }
  const std::vector<VariantSpec> variants = proposed().parsed.variants;
  for (std::uint32_t i = 0; i < 8; ++i) {
    EXPECT_EQ(variants.at(i).replay, Replayed{15 - (i / 2 * 2) + (i % 2)});
    EXPECT_EQ(std::ranges::count(variants, variants[i].group, &VariantSpec::group), 2);
  }
}

TEST_F(Lineup, AnOutputThatStayedAsItWasTellsNoSize) {
  for (const std::int32_t n : {1024, 2048}) launch_own("sum_tile", in, out, n).uses[1].changed = 0;
  launch("library", {{in}, {middle}});
  const std::vector<VariantSpec> variants = proposed().parsed.variants;
  ASSERT_EQ(variants.size(), 3);
  EXPECT_EQ(std::ranges::count(variants, variants[2].group, &VariantSpec::group), 1);
}

TEST_F(Lineup, ALaunchOnTheRestOfAnArrayBelongsToTheOneBeforeIt) {
  const auto from_the_middle = [&](CapturedLaunch& made) {
    const std::array pointers{in + (usual_bytes / 2), out + (usual_bytes / 2)};
    std::memcpy(made.arguments.data(), pointers.data(), sizeof pointers);
  };
  launch("whole", {{in}, {out}});
  launch("bulk", {{in}, {out}}).uses[1].changed = usual_bytes / 2;
  from_the_middle(launch("remainder", {{in}, {out}}));
  launch("half", {{in}, {out}}).uses[1].changed = usual_bytes / 2;
  from_the_middle(launch("half", {{in}, {out}}));
  launch("aligned", {{in}, {out}}).uses[1].changed = usual_bytes;
  from_the_middle(launch("offset", {{in}, {out}}));
  EXPECT_THAT(ticked(), ElementsAre("whole", "bulk + remainder", "half × 2", "aligned", "offset"));
}

TEST_F(Lineup, AChainsOutputIsAllOfAnArrayThatItWritesInParts) {
  launch("whole", {{in}, {out}});
  launch("bulk", {{in}, {out, middle}}).uses[1].bytes = usual_bytes - 64;
  MemoryUse& rest = launch("remainder", {{middle}, {out}}).uses[1];
  std::tie(rest.offset, rest.bytes) = std::pair(usual_bytes - 64, 64);
  EXPECT_THAT(ticked(), ElementsAre("whole", "bulk + remainder"));
}

TEST_F(Lineup, AStepThatChangesNothingStaysInItsChain) {
  launch("first", {{in}, {middle}});
  launch("add_zeros", {{allocate(), in}, {}}).attributes.waits = false;
  launch("last", {{middle}, {out}}).attributes.waits = false;
  EXPECT_THAT(ticked(), ElementsAre("first", "add_zeros", "last"));
  EXPECT_EQ(kind(), GroupKind::steps);
}

TEST_F(Lineup, AChainOfAFrameworkIsTheRivalOfAKernelWithTheSameNumbersInAnotherType) {
  const std::uint64_t doubles = allocate(0, 2 * usual_bytes);
  launch("fused", {{in}, {out}, 0, 5});
  launch("square", {{in}, {middle}});
  launch("scale", {{middle}, {doubles}}).memory[1].after = contents<double>(5, 2 * usual_bytes);
  // Of a later repeat, only the end was saved.
  copy_to(middle, 9);
  CapturedLaunch& fragment = launch("scale", {{middle}, {doubles}});
  ++fragment.sequence;
  fragment.attributes.waits = false;
  EXPECT_THAT(ticked(), ElementsAre("fused", "square + scale"));
}

TEST_F(Lineup, AnInputEndsOnlyAtAPointerIntoItsOwnAllocation) {
  launch("long", {{in}, {out}});
  const std::uint64_t inside = in + 64;
  CapturedLaunch& later = launch("short", {{in}, {out}});
  std::memcpy(later.arguments.data(), &inside, sizeof inside);
  later.memory[0].id = 2;
  lineup::settle_uses(capture.launches, kernels);
  EXPECT_EQ(capture.launches[0].uses[0].bytes, usual_bytes);
  later.memory[0].id = 0;
  lineup::settle_uses(capture.launches, kernels);
  EXPECT_EQ(capture.launches[0].uses[0].bytes, 64);
}

TEST_F(Lineup, AnotherProblemAtTheAddressesOfAFreedOneIsNoRival) {
  launch("large", {{in}, {out}});
  CapturedLaunch& small = launch("small", {{in}, {out}});
  for (CapturedMemory& memory : small.memory) memory.bytes /= 3;
  for (MemoryUse& use : small.uses) use.bytes /= 3;
  small.memory[0].before = 0;
  EXPECT_THAT(ticked(), ElementsAre("large: large", "small: small"));
}

TEST_F(Lineup, KernelsThatTakeTurnsAtASimulationsStepAreRivals) {
  const auto simulate = [&](const std::vector<const char*>& kernels_of_a_step) {
    for (int step = 0; step < 6; ++step) {
      for (const char* kernel : kernels_of_a_step) launch(kernel, {{in}, {out}}).attributes.waits = step == 0;
      std::swap(in, out);
    }
  };
  simulate({"plain", "tiled"});
  simulate({"plain"});
  simulate({"tiled"});
  EXPECT_THAT(ticked(), ElementsAre("plain", "tiled"));
  EXPECT_EQ(kind(), GroupKind::rivals);
}

TEST_F(Lineup, StepsThatSwapTwoBuffersStaySteps) {
  for (int step = 0; step < 6; ++step) {
    for (const char* kernel : {"along_x", "along_y", "along_z"}) {
      launch(kernel, {{in}, {out}}).attributes.waits = true;
      std::swap(in, out);
    }
  }
  EXPECT_THAT(ticked(), ElementsAre("along_x", "along_y", "along_z"));
  EXPECT_EQ(kind(), GroupKind::steps);
}

TEST_F(Lineup, SeveralReductionsAreNoRivalsOfSeveralCopies) {
  const auto write = [&](const char* kernel, std::uint64_t buffer, std::uint64_t changed) {
    MemoryUse& use = launch(kernel, {{in}, {buffer}}).uses[1];
    std::tie(use.name, use.changed) = std::pair("out", changed);
  };
  write("copy", out, usual_bytes);
  write("copy4", out, 0);
  write("sum", middle, 64);
  EXPECT_THAT(ticked(), ElementsAre("copy", "copy4", "sum")) << "one that writes little may be wrong";
  write("sum4", middle, 0);
  EXPECT_THAT(ticked(), ElementsAre("copy and rivals: copy", "copy and rivals: copy4", "sum and rivals: sum",
                                    "sum and rivals: sum4"));
}

TEST_F(Lineup, WhatStreamsSaveInCopyingIsNotKnown) {
  launch("whole", {{in}, {out}});
  for (std::uint32_t part = 0; part < 2; ++part) {
    CapturedLaunch& chunk = launch("chunk", {{in}, {out}, static_cast<std::int32_t>(part)});
    chunk.attributes = {.stream = part + 1, .waits = true};
    chunk.beside_copy = true;
  }
  EXPECT_THAT(ticked(), ElementsAre("whole", "chunk × 2, copies not timed"));
  EXPECT_TRUE(says(group_named(proposed().parsed, "").reason, {"copies is not known"}));
}

TEST_F(Lineup, AHostPointerIsNamedAndItsLaunchIsNoRepeat) {
  launch_own("sum_cub", in, out, 4096);
  CapturedLaunch& stray = launch_own("sum_cub", in, out, 4096);
  const Code& code = *kernels.begin()->second.code;
  EXPECT_EQ(lineup::host_pointer_refusal(stray, code), "");
  const auto point_input_at = [&](std::uint64_t address) {
    std::memcpy(stray.arguments.data(), &address, sizeof address);
  };
  point_input_at(in + usual_bytes);
  EXPECT_EQ(lineup::host_pointer_refusal(stray, code), "") << "the end of a range";
  point_input_at(0x55aa00001000);
  stray.refusal = lineup::host_pointer_refusal(stray, code);
  EXPECT_TRUE(says(stray.refusal, {"“in” does not point to device memory", "cudaMalloc"}));
  stray.uses.clear();
  EXPECT_THAT(ticked(), ElementsAre("sum_cub", "sum_cub on host pointers"));
}

TEST_F(Lineup, RivalsOutputsGetOneNameAndTypeAndTheRestOfTheirMemoryComesAlong) {
  launch("square", {{in}, {middle}});
  launch("add", {{middle}, {out}});
  // A framework's tensor is part of a larger allocation.
  launch("fused", {{in}, {allocate(0, 3 * usual_bytes)}}).uses[1].bytes = usual_bytes;
  const auto& all = capture.launches;
  const auto plans = lineup::replays_of(std::vector<lineup::Chain>{{all.data(), &all[1]}, {&all[2]}}, source());
  const auto described = [](const Launch& launch) {
    std::vector<std::string> texts;
    texts.reserve(launch.placed.size());
    for (const PlacedBuffer& each : launch.placed)
      texts.push_back(each.buffer.name + " " + each.buffer.element.name + " " + std::to_string(each.buffer.count));
    return texts;
  };
  EXPECT_THAT(described(plans[0][1]), ElementsAre("output float 4096", "buffer 1 float 4096"));
  EXPECT_THAT(described(plans[1][0]),
              ElementsAre("output float 4096", "buffer 1 float 4096", "other memory uint8 32768"));
}

TEST_F(Lineup, AnOutputIsLengthenedOnlyWhereARivalWroteFurther) {
  constexpr std::uint64_t short_bytes = usual_bytes - 1024;
  launch("library", {{in}, {middle}}).uses[1].bytes = short_bytes;
  MemoryUse& rivals = launch_own("sum_tile", in, out, 4096).uses[1];
  const auto length = [&] {
    const std::vector<lineup::Chain> chains{{capture.launches.data()}, {&capture.launches[1]}};
    return lineup::replays_of(chains, source())[0][0].placed[0].buffer.bytes();
  };
  EXPECT_EQ(length(), usual_bytes);
  rivals.changed = short_bytes;
  EXPECT_EQ(length(), short_bytes);
}

TEST(ReadableName, ALibrarysKernelIsNamedByWhatItDoes) {
  using lineup::readable_name;
  EXPECT_EQ(
      readable_name(
          "_ZN2at6native29vectorized_elementwise_kernelILi4ENS0_21CUDAFunctorOnSelf_addIfEESt5arrayIPcLm2EEEEviT0_T1_"),
      "add");
  EXPECT_EQ(readable_name("nvjet_sm90_tst_256x128_64x4_1x2_h_bz_coopA_NNT"),
            "cuBLAS nvjet_sm90_tst_256x128_64x4_1x2_h_bz");
  EXPECT_EQ(readable_name("_Z4tileILi32EEvPf"), "tile<32>");
  EXPECT_EQ(
      readable_name(
          "_ZN8internal5gemvx6kernelIiiffffLb1ELb1ELb1ELb0ELi6ELb0E18cublasGemvParamsExIi30cublasGemvTensorStrided"
          "BatchedIKfES5_S3_IfEfEEENSt9enable_ifIXT5_EvE4typeET11_"),
      "cuBLAS gemvx");
}

}  // namespace
}  // namespace warpmeter::test
