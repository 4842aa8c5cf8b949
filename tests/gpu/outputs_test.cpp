#include "explain/output_wording.hpp"
#include "explain/wording.hpp"
#include "gpu/fixture.hpp"
#include "os/files.hpp"

namespace warpmeter::test {
namespace {

using explain::OutputFault;
using explain::OutputStatus;

class GpuOutputs : public Gpu {
 protected:
  /// The variants of `source`, on 4,096 random floats in `in` and as many zeros in `out`.
  std::vector<explain::Row> check(const std::string& source, const std::string& more = "", RunOptions options = {}) {
    options.counters = false;
    result_ = run(bundle_of(R"(launch = { grid = "4096 / block_size", block = 256 }
        args.in = { count = 4096, fill = "uniform" }
        args.out.count = 4096
        )" + more,
                            "#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)\n" + source),
                  options);
    return rows(result_);
  }

  Result result_;
};

TEST_F(GpuOutputs, AFillIsAnInputAndWritingItAgainIsStillWriting) {
  const auto all = check(R"(
      __global__ void dense(const float* in, float* out) { out[THREAD] = in[THREAD] > 2 ? 1 : 0; }
      __global__ void sparse(const float* in, float* out) { if (in[THREAD] > 2 || THREAD == 7) out[THREAD] = 0; })");
  EXPECT_TRUE(all.at(0).point->outputs.at(0).written);
  EXPECT_EQ(all.at(1).point->outputs.at(0).facts->unwritten, 4095);
  EXPECT_EQ(all.at(1).output.status, OutputStatus::agrees);
}

TEST_F(GpuOutputs, EvidenceOrAMajorityBlamesTheBaseline) {
  const std::string right = "__global__ void right(const float* in, float* out) { out[THREAD] = 2 * in[THREAD]; }\n";
  auto all = check(
      "__global__ void first(const float* in, float* out) { if (THREAD < 4090) out[THREAD] = 2 * in[THREAD]; }\n" +
      right);
  EXPECT_TRUE(says(all.at(0).output.reason, {"6 of 4,096 elements were never written, from index 4,090"}));
  EXPECT_EQ(all.at(1).verdict, stats::Verdict::baseline);
  all = check("__global__ void first(const float* in, float* out) { out[THREAD] = 3 * in[THREAD]; }\n" + right +
              "__global__ void also(const float* in, float* out) { out[THREAD] = in[THREAD] + in[THREAD]; }");
  EXPECT_TRUE(all.at(0).output.is_wrong() && !all.at(0).output.disputed);
  EXPECT_EQ(all.at(2).output.status, OutputStatus::agrees);
}

TEST_F(GpuOutputs, ReadsOutsideShowThroughAMaximumAndAProductWithZero) {
  const auto all = check(R"(
      __global__ void most(const float* in, float* out) { out[THREAD] = fmaxf(in[THREAD], in[THREAD + 1]); }
      __global__ void masked(const float* in, float* out) { out[THREAD] = in[int(THREAD) - 1] * (THREAD > 0 ? in[0] : 0); }
      __global__ void copies(const float* in, float* out) { out[THREAD + 1] = in[THREAD + 1]; })");
  EXPECT_EQ(all.at(0).output.fault, OutputFault::out_of_bounds);
  EXPECT_EQ(all.at(1).output.fault, OutputFault::out_of_bounds);
  EXPECT_TRUE(says(all.at(2).error().value_or(""), {"wrote past the end of “out”"}));
}

TEST_F(GpuOutputs, VectorsStructsAndUntypedBuffersAreComparedNumberByNumber) {
  auto all = check(R"(
      __global__ void plain(const float* in, float* out) { out[THREAD] = in[THREAD] / 3; }
      __global__ void pairs(const float* in, float2* out) {
        if (THREAD < 2048) out[THREAD] = {in[2 * THREAD] * (1.f / 3), in[2 * THREAD + 1] * (1.f / 3)};
      })");
  EXPECT_EQ(all.at(1).output.status, OutputStatus::agrees) << all.at(1).output.reason;
  all = check(R"(struct Hit { char kind; double depth; };
      __global__ void a(const float* in, Hit* out) { out[THREAD].kind = 1; out[THREAD].depth = in[THREAD]; }
      __global__ void b(const float* in, Hit* out) { out[THREAD].kind = 1; out[THREAD].depth = in[THREAD] + (THREAD == 9); })");
  EXPECT_TRUE(says(all.at(1).output.reason, {"1 of 8,192 elements differs, at index 19"}));
  all = check(R"(
      __global__ void a(const float* in, void* out) { if (THREAD < 1024) ((float*)out)[THREAD] = in[THREAD] / 3; }
      __global__ void b(const float* in, void* out) { if (THREAD < 1024) ((float*)out)[THREAD] = in[THREAD] * (1.f / 3); })");
  EXPECT_EQ(all.at(1).output.status, OutputStatus::agrees);
  EXPECT_TRUE(says(all.at(1).output.reason, {"read as float"}));
}

TEST_F(GpuOutputs, ChaosAccusesNobodyAndAnotherFormulaStillDoes) {
  const auto iterating = [](const std::string& name, const std::string& step) {
    return "__global__ void " + name +
           "(const float* in, float* out) { float x = in[THREAD]; for (int k = 0; k < 99; ++k) x = " + step +
           "; out[THREAD] = x; }\n";
  };
  auto all = check(iterating("a", "3.9f * x * (1 - x)") + iterating("b", "3.9f * (x - x * x)"));
  EXPECT_EQ(match_of(all.at(1).outputs), explain::Match::ill_conditioned);
  EXPECT_EQ(all.at(1).output.status, OutputStatus::unchecked);
  all = check(iterating("a", "0.99f * x + 1") + iterating("b", "0.991f * x + 1"));
  EXPECT_TRUE(all.at(1).output.is_wrong());
}

TEST_F(GpuOutputs, AFaultUnderOtherGuardsOrAtTheOwnLaunchCostsNoTime) {
  auto all =
      check("__global__ void k(const float* in, float* out) { if (isnan(in[4096])) __trap(); out[THREAD] = 1; }");
  EXPECT_TRUE(all.at(0).figures.time_ns && all.at(0).point->check->cut_short);
  all = check(
      "__global__ void k(const float* in, float* out) { if (blockDim.x == 256) __trap(); out[THREAD] = in[THREAD]; }",
      "", {.block = "128"});
  EXPECT_TRUE(all.at(0).figures.time_ns && !all.at(0).output.is_wrong());
}

TEST_F(GpuOutputs, ASweepMarksThePointsWhereTheOutputChanges) {
  check(
      "__global__ void k(const float* in, float* out) { out[blockIdx.x * 256 % 4096 + threadIdx.x % 256] = in[THREAD]; "
      "}",
      "", {.sweeps = {{"block", {"256", "512"}}}});
  EXPECT_FALSE(rows(result_, "", 0).at(0).output.is_wrong());
  EXPECT_EQ(rows(result_, "", 1).at(0).output.fault, OutputFault::launch);
}

TEST_F(GpuOutputs, OnlyAStatedCheckFailsTheRun) {
  const os::ScratchFolder folder;
  const std::string file = folder
                               .put("k.cu", R"(
      __global__ void a(float* out) { out[threadIdx.x] = 100; }
      __global__ void b(float* out) { out[threadIdx.x] = 101; })")
                               .string();
  const Printed plain = cli({"run", file, "--no-counters"});
  EXPECT_EQ(plain.status, 0);
  EXPECT_TRUE(says(plain.text, {"is not comparable with “a”", "disagree"}));
  EXPECT_EQ(cli({"run", file, "--no-counters", "--atol", "0.5"}).status, 1);
  const Printed allowed = cli({"run", file, "--no-counters", "--rtol", "0.01"});
  EXPECT_EQ(allowed.status, 0);
  EXPECT_TRUE(says(allowed.text, {"agrees"}));
}

}  // namespace
}  // namespace warpmeter::test
