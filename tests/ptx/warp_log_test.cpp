#include "ptx/warp_log.hpp"

#include <gmock/gmock.h>

#include "compile/compiling.hpp"
#include "cuts/timeline.hpp"
#include "isa/banks.hpp"
#include "support/awkward_kernels.hpp"

namespace warpmeter::test {
namespace {

using WarpLogs = Compiling;

TEST_F(WarpLogs, AwkwardKernelsAssembleWithTheLogAndAnEmptyOneHasNoWarps) {
  for (const char* kernel : {"calls", "assembly", "together", "crowded"}) {
    const compile::Built built = build(awkward_kernels, variant(kernel)).at(0);
    const std::string symbol = code_of(built).symbol;
    const ptx::Program program(built.module->translation().ptx, built.module->functions(), std::array{symbol});
    const ptx::WarpLog log(program);
    EXPECT_THAT(built.module->assemble({ptx::print(log.logging()), {symbol}}),
                testing::HasSubstr(std::string(ptx::WarpLog::variable)))
        << kernel;
    EXPECT_LT(log.words(), 64 * 1024) << kernel;
    EXPECT_TRUE(log.read(std::vector<std::uint64_t>(log.words()), {}).empty()) << kernel;
  }
}

std::uint32_t turns_of(std::uint32_t bytes, bool loads, std::uint64_t (*index)(std::uint64_t)) {
  LaneAddresses lanes;
  for (std::size_t lane = 0; lane < warp_lanes; ++lane) lanes.at(lane) = index(lane) * bytes;
  return isa::bank_turns(lanes, bytes, loads).turns;
}

TEST(BankTurns, WideAccessesAreServedByHalvesAndQuarters) {
  const auto in_a_row = [](std::uint64_t lane) { return lane; };
  const auto down_a_column = [](std::uint64_t lane) { return 32 * lane; };
  const auto in_pairs = [](std::uint64_t lane) { return lane / 2; };
  for (const std::uint32_t bytes : {4U, 8U, 16U}) {
    EXPECT_EQ(turns_of(bytes, true, in_a_row), bytes / 4);
    EXPECT_EQ(turns_of(bytes, true, down_a_column), 32);
    EXPECT_EQ(turns_of(bytes, true, in_pairs), std::max(1U, bytes / 8));
    EXPECT_EQ(turns_of(bytes, false, in_pairs), bytes / 4);
  }
}

TEST(Timelines, ATailIsASecondWaveOnOneSm) {
  std::vector<ptx::BlockSpan> spans(3);
  for (std::size_t block = 0; block < spans.size(); ++block) {
    spans[block].sm = block % 2;
    spans[block].start_ns = 5000 + (block / 2 * 1000);
    spans[block].end_ns = spans[block].start_ns + 1000;
  }
  const Timeline timeline = cuts::timeline_of(spans, 1, 32).value();
  EXPECT_EQ(timeline.length_ns, 2000);
  EXPECT_THAT(timeline.sms, testing::ElementsAre(testing::SizeIs(2), testing::SizeIs(1)));
  EXPECT_EQ(timeline.at_work.front(), 2);
  EXPECT_EQ(timeline.at_work.back(), 1);
  EXPECT_FALSE(cuts::timeline_of(spans, 1, 1000));
}

}  // namespace
}  // namespace warpmeter::test
