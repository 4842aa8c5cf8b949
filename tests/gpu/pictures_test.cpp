#include <fmt/core.h>
#include <gmock/gmock.h>

#include "gpu/fixture.hpp"
#include "sheets/warp_pictures.hpp"

namespace warpmeter::test {
namespace {

class GpuPictures : public Gpu {};

TEST_F(GpuPictures, TheTurnsDrawnAreTheHardwaresAtEveryWidth) {
  std::string toml = "[check]\nexpect = 'different'\n[launch]\ngrid = 1\nblock = 32\n[args]\nout = { count = 32 }\n";
  for (const char* type : {"float", "float2", "float4"}) {
    toml += fmt::format("[[variant]]\nkernel = 'k<{}>'\n", type);
  }
  toml += "[params]\npattern = [0, 1, 2, 3, 4, 5, 6, 7]\n";
  toml.insert(toml.find("[[variant]]"), "pattern = 'pattern'\n");
  const Result result = run(bundle_of(toml, R"(template <class T> __global__ void k(T* out, int pattern) {
  __shared__ T cells[1024];
  const int t = threadIdx.x;
  int i = pattern == 0 ? t : pattern == 1 ? 2 * t : pattern == 2 ? 32 * t : pattern == 3 ? t / 2 : pattern == 4 ? 0
        : pattern == 5 ? t % 2 + t / 4 * 2 : pattern == 6 ? t % 8 : t / 2 * 8;
  cells[i] = out[0];
  __syncthreads();
  const T read = cells[i + gridDim.y - 1];
  out[t] = read;
})"));
  for (std::size_t point = 0; point < point_count(result.axes); ++point) {
    for (const explain::Row& row : rows(result, "", point)) {
      std::map<std::string, std::uint64_t> counted;
      for (const Access& access : row.point->executed.value().accesses)
        counted[row.code()->instructions[access.instruction].opcode] += access.actual;
      std::map<std::string, std::uint64_t> drawn;
      for (const TracedAccess& access : row.point->traces.at(0).warps.at(0).accesses)
        drawn[std::string(access.stores ? "ST" : "LD") + (access.shared ? "S" : "G")] +=
            sheets::cost_of(access, access.executions.at(0)).first;
      EXPECT_EQ(drawn, counted) << row.variant->name << " at pattern " << point;
    }
  }
}

TEST_F(GpuPictures, APathHasEachTripsThreadsAndATimelineEveryBlockWithoutCounters) {
  const Result result = run(bundle_of("[launch]\ngrid = 1001\nblock = 1024\n[args]\nout = { count = 'thread_count' }\n",
                                      R"(__global__ void k(float* out) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int i = 0, trips = int(threadIdx.x % 4) * 1000 - 997; i < trips; ++i)
    x = x * x * 0.5f + x * 0.25f + 1;
  out[blockIdx.x * 1024 + threadIdx.x] = x;
})"),
                            {.counters = false});
  const Trace& trace = result.variants.at(0).points.at(0).traces.at(0);
  ASSERT_EQ(trace.warps.size(), 3);
  EXPECT_EQ(trace.warps[2].block, 1000);
  EXPECT_EQ(trace.warps[2].warp, 31);
  EXPECT_EQ(trace.warps[2].accesses.at(0).executions.at(0).back(), (1001 * 4096) - 4);
  std::map<std::uint32_t, std::uint32_t> lanes_by_trip;
  for (const PathStep& step : trace.warps[1].path) {
    if (step.source.line == 5) lanes_by_trip[step.trip] = step.lanes;
  }
  EXPECT_THAT(lanes_by_trip, testing::IsSupersetOf({testing::Pair(1U, 0xeeeeeeee), testing::Pair(3U, 0xeeeeeeee),
                                                    testing::Pair(4U, 0xcccccccc)}));
  EXPECT_TRUE(trace.warps[1].path_goes_on);
  std::uint32_t blocks = 0;
  for (const auto& sm : trace.timeline.value().sms) {
    for (const BlockRun& each : sm) blocks += each.blocks;
  }
  EXPECT_EQ(blocks, 1001);
}

}  // namespace
}  // namespace warpmeter::test
