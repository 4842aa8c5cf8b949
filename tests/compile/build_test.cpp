#include "compile/compiling.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using Build = Compiling;
using Names = std::vector<std::string>;

constexpr const char* kinds = R"(
template <int N> __global__ void tile(float* p) { static_assert(N < 100, "too large"); p[0] = N; }
namespace ns { __global__ void f(int* p) { p[0] = 1; } }
extern "C" __global__ void plain(int* p) { p[0] = 2; }
__global__ void over(int* ints) { ints[0] = 3; }
__global__ void over(float* floats) { floats[0] = 4; }
static __global__ void hidden(int* p) { p[0] = 5; }
namespace { __global__ void nameless(int* p) { p[0] = 6; } }
template <class T> __global__ void typed(T* p) { p[0] = 7; }
template __global__ void typed<double>(double*);
__global__ void nothing() {}
)";
constexpr const char* host_code = "#include <vector>\nint main() { return std::vector<int>(1)[0]; }\n";

const Names every_kind{"ns::f",  "plain",    "over(int*)",    "over(float*)",
                       "hidden", "nameless", "typed<double>", "nothing"};

TEST_F(Build, EveryKernelIsAVariantInSourceOrder) {
  const auto built = build(kinds);
  ASSERT_EQ(names_of(built), every_kind);
  EXPECT_EQ(code_of(built[0]).compiler, "NVRTC");
  EXPECT_EQ(code_of(built[0]).arch, "sm_90");
  EXPECT_EQ(code_of(built[3]).parameters.at(0).name, "floats");
  EXPECT_EQ(built[0].module, built[7].module);
}

TEST_F(Build, HostCodeFallsBackToNvcc) {
  const auto built = build(std::string(kinds) + host_code);
  ASSERT_EQ(names_of(built), every_kind);
  EXPECT_EQ(code_of(built[0]).compiler, "nvcc");
  EXPECT_GT(code_of(built[5]).registers, 0);
}

TEST_F(Build, KernelsAreNamedAsInCpp) {
  const Names names{"tile<1>", "tile<1 + 1>", "ns::f", "f", "over(float *)", "hidden", "nameless", "typed<int>"};
  std::string variants;
  for (const std::string& name : names) variants += variant(name);
  for (const char* extra : {"", host_code}) {
    const auto built = build(std::string(kinds) + extra, variants);
    ASSERT_EQ(names_of(built), names);
    EXPECT_TRUE(says(code_of(built[1]).symbol, {"tileILi2E"}));
    EXPECT_EQ(code_of(built[4]).parameters.at(0).name, "floats");
    EXPECT_EQ(code_of(built[7]).parameters.at(0).pointers.at(0).pointee.name, "int");
  }
}

TEST_F(Build, ABadVariantFailsAlone) {
  const auto built = build(kinds, variant("tile<1>") + variant("tile<200>") + variant("plane") + variant("over") +
                                      variant("plain") + variant("tile"));
  EXPECT_TRUE(built[0].module && built[4].module);
  EXPECT_TRUE(says(built[1].error.value_or(""), {"k.cu(2)", "too large"}));
  EXPECT_TRUE(says(built[2].error.value_or(""), {"no kernel “plane”", "Did you mean “plain”?"}));
  EXPECT_TRUE(says(built[3].error.value_or(""), {"over(int*)", "over(float*)"}));
  EXPECT_TRUE(says(built[5].error.value_or(""), {"A template needs its arguments"}));
}

TEST_F(Build, AMisspeltTemplateIsOfferedItsName) {
  const auto built = build(kinds, variant("tyle<1>") + variant("plain"));
  EXPECT_TRUE(says(built[0].error.value_or(""), {"no kernel “tyle<1>”", "Did you mean “tile<…>”?"}));
  EXPECT_TRUE(built[1].module);
}

TEST_F(Build, ATemplateDoesNotTakeAnotherVariantsArguments) {
  const auto built = build(kinds, variant("tile<1>") + variant("tile"));
  EXPECT_TRUE(built[0].module);
  EXPECT_TRUE(says(built[1].error.value_or(""), {"A template needs its arguments"}));
}

TEST_F(Build, ACompileErrorNamesTheUsersFileAndLine) {
  const auto built =
      build_files({{"src/k.cu", "#include \"../inc/a.h\"\n"}, {"inc/a.h", "\n\n__device__ int f() { return oops; }"}});
  ASSERT_EQ(built.size(), 1);
  EXPECT_TRUE(says(built[0].error.value_or(""), {"inc/a.h(3)", "oops"}));
  EXPECT_FALSE(contains(built[0].log, scratch_.path().string())) << built[0].log;
}

TEST_F(Build, ASourceWithoutKernelsIsBadInput) {
  EXPECT_TRUE(
      says(error_of([&] { build("__device__ int f() { return 1; }"); }), {"k.cu defines no kernel", "__global__"}));
}

TEST_F(Build, WarningsAreKeptAndTheResourceReportIsNot) {
  const auto built = build("__global__ void k() {\n int unused; }");
  EXPECT_TRUE(says(built.at(0).log, {"k.cu(2)", "unused"}));
  EXPECT_FALSE(contains(built[0].log, "ptxas")) << built[0].log;
}

