#include "source/nvcc_line.hpp"
#include "support/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

NvccLine nvcc_line(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  return read_nvcc_line(std::vector<std::string>(words.begin(), words.end()), "/project");
}

TEST(NvccLine, AMakefilesLineIsSortedIntoAnExperiment) {
  const NvccLine line = nvcc_line(
      "/opt/cuda/bin/nvcc -std=c++17 -O3 -DN=8 -D M -w -lineinfo --use_fast_math -Xptxas -v,-O2 -Xcompiler -fPIC,-Wall "
      "-arch=sm_80 -I include,/opt/include -include cstdint -c main.cpp src/k.cu src/more.cu -L lib -lcublas -l m "
      "-rdc=true -ccbin g++-12 --threads 0 -m64 extra.o -o out/bench");
  EXPECT_EQ(line.folder, "/project/src");
  EXPECT_EQ(line.source, "k.cu");
  EXPECT_EQ(line.arch, "compute_80");
  EXPECT_EQ(joined(line.flags, " "),
            "-std=c++17 -DN=8 -DM --use_fast_math -Xptxas=-O2 -I../include -I/opt/include -include=cstdint");
  EXPECT_EQ(joined(line.program.sources, " "), "../main.cpp more.cu");
  EXPECT_EQ(joined(line.program.flags, " "),
            "-O3 -Xcompiler=-fPIC,-Wall -L/project/lib -lcublas -lm -rdc=true -ccbin=g++-12 /project/extra.o");
}

TEST(NvccLine, AnArchitectureBecomesThePtxThatANewerGpuWouldRun) {
  EXPECT_EQ(nvcc_line("k.cu -gencode arch=compute_90a,code=sm_90a").arch, "compute_90a");
  EXPECT_EQ(nvcc_line("k.cu --generate-code=arch=compute_86,code=[sm_86,compute_86]").arch, "compute_86");
  EXPECT_EQ(nvcc_line("k.cu -arch sm_75").arch, "compute_75");
  for (const char* own : {"k.cu -arch=native", "k.cu -arch=sm_35",
                          "k.cu -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90"})
    EXPECT_EQ(nvcc_line(own).arch, "") << own;
}

TEST(NvccLine, AMistakeIsNamedWithItsRemedy) {
  const auto error = [](const char* line) { return error_of([&] { nvcc_line(line); }); };
  EXPECT_TRUE(says(error("k.cu --use-fast-math"), {"--use-fast-math is no flag", "Did you mean “--use_fast_math”?"}));
  EXPECT_TRUE(says(error("k.cu 1024"), {"“1024” is not a source", "--arg 1024"}));
  EXPECT_TRUE(says(error("k.cu -arch=90"), {"not an architecture", "sm_90"}));
  EXPECT_TRUE(says(error("k.cu -I"), {"-I needs a value"}));
  EXPECT_TRUE(says(error("k.cu -D=3"), {"On the command line", "does not define a macro"}));
  EXPECT_TRUE(says(error("k.cu -G=1"), {"takes no value"}));
  EXPECT_TRUE(says(error("nvcc -O3"), {"Name a source"}));
}

}  // namespace
}  // namespace warpmeter::test
