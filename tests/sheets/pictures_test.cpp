#include "sheets/pictures.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/result_file.hpp"
#include "library/library.hpp"
#include "sheets/warp_pictures.hpp"

namespace warpmeter::sheets {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;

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

/// A line's loads or its stores, in global or in shared memory.
using AccessPlace = std::tuple<SourceLine, bool, bool>;

/// What the hardware counted there, for the whole launch.
struct Counted {
  double cost = 0;
  double least = 0;
  Executions executions;
};

Counted counted_for(const Variant& variant, const AccessPlace& place) {
  const auto& [source, shared, stores] = place;
  const std::string opcode = std::string(stores ? "ST" : "LD") + (shared ? "S" : "G");
  const auto& executed = variant.points.at(0).executed.value();
  Counted counted;
  for (const Access& access : executed.accesses) {
    const Instruction& instruction = variant.code->instructions.at(access.instruction);
    if (instruction.source != source || instruction.opcode != opcode) continue;
    counted.cost += static_cast<double>(access.actual);
    counted.least += static_cast<double>(access.ideal);
    counted.executions += executed.instructions.at(access.instruction);
  }
  return counted;
}

/// Of each execution that can be drawn, its cost and its waste.
struct Drawn {
  std::set<double> costs;
  std::set<double> wastes;
};

std::map<AccessPlace, Drawn> drawn_for(const Variant& variant) {
  std::map<AccessPlace, Drawn> drawn;
  for (const Trace& trace : variant.points.at(0).traces) {
    for (const TracedWarp& warp : trace.warps) {
      for (const TracedAccess& access : as_assembled(warp, *variant.code).accesses) {
        Drawn& own = drawn[{access.source, access.shared, access.stores}];
        for (const LaneAddresses& lanes : access.executions) {
          const auto [cost, least] = cost_of(access, lanes);
          own.costs.insert(static_cast<double>(cost));
          own.wastes.insert(static_cast<double>(cost) / static_cast<double>(least));
        }
      }
    }
  }
  return drawn;
}

/// The executions that no trace holds, and that cost less than any in it.
std::uint64_t cheaper_executions(const std::string& built_in, const Variant& variant, const Counted& counted) {
  // In a last trip, the indices are clamped to one element.
  if (built_in == "latency-hiding" && variant.name == "8 loads") return 1792;
  // Whole warps sit out a tree's later trips. The next test has the exact count for one.
  const bool some_sit_out = counted.executions.enabled < warp_lanes * counted.executions.warps;
  return built_in == "reduction" && some_sit_out ? counted.executions.warps : 0;
}

void expect_as_counted(const Drawn& drawn, const Counted& counted, std::uint64_t cheaper) {
  ASSERT_GT(counted.executions.warps, 0);
  EXPECT_GE(counted.cost, *drawn.costs.begin() * static_cast<double>(counted.executions.warps - cheaper));
  EXPECT_LE(counted.cost, *drawn.costs.rbegin() * static_cast<double>(counted.executions.warps));
  EXPECT_THAT(counted.cost / counted.least, AllOf(Ge(*drawn.wastes.begin()), Le(*drawn.wastes.rbegin())));
}

TEST(Pictures, TheSectorsAndTurnsDrawnAreWhatTheHardwareCountedInEveryBuiltIn) {
  std::size_t compared = 0;
  for (const library::Entry& entry : library::entries()) {
    for (const Variant& variant : library::open_result(entry.name).variants) {
      for (const auto& [place, drawn] : drawn_for(variant)) {
        SCOPED_TRACE(fmt::format("{}, {}, line {}", entry.name, variant.name, std::get<SourceLine>(place).line));
        const Counted counted = counted_for(variant, place);
        expect_as_counted(drawn, counted, cheaper_executions(entry.name, variant, counted));
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, 150);
}

TEST(Pictures, AReductionsTurnsAreDrawnTripByTrip) {
  const Result result = library::open_result("reduction");
  const Variant& packed = *std::ranges::find(result.variants, "packed", &Variant::name);
  const TracedWarp& warp = packed.points.at(0).traces.at(0).warps.at(0);
  const TracedAccess& store = *std::ranges::find_if(
      warp.accesses, [](const TracedAccess& each) { return each.source.line == 30 && each.stores; });
  std::vector<std::size_t> turns;
  turns.reserve(store.executions.size());
  for (const LaneAddresses& lanes : store.executions) turns.push_back(cost_of(store, lanes).first);
  EXPECT_THAT(turns, ElementsAre(2, 4, 8, 8));
  // In a block of 256, four warps make the first trip and two the second. The last four take 8, 4, 2 and 1 turns.
  EXPECT_EQ(counted_for(packed, {store.source, true, true}).cost / volume(packed.points.at(0).shape.grid),
            (4 * 2) + (2 * 4) + 8 + 8 + (8 + 4 + 2 + 1));
}

TEST(Pictures, ALineBringsItsVariantAndTheOtherSideShowsTheMatchingAccess) {
  const Result result = library::open_result("reduction");
  const explain::Comparison comparison = explain::compare(result, result.variants[0].group, 0);
  EXPECT_EQ(pictures_of(result, comparison, {.kind = PictureKind::banks, .lines = {{0, 40}}}).at(1).variant->name,
            "halves");
  const std::vector<Picture> pictures = pictures_of(result, comparison, {PictureKind::banks, {"packed", "halves"}});
  EXPECT_EQ(pictures.at(0).line.line, 30);
  EXPECT_EQ(pictures.at(1).line.line, 40);
  EXPECT_EQ(pictures[0].trip, pictures[1].trip);
}

TEST(Pictures, ALoopsSetUpIsNoTrip) {
  const Result result = library::open_result("reduction");
  const std::vector<Picture> pictures =
      pictures_of(result, explain::compare(result, result.variants[0].group, 0), {PictureKind::paths, {"shuffled"}});
  std::vector<std::string> places;
  for (const auto& row : std::get<PathPicture>(pictures.at(0).content).rows) places.push_back(row.place);
  places.resize(5);
  EXPECT_THAT(places, ElementsAre("50", "52, trip 1", "50, trip 1", "52, trip 2", "50, trip 2"));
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
