#include <gtest/gtest.h>

#include "os/files.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"

namespace warpmeter::test {
namespace {

constexpr const char* kernel =
    "__global__ void k(float* out, int n) { out[blockIdx.x * blockDim.x + threadIdx.x] = n; }";

class LoneSource : public testing::Test {
 protected:
  Printed command(const std::string& name, const std::string& source, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {name, folder_.put("my k.cu", source).string()});
    return cli(more, {test::no_gpu});
  }

  os::ScratchFolder folder_;
  std::filesystem::path toml_ = folder_.path() / "my k.toml";
};

TEST_F(LoneSource, InitWritesAnExperimentThatCompiles) {
  const Printed printed = command("init", kernel);
  ASSERT_EQ(printed.status, 0) << printed.text;
  EXPECT_TRUE(says(os::read_file(toml_), {"source = \"my k.cu\"", "# guess", "[[variant]]"}));
  EXPECT_EQ(cli({"inspect", toml_.string()}, {test::no_gpu}).status, 0);
}

TEST_F(LoneSource, HostCodeThatBreaksLaterIsLeftOutAndSaidSo) {
  ASSERT_EQ(command("init", kernel).status, 0);
  folder_.put("my k.cu", std::string(kernel) + "\nint host() { return missing; }\n");
  EXPECT_TRUE(says(cli({"inspect", toml_.string()}, {test::no_gpu}).text, {"without host code", "k.cu(2)"}));
}

TEST_F(LoneSource, InitReplacesNothing) {
  folder_.put("my k.toml", "mine");
  const Printed printed = command("init", kernel);
  EXPECT_EQ(printed.status, 2);
  EXPECT_TRUE(says(printed.text, {"my k.toml exists", "Rename or delete"}));
  EXPECT_EQ(os::read_file(toml_), "mine");
  EXPECT_EQ(cli({"init", "three-loops"}).status, 2);
}

TEST_F(LoneSource, ACompileErrorIsStatusOneAndWritesNothing) {
  for (const char* name : {"init", "run"}) {
    const Printed printed = command(name, "__global__ void k() {\n  oops;\n}");
    EXPECT_EQ(printed.status, 1);
    EXPECT_TRUE(says(printed.text, {"my k.cu(2)", "oops"}));
  }
  EXPECT_FALSE(std::filesystem::exists(toml_));
}

TEST_F(LoneSource, ATemplateAsksForALineThatWorks) {
  const std::string source = "template <typename T, int N> __global__ void tile(T* out) { out[threadIdx.x] = N; }\n";
  const std::string line = "template __global__ void tile<float, 32>(float* out);";
  const Printed printed = command("init", source);
  EXPECT_EQ(printed.status, 2);
  EXPECT_TRUE(says(printed.text, {"“tile” needs its arguments", line}));
  EXPECT_EQ(command("init", source + line).status, 0);
}

TEST_F(LoneSource, RunOwnsUpToItsGuessesAndNeedsAGpu) {
  const Printed printed = command("run", kernel, {"--set", "n=1e6"});
  EXPECT_EQ(printed.status, 3);
  EXPECT_TRUE(says(printed.text, {"are guesses", "--set (n)", "warpmeter-cli init", "NVIDIA driver"}));
  EXPECT_EQ(command("run", kernel, {"--set", "m=1"}).status, 2);
  EXPECT_FALSE(std::filesystem::exists(toml_));
}

}  // namespace
}  // namespace warpmeter::test