TEST_F(Build, FlagsShapeEachVariantsCode) {
  const auto with = [](const std::string& name, const std::string& line) {
    return variant("k", "name = '" + name + "'\n" + line);
  };
  const auto built = build(
      "#ifndef N\n#define N 1\n#endif\n__global__ void k(float* p) { p[N] = sinf(p[0]) * p[1] + p[2]; }",
      with("a", "") + with("fast", "flags = ['--use_fast_math']") +
          with("unfused", "flags = ['-fmad=false', '-use_fast_math']") + with("macro", "flags = ['-DN=(100 + 11)']") +
          with("debug", "flags = ['-G']") + with("old", "arch = 'compute_75'"));
  EXPECT_FALSE(contains(ptx_of(code_of(built[0])), "sin.approx"));
  EXPECT_TRUE(says(ptx_of(code_of(built[1])), {"sin.approx", "fma.rn"}));
  EXPECT_FALSE(contains(ptx_of(code_of(built[2])), "fma.rn"));
  EXPECT_TRUE(says(ptx_of(code_of(built[3])), {"+444]"}));
  EXPECT_TRUE(says(ptx_of(code_of(built[4])), {"call.uni"}));
  EXPECT_EQ(code_of(built[5]).arch, "sm_90 from compute_75");
  EXPECT_GT(code_of(built[5]).registers, 0);
  EXPECT_TRUE(says(built[5].module->translation().ptx, {".target sm_75"}));
}

TEST_F(Build, NvrtcTakesEveryAllowedFlag) {
  const Code all = code("__global__ void k(float* p) { p[0] /= p[1]; }",
                        variant("k",
                                "flags = '--ftz=true --prec-div=false --prec-sqrt=false -maxrregcount 32 --restrict "
                                "--extra-device-vectorization -std=c++20 --expt-relaxed-constexpr --extended-lambda "
                                "-O3 -lineinfo -Xptxas -O1,-dlcm=cg'"));
  EXPECT_EQ(all.compiler, "NVRTC");
  EXPECT_TRUE(says(ptx_of(all), {"div.full.ftz"}));
}

TEST_F(Build, AnUnknownArchitectureFailsItsVariantAlone) {
  const auto built = build("__global__ void k() {}", variant("k") + variant("k", "name = 'old'\narch = 'compute_20'"));
  EXPECT_TRUE(built[0].module);
  EXPECT_TRUE(says(built[1].error.value_or(""), {"compute_20"}));
}

TEST_F(Build, HeadersAndOddNamesKeepTheirLines) {
  for (const char* extra : {"", host_code}) {
    const auto built =
        build_files({{"mes noyaux/été $x.cu",
                      std::string("#include <dé.h>\n__global__ void k(float* p) {\n p[0] = twice(p[1]); }\n") + extra},
                     {"../en tête/dé.h", "\n\n\n__device__ float twice(float x) { return x * 2.5f; }"}},
                    variant("k", "flags = ['-I../en tête']"));
    std::map<std::string, SourceLine> lines;
    for (const Instruction& each : sass_of(built.at(0))) lines[each.opcode] = each.source;
    EXPECT_EQ(lines["FMUL"], (SourceLine{1, 4}));
    EXPECT_EQ(lines["STG"], (SourceLine{0, 3}));
    for (const PtxLine& line : code_of(built[0]).ptx) lines[line.text.substr(0, 5)] = line.source;
    EXPECT_EQ(lines["  mul"], (SourceLine{1, 4}));
  }
}

TEST_F(Build, CubsOwnKernelIsNoVariant) {
  const auto built = build(read_text_file(WARPMETER_TEST_DATA "/cases/14-reduction-ladder.cu"));
  EXPECT_EQ(names_of(built), (Names{"fill", "sum_atomic", "sum_tree", "sum_tile", "sum_cub", "sum_partial"}));
}

TEST_F(Build, AnUnchangedSourceIsCompiledOnceAndLeavesNoFiles) {
  const auto first = build("__global__ void k() {}");
  EXPECT_EQ(build("__global__ void k() {}").at(0).module, first.at(0).module);
  EXPECT_NE(build("__global__ void k() { }").at(0).module, first.at(0).module);
  EXPECT_TRUE(std::filesystem::is_empty(scratch_.path()));
}

TEST_F(Build, MissingToolsAreNamedWithTheRemedy) {
  compile::Toolkit toolkit = cache_.toolkit();
  toolkit.nvcc = toolkit.nvdisasm = std::nullopt;
  compile::Unit unit{.files = {{"k.cu", "__global__ void k() {}"}}, .source = "k.cu", .arch = "sm_90"};
  const compile::Module module(toolkit, unit, scratch_.path());
  EXPECT_TRUE(says(module.disassembly().get().missing.value_or(""), {"nvdisasm was not found", "setup.sh"}));
  unit.files[0].text = host_code;
  EXPECT_TRUE(says(translate(toolkit, unit, scratch_.path()).log, {"nvcc was not found", "setup.sh"}));
  EXPECT_TRUE(
      says(error_of<SetupError>([&] { translate({}, unit, scratch_.path()); }), {"No CUDA compiler", "setup.sh"}));
}

}  // namespace
}  // namespace warpmeter::test
