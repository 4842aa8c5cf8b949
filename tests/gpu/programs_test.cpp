// The programs in data/programs, each with the outcome that its author would want.
#include "gpu/fixture.hpp"
#include "os/files.hpp"
#include "support/triton.hpp"

namespace warpmeter::test {
namespace {

using nlohmann::json;

const std::string programs = WARPMETER_TEST_DATA "/programs/";

struct Measured {
  std::string text;
  json result;

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const json& variant : result.at("variants")) all.push_back(variant.at("name"));
    return all;
  }

  [[nodiscard]] const json& point(std::size_t variant, std::size_t at = 0) const {
    return result.at("variants").at(variant).at("points").at(at);
  }

  [[nodiscard]] double time_ns(std::size_t variant, std::size_t at = 0) const {
    return point(variant, at).at("time_ns").at("median");
  }

  /// What the variants hold under `key`, at their first point.
  [[nodiscard]] std::set<json> all(const std::string& key) const {
    std::set<json> values;
    for (const json& variant : result.at("variants")) values.insert(variant.at("points").at(0).at(key));
    return values;
  }
};

Measured measured(std::vector<std::string> arguments) {
  const os::ScratchFolder folder;
  const std::string file = (folder.path() / "result.json").string();
  arguments.insert(arguments.begin(), {"run", "--json", file});
  const Printed printed = cli(std::move(arguments));
  EXPECT_EQ(printed.status, 0) << printed.text;
  return {printed.text, json::parse(os::read_file(file))};
}

Measured timed(const std::string& name, std::vector<std::string> more = {}) {
  more.insert(more.begin(), {programs + name, "--no-counters"});
  return measured(std::move(more));
}

using Names = std::vector<std::string>;
using Values = std::set<json>;
using GpuAsItRan = Gpu;
using GpuLineup = Gpu;

TEST_F(GpuAsItRan, AWarmUpOnZerosIsNotWhatIsMeasured) {
  const Measured run = timed("warmup_zero.cu");
  ASSERT_EQ(run.names(), (Names{"hist_plain", "hist_match"}));
  EXPECT_NEAR(run.time_ns(1) / run.time_ns(0), 1, 0.2);
  EXPECT_EQ(run.all("replay"), Values{"faithful"});
}

TEST_F(GpuAsItRan, TheSamePointersWithNewDataAreAnotherVariant) {
  const Measured run = timed("sorted_dev.cu");
  ASSERT_EQ(run.names(), (Names{"gather (after make_sorted)", "gather (after make_random)"}));
  EXPECT_GT(run.time_ns(1) / run.time_ns(0), 2);
}

TEST_F(GpuAsItRan, DeviceMallocHasTheProgramsHeap) {
  const Measured run = timed("devmalloc.cu");
  EXPECT_NEAR(run.time_ns(0) / run.point(0).at("in_program_ns").get<double>(), 1, 0.3);
}

TEST_F(GpuAsItRan, PageMigrationIsSaidFirst) {
  EXPECT_TRUE(says(timed("managed.cu").text, {"In the program “add” took", "(page migration)"}));
}

TEST_F(GpuAsItRan, AnL2WindowMakesAVariant) {
  EXPECT_EQ(timed("persist.cu").names(), (Names{"look (no L2 window)", "look (L2 window)"}));
}

TEST_F(GpuAsItRan, LaunchesThatOverlapHaveTheirSpan) {
  const Measured run = timed("streams.cu");
  ASSERT_EQ(run.names(), (Names{"whole", "chunk × 4"}));
  EXPECT_NEAR(run.time_ns(1) / run.time_ns(0), 1, 0.3);
  EXPECT_TRUE(says(run.text, {"Sum of launches"}));
}

TEST_F(GpuAsItRan, TexturesAndGraphsAreReplayed) {
  EXPECT_EQ(timed("texture_or_graph.cu").all("replay"), Values{"faithful"});
  EXPECT_EQ(timed("texture_or_graph.cu", {"-D", "GRAPH"}).all("replay"), Values{"faithful"});
}

TEST_F(GpuAsItRan, EveryLaunchOver4GiBIsKept) { EXPECT_EQ(timed("big5.cu").names().size(), 6); }

TEST_F(GpuAsItRan, CublasIsARowAndAllAgreeWithIt) {
  const Measured run = measured({programs + "hgemm.cu"});
  ASSERT_EQ(run.names().size(), 6);
  EXPECT_TRUE(run.names().front().starts_with("cuBLAS"));
  EXPECT_EQ(run.all("output_check"), Values{"agrees"});
  EXPECT_TRUE(says(run.text, {"TFLOP/s"}));
}

TEST_F(GpuAsItRan, ASizeThatTheLaunchDoesNotFollowIsRefusedWithTheRemedy) {
  const Printed printed = cli({"run", programs + "hgemm.cu", "--set", "M=4096", "--set", "N=4096", "--set", "K=4096"});
  EXPECT_EQ(printed.status, 2);
  EXPECT_TRUE(says(printed.text, {"--arg"}));
}

