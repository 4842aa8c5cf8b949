#include "gpu/fixture.hpp"
#include "os/files.hpp"

namespace warpmeter::test {
namespace {

using GpuLaunches = Gpu;

TEST_F(GpuLaunches, SeveralLaunchesAreSummedAndDescribedByTheLongest) {
  const Result result = run(bundle_of(R"(launch = { grid = 1, block = 32 }
args = { v = { count = 32, fill = 1 }, trips = 10 }
variant = [{ name = "short", kernel = "brief" }, { name = "long", kernel = "spin", args.trips = 20000 },
           { name = "both", kernel = "brief", then = [{ kernel = "spin", args.trips = 20000 }] }])",
                                      R"(__global__ void brief(float* v) { v[threadIdx.x] *= 3; }
__global__ void spin(float* v, int trips) { float x = v[threadIdx.x]; for (int i = 0; i < trips; ++i) x += 1; v[threadIdx.x] = x; })"));
  const auto all = rows(result);
  EXPECT_EQ(all[2].variant->kernel, "spin");
  EXPECT_EQ(all[2].figures.warp_instructions, *all[0].figures.warp_instructions + *all[1].figures.warp_instructions);
  EXPECT_EQ(all[2].point->executed->ops.at(OpsType::fp32), 32 * 20001);
  EXPECT_NEAR(all[2].figures.time_ns->value, all[0].figures.time_ns->value + all[1].figures.time_ns->value, 1500);
  for (const std::size_t launch : {0U, 1U}) {
    const LaunchFacts& facts = all[2].point->launches.at(launch);
    EXPECT_EQ(*all[2].variant->code_of(launch), *all[launch].variant->code);
    EXPECT_EQ(facts.executed.value().instructions, all[launch].point->executed->instructions);
    EXPECT_EQ(facts.counters.at("warp_instructions"), all[launch].point->counters.at("warp_instructions"));
    EXPECT_NEAR(stats::median(facts.timing.value().samples_ns), all[launch].figures.time_ns->value, 1500);
  }

  const Result without = run(result.experiment, {.counters = false});
  for (const std::size_t launch : {0U, 1U}) {
    EXPECT_EQ(without.variants[2].points[0].launches.at(launch).ptx_executed.value().instructions,
              without.variants[launch].points[0].ptx_executed.value().instructions);
  }
}

TEST_F(GpuLaunches, AFileIsReadAndPrintingIsCappedAndAnAssertNamed) {
  const os::ScratchFolder folder;
  folder.put("in.bin", std::string(5 << 20, '\1') + std::string("\7\0\0\0", 4));
  const client::Answer answer = client().ask(
      {.experiment = bundle_of("launch = { grid = 2, block = 64 }\nargs.in = { fill = 'file', from = 'in.bin' }\n",
                               R"(#include <cassert>
__global__ void loud(const int* in) { printf("%d\n", in[5 << 18]); }
__global__ void wrong() { assert(threadIdx.x < 63); })"),
       .options = {.counters = false},
       .folder = folder.path().string()});
  ASSERT_EQ(answer.result.variants.size(), 2) << answer.message;
  EXPECT_TRUE(says(answer.result.variants[0].points[0].printed, {"7\n7\n", "and 96 more lines"}));
  EXPECT_TRUE(says(answer.result.variants[1].error.value_or(""),
                   {"k.cu:3: assert(threadIdx.x < 63) failed", "thread [63,0,0]"}));
}

}  // namespace
}  // namespace warpmeter::test
