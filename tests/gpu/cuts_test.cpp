#include "explain/findings.hpp"
#include "gpu/fixture.hpp"
#include "library/library.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using explain::FindingId;

class GpuCuts : public Gpu {
 protected:
  static std::vector<explain::Finding> causes(const Result& result) {
    std::vector<explain::Finding> found = explain::findings_of(result, explain::compare(result, "", 0));
    std::erase_if(found, [](const explain::Finding& each) { return each.kind != explain::FindingKind::cause; });
    return found;
  }

  static Bundle hard(const std::string& name) {
    return library::open_target(WARPMETER_TEST_DATA "/hard/" + name + ".toml");
  }
};

TEST_F(GpuCuts, ACauseIsMeasuredWithoutCountersAndEstimatedWithoutCuts) {
  const explain::Finding measured = causes(run(hard("04-matmul"), {.counters = false})).at(0);
  EXPECT_EQ(measured.id, FindingId::bank_conflicts);
  EXPECT_TRUE(measured.measured);
  EXPECT_GT(measured.share_of_gap, 0.9);
  const Result uncut = run(hard("04-matmul"), {.cuts = false});
  EXPECT_FALSE(causes(uncut).at(0).measured || uncut.variants[1].points[0].cuts);
  EXPECT_NEAR(uncut.method.calibration.value().dram_share, 0.85, 0.15);
}

// The cut's remainders are those of a power of two, which the kernel rules out.
constexpr const char* fragile = R"(__global__ void k(const unsigned* in, unsigned* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned rest = (in[i] + 7 * (i + 3)) % (i + 3);
  if (rest != 0) { ACTION }
  out[i] = in[i] + rest;
})";

TEST_F(GpuCuts, ACutThatFaultsHangsOrStraysIsDiscardedAndHarmsNothing) {
  for (const char* action :
       {"__trap();", "for (long long t = clock64(); clock64() - t < 2e10;);", "out[(1 << 18) + 5] = rest;"}) {
    const Bundle bundle =
        bundle_of("launch = { grid = 1024, block = 256 }\nargs = { in.count = 262144, out.count = 262144 }",
                  replaced(fragile, "ACTION", action));
    const Point point = run(bundle, {.counters = false}).variants.at(0).points.at(0);
    ASSERT_TRUE(point.timing && point.cuts && !point.error) << action;
    EXPECT_EQ(point.cuts->suspects.at(point.cuts->runs.at(0).cut.at(0)).kind, CutKind::division);
    EXPECT_FALSE(point.cuts->runs[0].time_share) << action;
    const Point next = run(bundle, {.counters = false, .cuts = false}).variants.at(0).points.at(0);
    EXPECT_EQ(next.outputs.at(0).digest, point.outputs.at(0).digest);
  }
}

}  // namespace
}  // namespace warpmeter::test