TEST_F(GpuAsItRan, UnusualLaunchesWriteTheSameBytesOrKeepTheirTime) {
  const Measured run = timed("unusual.cu");
  ASSERT_EQ(run.names(), (Names{"list", "pinned", "pool", "address", "texture", "surface", "cluster", "thrust"}));
  for (const std::size_t variant : {0U, 1U, 2U, 3U, 4U, 6U, 7U})
    EXPECT_EQ(run.point(variant).at("in_program").at("bytes"), "identical") << variant;
  EXPECT_EQ(run.point(5).at("time_ns"), nullptr);
  EXPECT_GT(run.point(5).at("in_program_ns"), 0);
}

TEST_F(GpuAsItRan, ConstantsTablesOfPointersAndACooperativeLaunchAreReplayed) {
  const Measured run = timed("mixed.cu", {"--arg", "hello"});
  EXPECT_TRUE(says(run.text, {"hello: no error", "“tick” is launched in a loop", "  last 1023"}));
  for (const json& seen : run.all("in_program")) EXPECT_EQ(seen.at("bytes"), "identical");
}

TEST_F(GpuAsItRan, PyTorchAndTritonAreNamedRivalsWithCheckedOutputs) {
  if (!has_triton()) GTEST_SKIP() << "Triton is not installed";
  const Measured run = measured({"--", "python3", programs + "softmax.py"});
  ASSERT_EQ(run.names(), (Names{"eager", "torch.compile", "triton", "triton, short"}));
  for (const std::size_t variant : {0U, 1U, 2U}) EXPECT_EQ(run.point(variant).at("output_check"), "agrees");
  EXPECT_EQ(run.point(3).at("output_check"), "differs");
  EXPECT_TRUE(says(run.text, {"softmax.py:14"}));
}

TEST_F(GpuAsItRan, EachOfABeginnersMistakesIsSaidInPlainWords) {
  EXPECT_TRUE(says(cli({"run", WARPMETER_TEST_DATA "/outputs/known/vadd.cu", "--no-counters"}).text,
                   {"64 of 1,000,000 elements", "only the first 256", "past the end", "2,048 threads",
                    "“a”, “b”, “c” do not point to device memory"}));
}

TEST_F(GpuLineup, StepsHaveSharesAndNoRatio) {
  const Measured run = timed("stages_not_rivals.cu");
  EXPECT_TRUE(says(run.text, {"3 steps take", "“diffuse” is"}));
  EXPECT_EQ(run.all("ratio"), Values{nullptr});
}

TEST_F(GpuLineup, AHostLoopIsASweepAndAValueReachesBothKernels) {
  EXPECT_TRUE(says(timed("loop_is_the_sweep.cu").text, {"over the sweep", "slower than “shifted”"}));
  const Measured run = timed("loop_is_the_sweep.cu", {"--sweep", "gap=1,16"});
  EXPECT_GT(run.time_ns(1, 1) / run.time_ns(1, 0), 3);
}

TEST_F(GpuLineup, AKernelThatAnArgumentWouldChooseIsOffered) {
  const Measured run = timed("chosen_by_argument.cu");
  ASSERT_EQ(run.names(), (Names{"by_rows", "by_columns"}));
  EXPECT_GT(run.time_ns(1) / run.time_ns(0), 2);
}

TEST_F(GpuLineup, ZerosWrittenOverZerosCountAsWritten) {
  EXPECT_TRUE(
      says(measured({WARPMETER_TEST_DATA "/cases/10-fma-contraction.cu"}).text, {"area[0] is 0,", "-fmad=false"}));
}

TEST_F(GpuLineup, ThrustsZerosAreSetAsideAndAKernelThatWritesNothingIsNot) {
  const Measured run = timed("thrust_vectors.cu");
  EXPECT_EQ(run.names(), (Names{"twice", "forgetful"}));
  EXPECT_TRUE(says(run.text, {"only prepares data"}));
}

TEST_F(GpuLineup, TheBlockComesFromTheFilesOwnLaunch) {
  const Measured run = timed("guessed_block.cu");
  EXPECT_EQ(run.all("block"), Values{json::array({32, 32, 1})});
  EXPECT_FALSE(run.all("output_check").contains("differs"));
}

TEST_F(GpuLineup, AFileIsBuiltAsItsAuthorBuildsIt) {
  EXPECT_EQ(measured({programs + "kernels_elsewhere.cu", programs + "kernels_elsewhere_part.cu"}).names().size(), 2);
  EXPECT_TRUE(says(cli({"run", programs + "kernels_elsewhere.cu"}).text, {"launch_both", "kernels_elsewhere_part.cu"}));
  for (const std::string name : {"host_header_missing.cu", "snippet_no_includes.cu"})
    EXPECT_FALSE(timed(name).all("time_ns").contains(nullptr)) << name;
}

TEST_F(GpuLineup, CodeForOneArchitectureGetsIt) {
  if (timed("snippet_no_includes.cu").result.at("device").at("capability") != 90) GTEST_SKIP() << "Not a Hopper";
  EXPECT_FALSE(timed("needs_sm90a.cu").all("time_ns").contains(nullptr));
}

}  // namespace
}  // namespace warpmeter::test
