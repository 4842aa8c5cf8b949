#include "compile/program.hpp"
#include "compile/compiling.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

class WholeProgram : public Compiling {
 protected:
  /// Its sources are the files that are no headers.
  compile::Program program_of(const std::vector<TextFile>& files, const std::vector<std::string>& flags = {}) {
    ProgramSpec spec{.flags = flags};
    for (const TextFile& file : std::span(files).subspan(1)) {
      if (!file.path.ends_with(".h")) spec.sources.push_back(file.path);
    }
    return build_program(cache_.toolkit(), {.files = files, .source = files.front().path, .arch = "sm_90"}, spec,
                         folder_);
  }

  static std::string output_of(const compile::Program& program) {
    if (program.executable.empty()) return why_not_built(program) + "\n" + program.log;
    return os::run({.arguments = {program.executable.string()}}, std::chrono::seconds(60)).output;
  }

  os::ScratchFolder folder_;
};

TEST_F(WholeProgram, SourcesOfThreeLanguagesAreLinkedWithTheirFlags) {
  const compile::Program program = program_of(
      {{"k.cu",
        R"(__global__ void k(uint64_t* p) { asm volatile("wg" "mma.fence.sync.aligned;"); } int two() { return 2; })"},
       {"src/main.cpp", "#include \"../both.h\"\nint main() { printf(\"%d\", two() + three() + FOUR); }"},
       {"three.c", "int three(void) { int class = 3; return class; }"},
       {"both.h", "#include <cstdio>\nint two();\nextern \"C\" int three();"}},
      {"-O2", "-Xcompiler=-DFOUR=4", "-lm", "-lnvToolsExt"});
  EXPECT_EQ(output_of(program), "9");
  ASSERT_EQ(program.parts.size(), 1);
  EXPECT_EQ(program.parts[0].unit.arch, "sm_90a");
  EXPECT_TRUE(says(program.parts[0].ptx, {".entry", ".loc"}));
  EXPECT_TRUE(says(program.parts[0].log, {"registers"}));
}

TEST_F(WholeProgram, RelocatableCodeLinksAndHasSignatures) {
  const compile::Program program =
      program_of({{"k.cu",
                   "#include <cstdio>\n__device__ int far();\n__global__ void k(int* out) { *out = far(); }\n"
                   "int main() { std::printf(\"ran\"); }"},
                  {"far.cu", "__device__ int far() { return 1; }"}},
                 {"-rdc=true"});
  EXPECT_EQ(output_of(program), "ran");
  ASSERT_EQ(program.parts.size(), 2);
  const compile::ModulePtr twin = cache_.get(debug_twin(program.parts[0].unit)).get();
  EXPECT_EQ(twin->signatures().functions.at("k(int*)").at(0).name, "out");
}

TEST_F(WholeProgram, LibrariesThatItCallsAreLinkedUnasked) {
  const std::string text = R"(#include <cstdio>
#include <nvrtc.h>
#include <omp.h>
int main() {
  int threads = 0;
#pragma omp parallel num_threads(2)
  threads = omp_get_num_threads();
  std::printf("%d %s", threads, nvrtcGetErrorString(NVRTC_SUCCESS));
})";
  EXPECT_EQ(output_of(program_of({{"k.cu", text}})), "2 NVRTC_SUCCESS");
}

TEST_F(WholeProgram, WhatItLacksIsNamedWithTheFlagThatAddsIt) {
  EXPECT_TRUE(says(why_not_built(program_of({{"k.cpp", "void launch(int);\nint main() { launch(1); }"}})),
                   {"does not build", "'launch'", "Name the source"}));
  EXPECT_TRUE(says(why_not_built(program_of({{"k.cpp", "#include \"timer.h\""}})), {"timer.h", "-I"}));
  EXPECT_TRUE(says(why_not_built(program_of({{"k.cpp", "int main() {}"}}, {"-labsent"})), {"-labsent", "-L"}));
}

}  // namespace
}  // namespace warpmeter::test
