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
              testing::Each(HasSubstr("8 blocks, 100% of its warps: its places for warps are full")));
}

// Three warps stand for all, so each line's drawn cost over its least must be the counters' for the whole launch.
TEST(Pictures, TheSectorsAndTurnsDrawnAreWhatTheHardwareCounted) {
  std::size_t compared = 0;
  for (const char* name : {"coalescing", "transpose", "matrix-multiply"}) {
    for (const Variant& variant : library::open_result(name).variants) {
      const Point& point = variant.points.at(0);
      std::map<std::pair<SourceLine, std::string>, std::pair<std::uint64_t, std::uint64_t>> counted;
      for (const Access& access : point.executed.value().accesses) {
        const Instruction& instruction = variant.code->instructions.at(access.instruction);
        auto& [cost, executions] = counted[{instruction.source, instruction.opcode}];
        cost += access.actual;
        executions += point.executed->instructions.at(access.instruction).warps;
      }
      std::map<std::pair<SourceLine, std::string>, std::set<std::size_t>> drawn;
      for (const TracedAccess& access : point.traces.at(0).warps.at(1).accesses) {
        const std::string opcode = std::string(access.stores ? "ST" : "LD") + (access.shared ? "S" : "G");
        drawn[{access.source, opcode}].insert(cost_of(access, access.executions.front()).first);
      }
      for (const auto& [place, costs] : drawn) {
        const auto [cost, executions] = counted[place];
        ASSERT_GT(executions, 0) << variant.name << ", line " << place.first.line;
        EXPECT_GE(cost, *costs.begin() * executions) << variant.name << ", line " << place.first.line;
        EXPECT_LE(cost, *costs.rbegin() * executions) << variant.name << ", line " << place.first.line;
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, 30);
}

TEST(Pictures, AResultFromBeforeTracesSaysWhyItHasNone) {
  const Result result = load_result(WARPMETER_TEST_DATA "/recorded/case-07.json");
  EXPECT_THAT(verdicts(result, result.variants[0].group, {PictureKind::sectors}),
              testing::Each(HasSubstr("It has no trace")));
}

}  // namespace
}  // namespace warpmeter::sheets
