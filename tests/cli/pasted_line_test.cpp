#include "formats/experiment_file.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

/// The real command line and worker, on a project of three sources and a header.
class PastedLine : public testing::Test {
 protected:
  PastedLine() {
    folder_.put("include/tile.h", "constexpr int tile = TILE;\n");
    folder_.put("main.cpp", "void launch(float*);\nint main() { launch(nullptr); }\n");
    folder_.put("src/a.cu", "#include \"tile.h\"\n__global__ void first(float* v) { v[threadIdx.x] = tile; }\n");
    folder_.put(
        "src/b.cu",
        "__global__ void second(float* v) { v[threadIdx.x] = 2; }\nvoid launch(float* v) { second<<<1, 96>>>(v); }\n");
  }

  Printed call(std::string_view line) {
    std::vector<std::string> arguments{(os::program_folder() / "warpmeter-cli").string()};
    for (const std::string_view word : split(line, ' ')) arguments.emplace_back(word);
    const os::Finished finished = os::run({std::move(arguments), folder_.path()}, std::chrono::minutes(5));
    return {finished.exit.code, finished.output};
  }

  os::ScratchFolder folder_;
};

TEST_F(PastedLine, InitWritesItsSourcesAndFlagsDown) {
  const Printed printed = call("init nvcc -O3 -arch sm_80 main.cpp -I include -DTILE=4 src/a.cu src/b.cu -lm -o x.cu");
  ASSERT_EQ(printed.status, 0) << printed.text;
  const Experiment written = parse_experiment(os::read_file(folder_.path() / "src/a.toml"), "a.toml");
  EXPECT_EQ(written.program, (ProgramSpec{.sources = {"../main.cpp", "b.cu"}, .flags = {"-O3", "-lm"}}));
  ASSERT_EQ(written.variants.size(), 2);
  EXPECT_EQ(written.variants[1].overrides.source, "b.cu");
  EXPECT_EQ(written.variants[1].arch, "compute_80");
  EXPECT_EQ(setup_of(written, written.variants[1]).launch.block, "96");
  EXPECT_TRUE(says(call("inspect src/a.toml --arch sm_90").text, {"“first”", "“second”", "sm_90 from compute_80"}));
}

TEST_F(PastedLine, TheCommandThatAddsAMissingPartWorks) {
  folder_.put("caller.cu", "void launch(float*);\nint main() { launch(nullptr); }\n");
  for (const char* lacking : {"inspect src/a.cu -DTILE=4", "inspect caller.cu"}) {
    const Printed printed = call(lacking);
    EXPECT_NE(printed.status, 0);
    const std::string_view words = until(after(printed.text, "Add it: warpmeter-cli run "), "\n");
    ASSERT_FALSE(words.empty()) << printed.text;
    EXPECT_EQ(call("inspect " + std::string(words)).status, 0) << words;
  }
}

TEST_F(PastedLine, AWordThatFitsNowhereIsRefused) {
  const auto refusal = [&](std::string_view line) {
    const Printed printed = call(line);
    return printed.status == 2 ? printed.text : "not refused";
  };
  EXPECT_TRUE(says(refusal("inspect src/b.cu src/c.cu"), {"no source src/c.cu"}));
  EXPECT_TRUE(says(refusal("inspect src/b.cu -arhc=sm_80"), {"-arhc", "Did you mean “-arch”?"}));
  EXPECT_TRUE(says(refusal("inspect src/b.cu --listnig ptx"), {"--listnig", "--help"}));
  EXPECT_TRUE(says(refusal("inspect slow-float -O3"), {"“-O3” is not expected", "for a .cu alone"}));
}

}  // namespace
}  // namespace warpmeter::test
