#include "compile/compiling.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using Mending = Compiling;
using testing::ElementsAre;

TEST_F(Mending, CodeForOneGpuGetsItsSpecificArchitecture) {
  EXPECT_EQ(code(R"(__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); })").arch, "sm_90a");
  // Only the assembler shows what this one needs.
  EXPECT_EQ(code(R"(__global__ void k() { asm volatile("wg" "mma.fence.sync.aligned;"); })").arch, "sm_90a");
}

TEST_F(Mending, PtxThatTheGpuCannotRunGivesWayToItsOwn) {
  for (const std::string arch : {"compute_90", "compute_120", "compute_100a"})
    EXPECT_EQ(code("__global__ void k() {}", variant("k", "arch = '" + arch + "'")).arch, "sm_90") << arch;
}

TEST_F(Mending, APastedKernelGetsItsStandardHeaders) {
  const Code pasted = code("__global__ void k(uint64_t* a, half* b) {\n *a = 1; *b = __float2half(FLT_MAX); }",
                           variant("k", "flags = ['-Dh=1']"));
  EXPECT_EQ(pasted.parameters.at(0).pointers.at(0).pointee.size, 8);
  EXPECT_EQ(pasted.parameters.at(1).pointers.at(0).pointee.fields.at(0).scalar, Scalar::f16);
}

TEST_F(Mending, AnExtensionIsCompiledWithoutItsBindingAndKeepsItsLines) {
  const auto built = build(R"(#include <torch/extension.h>
#include <c10/cuda/CUDAStream.h>
#define BIND(name, width) void name(torch::Tensor a) { scale<float, width><<<1, 32>>>(a.data_ptr<float>()); }
torch::Tensor first(torch::Tensor a);
template <class T, int N> __global__ void scale(T* p) { p[threadIdx.x] *= N; }
BIND(by_two, 2)
void by_three(at::Tensor a) {
  constexpr int factor = 3;
  AT_DISPATCH_FLOATING_TYPES(a.type(), "scale", [&] { scale<scalar_t, factor><<<1, 32>>>(a.data_ptr<scalar_t>()); });
  scale<scalar_t, kFromTheFramework><<<1, 32>>>(nullptr);
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("by_two", &by_two); })");
  ASSERT_THAT(names_of(built), testing::UnorderedElementsAre("scale<float, 2>", "scale<float, 3>"));
  EXPECT_TRUE(says(built[0].log, {"compiled without their binding to Python"}));
  EXPECT_EQ(sass_of(built[0]).front().source, (SourceLine{0, 5}));
}

TEST_F(Mending, HostCodeNeverBlocksTheKernels) {
  const auto built = build(R"(#include <absent/image.h>
__global__ void k(int* p) { *p = 1; }
int main() { Image image; k<<<1, 1>>>(image.data); })");
  ASSERT_THAT(names_of(built), ElementsAre("k"));
  EXPECT_TRUE(says(built[0].log, {"without absent/image.h, which was not found", "does not compile (k.cu(3)"}));
}

TEST_F(Mending, AnErrorThatTheKernelsHaveIsStillTheirs) {
  const auto error = [&](const std::string& source) { return build(source).at(0).error.value_or("none"); };
  EXPECT_TRUE(says(error("#include \"tile.h\"\n__global__ void k(int* p) { *p = TILE; }"), {"tile.h: No such file"}));
  EXPECT_TRUE(says(error("#include <torch/types.h>\n__global__ void k(int* p) { *p = oops; }"), {"k.cu(2)", "oops"}));
  EXPECT_TRUE(says(error("#define MAKE(n) __global__ void n() { oops; }\n__global__ void k() {}\nMAKE(l)"), {"oops"}));
}

TEST_F(Mending, HeadersThatAMacroOrAFlagNamesAreBundled) {
  const auto built = build_files({{"k.cu", "#define H \"sub/a.h\"\n#include H\n__global__ void k(A a, B b, C c) {}"},
                                  {"sub/a.h", "using A = short;\n#include FROM_FLAG"},
                                  {"sub/b.h", "using B = char;"},
                                  {"c.h", "using C = double;"}},
                                 variant("k", "flags = ['-DFROM_FLAG=\"b.h\"', '-include c.h']"));
  std::vector<std::uint64_t> sizes;
  for (const Parameter& parameter : code_of(built.at(0)).parameters) sizes.push_back(parameter.type.size);
  EXPECT_THAT(sizes, ElementsAre(2, 1, 8));
}

TEST_F(Mending, EveryKernelOfEverySourceIsAVariant) {
  const auto built = build_files({{"a.cu", "static __global__ void k() {}"},
                                  {"b.cu", "static __global__ void k() {}\n__global__ void l() {}"},
                                  {"main.cpp", "int main() {}"}},
                                 "[program]\nsources = ['b.cu', 'main.cpp']");
  ASSERT_THAT(names_of(built), ElementsAre("k", "k in b.cu", "l"));
  EXPECT_EQ(built[2].spec.overrides.source, "b.cu");
}

}  // namespace
}  // namespace warpmeter::test
