#include <fmt/core.h>

#include <algorithm>

#include "compile/compiling.hpp"
#include "plan/arguments.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using Signature = Compiling;
using Listing = Compiling;
using Texts = std::vector<std::string>;

std::string described(const Layout& layout) {
  std::string text = fmt::format("{}/{}", layout.name, layout.size);
  for (const Field& field : layout.fields) {
    text += fmt::format(" {}@{}:{}", field.path, field.offset, name_of(field.scalar));
    if (field.count != 1) text += fmt::format("[{}]", field.count);
  }
  return text;
}

Texts parameters_of(const Code& code) {
  Texts all;
  for (const Parameter& parameter : code.parameters) {
    std::string text = parameter.name + " " + described(parameter.type);
    for (const PointerField& pointer : parameter.pointers)
      text += fmt::format(" {}@{}->{}", pointer.path, pointer.offset, described(pointer.pointee));
    all.push_back(text);
  }
  return all;
}

Texts symbols_of(const Code& code) {
  Texts all;
  for (const Symbol& symbol : code.symbols)
    all.push_back(fmt::format("{}[{}] {}", symbol.name, symbol.count, symbol.element.name));
  std::ranges::sort(all);
  return all;
}

TEST_F(Signature, ScalarsPointersAndUnnamedParameters) {
  EXPECT_EQ(parameters_of(code("typedef unsigned long long u64; enum Mode : unsigned char { a, b = 200 };\n"
                               "__global__ void k(const float* __restrict__ in, u64 n, bool, signed char c, void* raw, "
                               "Mode m, double, struct Opaque* o) {}")),
            (Texts{"in float*/8 @0->float/4 @0:float", "n unsigned long long/8 @0:uint64", "2 bool/1 @0:bool",
                   "c signed char/1 @0:int8", "raw void*/8 @0->void/1 @0:uint8", "m Mode/1 @0:uint8",
                   "6 double/8 @0:double", "o Opaque*/8 @0->Opaque/1 @0:uint8"}));
}

TEST_F(Signature, StructsAreFlattened) {
  EXPECT_EQ(
      parameters_of(code("struct Base { char tag; }; struct Node { Node* next; };\n"
                         "struct Image : Base { float2* pixels; int size[2][3]; struct { double gain; } lens; static "
                         "const int k = 1; };\n"
                         "__global__ void k(Image image, int3 dim, Node* list) { image.pixels[dim.x].x = image.tag; "
                         "list->next = list; }")),
      (Texts{
          "image Image/48 .tag@0:int8 .size@16:int32[6] .lens.gain@40:double .pixels@8->float2/8 .x@0:float .y@4:float",
          "dim int3/12 .x@0:int32 .y@4:int32 .z@8:int32", "list Node*/8 @0->Node/8"}));
}

TEST_F(Signature, SixteenBitFloats) {
  const Code halves = code(
      "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n__global__ void k(half h, half2* p, __nv_bfloat16* b) { p->x = "
      "h; }");
  EXPECT_EQ(halves.compiler, "NVRTC");
  EXPECT_EQ(parameters_of(halves), (Texts{"h __half/2 @0:half", "p __half2*/8 @0->__half2/4 .x@0:half .y@2:half",
                                          "b __nv_bfloat16*/8 @0->__nv_bfloat16/2 @0:bfloat16"}));
}

TEST_F(Signature, ParameterPacksAndMacros) {
  const auto built = build(
      "template <class... T> __global__ void pack(T... values) {}\n"
      "#define MAKE(name) __global__ void name(int* name##_out) {}\nMAKE(made)",
      variant("pack<int, float>") + variant("made"));
  const auto& packed = code_of(built[0]).parameters;
  ASSERT_EQ(packed.size(), 2);
  EXPECT_NE(packed[0].name, packed[1].name);
  EXPECT_EQ(code_of(built[1]).parameters.at(0).name, "made_out");
}

TEST_F(Signature, AKernelKnowsTheVariablesThatItUses) {
  for (const char* extra : {"", "int main() {}"}) {
    const auto built =
        build(std::string("__constant__ float lut[4][8]; __device__ int total; __device__ int total2;\n"
                          "namespace ns { __device__ double2 pair; } static __device__ int own[2];\n"
                          "__global__ void a(int i) { __shared__ int s[9]; s[i] = i; total = lut[i][1] + s[2]; }\n"
                          "__global__ void b(int i) { ns::pair.x = total2 + own[i]++; }\n") +
              extra);
    EXPECT_EQ(symbols_of(code_of(built.at(0))), (Texts{"lut[32] float", "total[1] int"}));
    EXPECT_EQ(symbols_of(code_of(built.at(1))), (Texts{"ns::pair[1] double2", "own[2] int", "total2[1] int"}));
  }
}

TEST_F(Signature, ForumStyleFilesCompile) {
  EXPECT_EQ(names_of(build(read_text_file(WARPMETER_TEST_DATA "/cases/02-double-literal.cu"))),
            (Texts{"sim::relax<float>", "sim::relax_typed<float>", "sim::relax_looks_double"}));
  const auto shades = build(read_text_file(WARPMETER_TEST_DATA "/cases/13-constant-lut.cu"));
  EXPECT_EQ(symbols_of(code_of(shades.at(0))),
            (Texts{"c_lut[256] float", "d_gain[1] float", "d_shade[2097152] float"}));
}

