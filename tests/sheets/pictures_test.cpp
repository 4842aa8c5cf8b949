#include "sheets/pictures.hpp"

#include <gmock/gmock.h>

#include "formats/result_file.hpp"
#include "library/library.hpp"
#include "sheets/warp_pictures.hpp"

namespace warpmeter::sheets {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> verdicts(const Result& result, const std::string& group, const PictureChoice& choice) {
  std::vector<std::string> texts;
  for (const Picture& each : pictures_of(result, explain::compare(result, group, 0), choice))
    texts.push_back(each.variant->name + ": " + each.verdict);
  return texts;
}

TEST(Pictures, EachKindSaysWhatTheRecordedWarpsAndBlocksDid) {
  EXPECT_THAT(verdicts(library::open_result("coalescing"), "stride", {PictureKind::sectors, {"stride 1", "stride 8"}}),
              ElementsAre("stride 1: 4 sectors in 1 cache line: 128 of 128 bytes are used",
                          "stride 8: 32 sectors in 8 cache lines: 128 of 1,024 bytes are used"));
  const Result transpose = library::open_result("transpose");
  EXPECT_THAT(verdicts(transpose, transpose.variants[0].group, {PictureKind::banks}),
              ElementsAre("tile 32 wide: 32 turns, where 1 would do", "tile 33 wide: 1 turn, with no conflict"));
  EXPECT_THAT(verdicts(library::open_result("divergence"), "two paths", {PictureKind::paths}),
              ElementsAre(HasSubstr("of 32 threads are at work"), HasSubstr("All 32 threads")));
  const Result occupancy = library::open_result("occupancy");
  EXPECT_THAT(verdicts(occupancy, "grid size", {PictureKind::blocks, {"8 blocks", "32 blocks an SM"}}),
              ElementsAre(HasSubstr("Less than one wave"), HasSubstr("4 waves")));
  EXPECT_THAT(verdicts(occupancy, "grid size", {PictureKind::occupancy}),
              testing::Each(HasSubstr("8 blocks, 100% occupancy: limited by warps")));
}

/// The accesses of one line and opcode, as the hardware counted them for the whole launch.
struct Counted {
  std::uint64_t cost = 0;
  std::uint64_t executions = 0;
};

Counted counted_for(const Variant& variant, const TracedAccess& traced) {
  const std::string opcode = std::string(traced.stores ? "ST" : "LD") + (traced.shared ? "S" : "G");
  const auto& executed = variant.points.at(0).executed.value();
  Counted counted;
  for (const Access& access : executed.accesses) {
    const Instruction& instruction = variant.code->instructions.at(access.instruction);
    if (instruction.source != traced.source || instruction.opcode != opcode) continue;
    counted.cost += access.actual;
    counted.executions += executed.instructions.at(access.instruction).warps;
  }
  return counted;
}

void expect_as_counted(const Variant& variant, const TracedWarp& warp, const TracedAccess& access) {
  SCOPED_TRACE(variant.name + ", line " + std::to_string(access.source.line));
  const Counted counted = counted_for(variant, access);
  ASSERT_GT(counted.executions, 0);
  // A line may load from several buffers, and the counts are of them all.
  std::set<std::size_t> drawn;
  for (const TracedAccess& each : warp.accesses) {
    if (each.source != access.source || each.shared != access.shared || each.stores != access.stores) continue;
    for (const LaneAddresses& lanes : each.executions) drawn.insert(cost_of(each, lanes).first);
  }
  EXPECT_GE(counted.cost, *drawn.begin() * counted.executions);
  EXPECT_LE(counted.cost, *drawn.rbegin() * counted.executions);
}

TEST(Pictures, TheSectorsAndTurnsDrawnAreWhatTheHardwareCounted) {
  std::size_t compared = 0;
  for (const char* name : {"coalescing", "transpose", "matrix-multiply"}) {
    for (const Variant& variant : library::open_result(name).variants) {
      const TracedWarp warp = as_assembled(variant.points.at(0).traces.at(0).warps.at(1), *variant.code);
      for (const TracedAccess& access : warp.accesses) expect_as_counted(variant, warp, access);
      compared += warp.accesses.size();
    }
  }
  EXPECT_GT(compared, 30);
}

TEST(Pictures, LoadsThatTheAssemblerMergedShowNoConflictThatTheyDoNotHave) {
  const Result result = library::open_result("matrix-multiply");
  const Variant& tiles = result.variants.back();
  for (const TracedAccess& access : as_assembled(tiles.points.at(0).traces.at(0).warps.at(0), *tiles.code).accesses) {
    if (!access.shared || access.stores) continue;
    EXPECT_EQ(access.bytes, 16) << access.source.line;
    EXPECT_EQ(waste_of(access), 1) << access.source.line;
  }
}

TEST(Pictures, AResultFromBeforeTracesSaysWhyItHasNone) {
  const Result result = load_result(WARPMETER_TEST_DATA "/recorded/case-07.json");
  EXPECT_THAT(verdicts(result, result.variants[0].group, {PictureKind::sectors}),
              testing::Each(HasSubstr("It has no trace")));
}

}  // namespace
}  // namespace warpmeter::sheets
