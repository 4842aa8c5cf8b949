#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "library/library.hpp"
#include "protocol/apply.hpp"
#include "support/errors.hpp"

namespace warpmeter::protocol {
namespace {

using test::error_of;
using test::says;

TEST(Protocol, ARequestSurvivesTheWireOnOneLine) {
  const Request sent{.experiment = library::open_target("division-order"),
                     .options = {.grid = "8, 2",
                                 .set = {{"n", "1e6"}},
                                 .sweeps = {{"block", {"32", "8x8"}}},
                                 .cache = Cache::warm,
                                 .stalls = true},
                     .resume = Resume{.step = 3, .dropped = {{1, 2}}}};
  const std::string line = encode(sent);
  EXPECT_EQ(line.find('\n'), line.size() - 1);
  const Request received = decode_request(line);
  EXPECT_EQ(received.experiment, sent.experiment);
  EXPECT_EQ(received.options, sent.options);
  EXPECT_EQ(received.resume->dropped, sent.resume->dropped);
}

std::string upload_line(std::string bytes) {
  return encode(Request{.task = Task::upload, .upload = Upload{.bytes = std::move(bytes)}});
}

TEST(Protocol, AnUploadCarriesAnyBytesOnOneLineAtLittleCost) {
  std::string noise(Upload::most_bytes, '\0');
  std::ranges::generate(noise, std::mt19937(static_cast<unsigned>(noise.size())));
  for (const std::string& bytes : {noise, std::string("%n\n%p\t%%\r"), std::string()}) {
    const std::string line = upload_line(bytes);
    EXPECT_EQ(line.find('\n'), line.size() - 1);
    EXPECT_LT(line.size(), 2000 + (bytes.size() * 101 / 100));
    EXPECT_TRUE(decode_request(line).upload.value().bytes == bytes);
  }
  EXPECT_LT(upload_line(std::string(Upload::most_bytes, '\0')).size(), 2000);
}

TEST(Protocol, AnUploadThatIsTooLargeOrCutShortIsRefused) {
  const std::string whole = upload_line("some bytes");
  for (const std::string& line :
       {upload_line(std::string(Upload::most_bytes + 1, '\0')), whole.substr(0, whole.size() - 3)})
    EXPECT_TRUE(says(error_of<SetupError>([&] { decode_request(line); }), {"could not be read"}));
}

TEST(Protocol, EventsRebuildARecordedPoint) {
  const Result recorded = library::recording("three-loops").value();
  const Point& point = recorded.variants[1].points[0];
  Result skeleton = recorded;
  skeleton.variants[1].points[0] = Point{{.shape = point.shape}};
  Result built;
  for (const Event& event : std::vector<Event>{
           Started{skeleton}, Timed{{1, 0}, {*point.timing}}, OutputsChecked{{1, 0}, point.outputs, point.check},
           Counted{{1, 0}, {point.counters}}, InstructionsCounted{{1, 0}, {*point.executed}},
           CutsTimed{{1, 0}, *point.cuts}, Traced{{1, 0}, point.traces}}) {
    EXPECT_TRUE(protocol::apply(decode_event(encode(event)), built));
  }
  EXPECT_EQ(encode(Started{built}), encode(Started{recorded}));
  EXPECT_FALSE(protocol::apply(Progress{}, built));
}

TEST(Protocol, ALaunchThatFailsAfterItsPreviewKeepsNoTime) {
  Result result = library::recording("three-loops").value();
  protocol::apply(Failed{{1, 0}, "It wrote past the end."}, result);
  EXPECT_FALSE(result.variants[1].points[0].timing);
  EXPECT_EQ(result.variants[1].error, "It wrote past the end.");
}

TEST(Protocol, FiguresThatLeaveTheirListingAreRefusedAndChangeNothing) {
  Result result = library::recording("three-loops").value();
  const std::string before = encode(Started{result});
  const Result two_points{.variants = {{.points = {Point{}, Point{}}}}};
  for (const Event& event : std::vector<Event>{
           InstructionsCounted{{}, {Executed{.instructions = {{}}}}},
           InstructionsCounted{{}, {Executed{.accesses = {{99999}}}}}, Sampled{{}, {{StallSamples{99999}}}},
           Disassembled{{{0, 0}}, {{.target = 7}}}, MethodKnown{{.timer_step_ns = -1}}, Started{two_points}}) {
    EXPECT_TRUE(says(error_of<SetupError>([&] { protocol::apply(event, result); }), {"do not fit together"}));
    EXPECT_EQ(encode(Started{result}), before);
  }
}

TEST(Protocol, WhatWasOnlyCompiledTakesNoMeasurement) {
  Result result{.variants = {{.points = {Point{}}}}};
  const std::string before = encode(Started{result});
  for (const Event& event : std::vector<Event>{Timed{{}, {Timing{{1000}}}}, Counted{{}, {Counters{{"dram_read", 8}}}},
                                               InstructionsCounted{}, InstructionsCounted{.ptx = true}, Sampled{}}) {
    EXPECT_TRUE(says(error_of<SetupError>([&] { protocol::apply(event, result); }), {"name no GPU"}));
    EXPECT_EQ(encode(Started{result}), before);
  }
}

TEST(Protocol, AnImpossibleReadingCostsOnlyItself) {
  Result result{.device = Device{}, .variants = {{.points = {Point{}}}}};
  protocol::apply(Timed{{}, {Timing{{1000, 0}}}}, result);
  protocol::apply(Counted{{}, {Counters{{"dram_read", -1}, {"dram_written", 8}}}}, result);
  const Point& point = result.variants[0].points[0];
  EXPECT_FALSE(point.timing);
  EXPECT_TRUE(says(point.error.value_or(""), {"timer", "Run again"}));
  EXPECT_EQ(point.counters, (Counters{{"dram_written", 8}}));
  protocol::apply(Timed{{}, {Timing{{1000}}}}, result);
  EXPECT_FALSE(point.error);
}

TEST(Protocol, APointThatCannotBePlannedCostsNoOtherPointItsCode) {
  const auto code = [](std::uint32_t registers) { return std::make_shared<const Code>(Code{.registers = registers}); };
  const auto point = [](std::optional<std::size_t> build, const char* error) {
    Point made;
    made.build = build;
    made.illegal = error != nullptr;
    if (made.illegal) made.error = error;
    made.digest = made.illegal ? "" : "digest";
    return made;
  };
  Result result{
      .device = Device{},
      .variants = {{.code = code(10),
                    .points = {point({}, "no whole grid"), point({}, "other arguments"), point({}, nullptr)}}}};
  const Variant& variant = result.variants[0];
  protocol::apply(Compiled{{0, 0}, point(0, "no whole grid"), {code(20)}}, result);
  protocol::apply(Compiled{{0, 1}, point(1, nullptr), {code(30)}}, result);
  protocol::apply(Compiled{{0, 2}, point(2, nullptr), {code(40)}}, result);
  EXPECT_EQ(variant.points[0].error, "no whole grid");
  EXPECT_FALSE(variant.points[1].error);
  EXPECT_EQ(variant.code_at(variant.points[2], 0)->registers, 40);

  protocol::apply(Failed{.cell = {0, 1}, .message = "too many threads", .illegal = true}, result);
  protocol::apply(Compiled{{0, 1}, point(1, nullptr), {code(30)}}, result);
  EXPECT_EQ(variant.points[1].error, "too many threads");
  EXPECT_EQ(variant.builds.size(), 3);
}

TEST(Protocol, NoiseAndStrayFiguresAreRefused) {
  EXPECT_TRUE(says(error_of<SetupError>([] { decode_event("Welcome to the cluster"); }),
                   {"Welcome to the cluster", "one version"}));
  EXPECT_TRUE(says(error_of<SetupError>([] { decode_event(R"({"event":"novel"})"); }), {"could not be read"}));
  Result empty;
  EXPECT_TRUE(says(error_of<SetupError>([&] { protocol::apply(Counted{{0, 0}}, empty); }), {"never announced"}));
}

}  // namespace
}  // namespace warpmeter::protocol