TEST_F(Listing, RegistersStackSpillsAndSharedMemory) {
  const auto built = build(R"(
__global__ void k(float* p, int i) { __shared__ float s[256]; s[i] = p[0]; __syncthreads(); p[1] = s[3]; }
__global__ void k_local(float* p, int i) { float a[32]; for (int j = 0; j < 32; ++j) a[j] = p[j]; a[i] += 1; p[0] = a[i / 2]; }
__global__ void k_wide(volatile float* p) {
  float a[64];
  for (int j = 0; j < 64; ++j) a[j] = p[j];
  for (int j = 0; j < 64; ++j) p[j] = a[63 - j];
})",
                           variant("k") + variant("k_local") + variant("k_wide", "flags = ['-maxrregcount=32']"));
  EXPECT_EQ(code_of(built[0]).shared_bytes, 1024);
  EXPECT_EQ(code_of(built[0]).stack_bytes, 0);
  EXPECT_EQ(code_of(built[1]).stack_bytes, 128);
  EXPECT_EQ(code_of(built[1]).spill_store_bytes, 0);
  EXPECT_EQ(code_of(built[2]).registers, 32);
  EXPECT_GT(code_of(built[2]).spill_store_bytes, 0);
  EXPECT_GT(code_of(built[2]).spill_load_bytes, 0);
}

constexpr const char* looping = R"(__device__ __noinline__ float helper(float x) { return x * 3; }
__global__ void k(float* p, int n) {
#pragma unroll 1
  for (int i = 0; i < n; ++i)
    p[i] = helper(p[i]) / p[0];
  atomicAdd(p, 1.0f);
}
)";

const Instruction& first(const std::vector<Instruction>& all, const std::string& opcode) {
  return all.at(static_cast<std::size_t>(std::ranges::find(all, opcode, &Instruction::opcode) - all.begin()));
}

bool calls(const std::vector<Instruction>& all, const std::string& routine) {
  return std::ranges::any_of(all, [&](const Instruction& each) {
    return each.opcode == "CALL" && each.target && contains(all.at(*each.target).routine, routine);
  });
}

TEST_F(Listing, SassHasLinesRoutinesAndBranchTargets) {
  const std::vector<Instruction> all = sass_of(build(looping).at(0));
  EXPECT_EQ(first(all, "STG").source.line, 5);
  EXPECT_EQ(first(all, "REDG").source.line, 6);
  EXPECT_TRUE(calls(all, "helper"));
  EXPECT_TRUE(calls(all, "div_rn"));
  EXPECT_EQ(all.back().opcode, "RET");
  bool loops = false;
  for (std::size_t i = 0; i < all.size(); ++i) {
    EXPECT_EQ(all[i].offset, 16 * i);
    EXPECT_FALSE(contains(all[i].operands, "`")) << all[i].text();
    if (all[i].opcode != "BRA") continue;
    EXPECT_TRUE(says(all[i].operands, {offset_text(all.at(all[i].target.value()).offset)}));
    loops = loops || *all[i].target < i;
  }
  EXPECT_TRUE(loops);
}

TEST_F(Listing, ADebugBuildListsTheFunctionsThatItCalls) {
  const std::vector<Instruction> all = sass_of(build(looping, variant("k", "flags = ['-G']")).at(0));
  EXPECT_TRUE(calls(all, "helper"));
  const auto multiply = std::ranges::find_if(
      all, [](const Instruction& each) { return each.routine == "helper" && each.opcode == "FMUL"; });
  ASSERT_NE(multiply, all.end());
  EXPECT_EQ(multiply->source.line, 1);
}

TEST_F(Listing, PtxHasLinesAndCalleesAndNoOtherKernel) {
  const Code kernel = code(std::string(looping) + "__global__ void other() {}");
  EXPECT_TRUE(says(ptx_of(kernel), {".entry _Z1kPfi(", ".func", "mul.f32"}));
  EXPECT_FALSE(contains(ptx_of(kernel), "other"));
  std::map<std::string, std::uint32_t> lines;
  for (const PtxLine& line : kernel.ptx) lines[line.text.substr(0, 6)] = line.source.line;
  EXPECT_EQ(lines["  div."], 5);
  EXPECT_EQ(lines["  atom"], 6);
}

TEST_F(Listing, TheTemporaryFolderShowsNowhere) {
  const auto built = build(
      "#include <assert.h>\n#include <stdio.h>\n"
      "static __global__ void k(int* p) { assert(p[0] > 0); printf(\"%s\", __FILE__); }");
  EXPECT_FALSE(contains(ptx_of(code_of(built.at(0))) + built[0].log, scratch_.path().filename().string()));
  EXPECT_EQ(symbols_of(code_of(built[0])), Texts{});
}

TEST_F(Listing, ARealGridBarrierIsPlannedAsACooperativeLaunch) {
  const Code compiled =
      code("#include <cooperative_groups.h>\n__global__ void k() { cooperative_groups::this_grid().sync(); }");
  plan::BufferPlanner buffers;
  EXPECT_TRUE(plan::plan_launch({}, {}, compiled, {}, buffers).cooperative);
}

}  // namespace
}  // namespace warpmeter::test
