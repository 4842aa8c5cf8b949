#include "explain/tuning.hpp"

#include <gmock/gmock.h>

#include "formats/result_file.hpp"
#include "gpu/fixture.hpp"
#include "os/files.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* tuning_data = WARPMETER_TEST_DATA "/tuning/";

class GpuTuning : public Gpu {
 protected:
  /// The result that the command wrote, with what it printed as "printed".
  json answer(std::vector<std::string> arguments, int status = 0) {
    const std::string path = folder_.path() / "result.json";
    arguments.insert(arguments.end(), {"--json", path});
    const Printed printed = cli(arguments, {"XDG_CACHE_HOME=" + folder_.path().string()});
    EXPECT_EQ(printed.status, status) << printed.text;
    json result = json::parse(os::read_file(path));
    result["printed"] = printed.text;
    return result;
  }

  std::string planted_gemm() {
    folder_.put("gemm.cu", "#define PLANTED\n" + os::read_file(std::string(tuning_data) + "gemm.cu"));
    return folder_.put("gemm.toml", os::read_file(std::string(tuning_data) + "gemm.toml"));
  }

  os::ScratchFolder folder_;
};

TEST_F(GpuTuning, ThePlantedFastestIsListedAsWrongAndTheWinnerIsExplainedAndWritten) {
  const std::string toml = planted_gemm();
  const json result = answer({"tune", toml, "--write"});
  EXPECT_EQ(result["tune"]["tried"], 72);
  const Tuning tuning = load_result(folder_.path() / "result.json").tuning.value();
  const Tried& fastest =
      *std::ranges::min_element(tuning.tried, {}, [](const Tried& each) { return each.scores[0].time_ns; });
  EXPECT_EQ(fastest.configuration.name(), "gemm BK=8 BM=64 BN=128 TM=8 TN=4");
  EXPECT_EQ(fastest.scores[0].standing, Standing::differs);
  EXPECT_EQ(explain::ranking(tuning, 0).size(), 71);
  const json& winner = result["variants"][1];
  EXPECT_EQ(result["tune"]["best"][0]["variant"], winner["name"]);
  EXPECT_EQ(winner["points"][0]["output_check"], "agrees");
  EXPECT_EQ(winner["points"][0]["verdict"], "faster");
  EXPECT_EQ(result["waterfalls"][0]["faster"], winner["name"]);
  const json written = answer({"run", toml, "--no-counters", "--no-cuts"});
  EXPECT_EQ(written["variants"][0]["points"].size(), 1);
  EXPECT_EQ(written["variants"][0]["flags"], winner["flags"]);
}

TEST_F(GpuTuning, ASecondSearchGoesOnFromTheFirstAndEachSizeHasItsBest) {
  std::vector<std::string> words{"tune",
                                 planted_gemm(),
                                 "--sweep",
                                 "n=256,2048",
                                 "--where",
                                 "TM >= TN",
                                 "--brief",
                                 "--via",
                                 "env",
                                 "--worker",
                                 std::string(WARPMETER_BIN) + "/warpmeter-worker",
                                 "--budget",
                                 "0"};
  EXPECT_EQ(answer(words)["tune"]["tried"], 16);
  words.back() = "60";
  const json second = answer(words);
  EXPECT_EQ(second["tuning"]["resumed"], 16);
  EXPECT_EQ(second["tune"]["tried"], 54);
  ASSERT_EQ(second["tune"]["best"].size(), 2);
  EXPECT_NE(second["tune"]["best"][0]["variant"], second["tune"]["best"][1]["variant"]);
}

TEST_F(GpuTuning, AMacroOfAProgramIsSweptAndTunedWithItsLaunch) {
  const std::string program = std::string(tuning_data) + "transpose.cu";
  const json swept = answer({"run", program, "--sweep", "TILE=8,16,32,64", "--no-cuts"});
  const json& points = swept["variants"][0]["points"];
  EXPECT_THAT(points[0]["grid"], ElementsAre(375, 375, 1));
  EXPECT_THAT(points[2]["block"], ElementsAre(32, 32, 1));
  EXPECT_EQ(points[0]["outputs"][0]["digest"], points[2]["outputs"][0]["digest"]);
  EXPECT_EQ(points[3]["illegal"], true);
  const json tuned = answer({"tune", program, "--sweep", "TILE=4,16,32", "--brief"});
  EXPECT_NE(tuned["tune"]["best"][0]["values"]["TILE"], "4");
}

TEST_F(GpuTuning, APointThatCannotBePlannedCostsOnlyItself) {
  const Result result =
      run(bundle_of(R"(
params = { n = 1024, TILE = [64, 96, 128] }
launch = { block = "TILE", grid = "n / TILE" }
args.out.count = "n"
variant = [{ name = "k", kernel = "k<{TILE}>" }]
)",
                    "template <int Tile> __global__ void k(int* out) { out[blockIdx.x * Tile + threadIdx.x] = 1; }"));
  EXPECT_TRUE(rows(result, "", 0)[0].figures.time_ns);
  EXPECT_THAT(rows(result, "", 1)[0].error().value(), HasSubstr("not a whole number"));
  EXPECT_TRUE(rows(result, "", 2)[0].figures.time_ns);
}

TEST_F(GpuTuning, EachPointHasItsOwnCodeAndAFailureCostsOnlyItsPoint) {
  const Bundle bundle = bundle_of(R"(
[params]
N = [3, 1, 64, 5, 16]
unused = [1, 2]
[launch]
grid = 256
block = 256
[args]
out = { count = 65536 }
[[variant]]
name = "k"
kernel = "k<{N}, {unused}>"
)",
                                  R"(template <int N, int Unused> __global__ void k(float* out) {
  static_assert(N != 3, "not three");
  __shared__ float cells[N * 32];
  float x = cells[threadIdx.x % (N * 32)] = threadIdx.x % 32;
  __syncthreads();
#pragma unroll
  for (int i = 0; i < N; ++i) x = x * 0.5f + cells[i * 32];
  if (N == 5) __trap();
  out[blockIdx.x * 256 + threadIdx.x] = x;
})");
  for (const bool counters : {true, false}) {
    const Result result = run(bundle, {.counters = counters});
    EXPECT_THAT(rows(result, "", 0)[0].error().value(), HasSubstr("not three"));
    EXPECT_TRUE(rows(result, "", 6)[0].error());
    const auto instructions = [&](std::size_t point) {
      const explain::Figures figures = rows(result, "", point)[0].figures;
      return (counters ? figures.warp_instructions : figures.ptx_instructions).value();
    };
    EXPECT_LT(instructions(2), instructions(8));
    EXPECT_LT(instructions(8), instructions(4));
    EXPECT_EQ(rows(result, "", 4)[0].code()->shared_bytes, 64 * 128);
    EXPECT_FALSE(rows(result, "", 8)[0].code()->instructions.empty());
    EXPECT_EQ(result.variants[0].points[4].timing->samples_ns, result.variants[0].points[5].timing->samples_ns);
    EXPECT_EQ(instructions(4), instructions(5));
  }
}

class GpuTensor : public Gpu {
 protected:
  static Bundle kernels(const std::string& rest) {
    return bundle_of("[launch]\ngrid = 528\nblock = 128\n" + rest,
                     os::read_file(std::string(tuning_data) + "tensor.cu"));
  }
};

TEST_F(GpuTensor, EachTypesOperationsAreCountedExactlyWithAndWithoutCounters) {
  using enum OpsType;
  const std::map<std::string, std::pair<OpsType, std::uint64_t>> products{
      {"fp16", {tensor_fp16, 4 * 16 * 8 * 16}}, {"bf16", {tensor_bf16, 4 * 16 * 8 * 16}},
      {"tf32", {tensor_tf32, 4 * 16 * 8 * 8}},  {"int8", {tensor_int8, 4 * 16 * 8 * 32}},
      {"fp64", {tensor_fp64, 4 * 8 * 8 * 4}},   {"group_fp16", {tensor_fp16, 64 * 8 * 16}},
      {"group_fp8", {tensor_fp8, 64 * 8 * 32}}};
  const int capability = client().ask({.task = protocol::Task::doctor}).diagnosis.devices.at(0).capability;
  if (capability < 80) GTEST_SKIP() << "Most of these types need sm_80.";
  std::string toml =
      "[check]\nexpect = 'different'\n[args]\nin = { count = 128 }\nout = { count = 'thread_count' }\ntrips = 1000\n";
  for (const auto& [name, expected] : products) {
    if (!name.starts_with("group") || capability == 90)
      toml += "[[variant]]\nname = '" + name + "'\nkernel = '" + name + "'\n" +
              (name.starts_with("group") ? "flags = ['-DHOPPER']\n" : "");
  }
  for (const bool counters : {true, false}) {
    const Result result = run(kernels(toml), {.counters = counters, .cuts = false});
    for (const explain::Row& row : rows(result)) {
      SCOPED_TRACE(row.variant->name + (counters ? " by counters: " : " by PTX: ") +
                   row.error().value_or(row.point->counts_missing.value_or("")));
      const auto [type, a_trip] = products.at(row.variant->name);
      const std::optional<Executed>& executed = counters ? row.point->executed : row.point->ptx_executed;
      ASSERT_TRUE(executed && executed->ops.contains(type));
      EXPECT_EQ(executed->ops.at(type), 2 * a_trip * 528 * 1000);
      EXPECT_EQ(row.figures.ops_type, type);
      EXPECT_THAT(row.figures.ops->share_of_peak.value(), testing::AllOf(testing::Gt(0.02), testing::Lt(1.0)));
      if (!counters) continue;
      const std::string id(after(name_of(type), "-"));
      EXPECT_EQ(row.point->counters.at("tensor_" + id), executed->ops.at(type));
      EXPECT_EQ(explain::peak_of(*result.device, *row.point, type, 1).per_second,
                explain::peak_of(*result.device, {}, type, 1).per_second);
    }
  }
}

TEST_F(GpuTensor, Fp8BuffersAreFilledAndComparedAsNumbers) {
  const Result result = run(kernels(R"([args]
in = { count = "thread_count", fill = "uniform", min = 1, max = 100 }
out = { count = "thread_count" }
[[variant]]
name = "float"
kernel = "scale"
[[variant]]
name = "half"
kernel = "scale_in_half"
[[variant]]
name = "negated"
kernel = "negate"
)"),
                            {.counters = false, .cuts = false});
  const std::vector<explain::Row> all = rows(result);
  EXPECT_EQ(all[1].output.status, explain::OutputStatus::agrees);
  EXPECT_EQ(all[2].output.status, explain::OutputStatus::differs);
  const Output& out = all[0].point->outputs.at(0);
  EXPECT_EQ(out.nans, 0);
  EXPECT_EQ(out.facts->least, 2);
  EXPECT_EQ(out.facts->greatest, 192);
}

}  // namespace
}  // namespace warpmeter::test
