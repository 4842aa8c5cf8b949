#include <algorithm>

#include "compile/compiling.hpp"
#include "formats/experiment_edit.hpp"
#include "formats/experiment_file.hpp"
#include "formats/proposal_file.hpp"
#include "guess/correction.hpp"
#include "guess/proposal.hpp"
#include "plan/arguments.hpp"
#include "source/outline.hpp"
#include "support/programs.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

constexpr std::uint64_t usual_n = 1 << 22;

class Proposing : public Compiling {
 protected:
  void propose(const std::string& source) {
    compiled_ = {.experiment = bundle_of("", source)};
    for (const compile::Built& built : build(source))
      compiled_.variants.push_back({.name = built.spec.name,
                                    .kernel = built.spec.kernel,
                                    .build_log = built.log,
                                    .code = std::make_shared<Code>(code_of(built))});
    adopt(guess::propose(compiled_));
  }

  void adopt(Proposal proposal) {
    proposal_ = std::move(proposal);
    toml_ = proposal_toml(proposal_, compiled_.experiment);
    experiment_ = parse_experiment(toml_.text, toml_.path);
    std::vector<const Code*> kernels;
    for (const VariantSpec& spec : experiment_.variants) {
      kernels.push_back(&code_named(spec.name));
      plan::check_args_are_named(experiment_, spec.overrides.args, {&kernels.back(), 1});
      launch(spec.name);
    }
    plan::check_args_are_named(experiment_, experiment_.setup.args, kernels);
  }

  void propose_case(const std::string& file) { propose(read_text_file(WARPMETER_TEST_DATA "/cases/" + file)); }

  const Code& code_named(const std::string& name) {
    return *std::ranges::find(compiled_.variants, name, &Variant::name)->code;
  }

  Launch launch(const std::string& name, const RunOptions& options = {}) {
    const auto spec = std::ranges::find(experiment_.variants, name, &VariantSpec::name);
    if (spec == experiment_.variants.end()) throw std::runtime_error(name + " is not in\n" + text());
    plan::BufferPlanner buffers;
    return plan::plan_launch(experiment_, *spec, code_named(name),
                             plan::evaluate_shape(experiment_, *spec, options, 132), buffers);
  }

  BufferPlan buffer(const std::string& name, std::size_t position, const RunOptions& options = {}) {
    return launch(name, options).arguments.at(position).pointers.at(0).buffer;
  }

  std::uint64_t integer(const std::string& name, std::size_t position, std::size_t offset = 0) {
    return load_bits(Scalar::u32, &launch(name).arguments.at(position).bytes.at(offset));
  }

  [[nodiscard]] std::vector<std::string> grouped_names() const {
    std::vector<std::string> names(experiment_.variants.size());
    std::ranges::transform(experiment_.variants, names.begin(),
                           [](const VariantSpec& spec) { return spec.group + ":" + spec.name; });
    return names;
  }

  [[nodiscard]] const std::string& text() const { return toml_.text; }

  Result compiled_;
  Proposal proposal_;
  TextFile toml_;
  Experiment experiment_;
};

TEST_F(Proposing, InstancesOfATemplateShareAnInput) {
  propose_case("02-double-literal.cu");
  EXPECT_EQ(experiment_.variants.size(), 3);
  EXPECT_EQ(launch("sim::relax<float>").shape.grid, (Dim3{usual_n / 256, 1, 1}));
  EXPECT_EQ(buffer("sim::relax<float>", 0), buffer("sim::relax_looks_double", 0));
  EXPECT_EQ(buffer("sim::relax<float>", 0).fill, Fill::uniform);
  EXPECT_EQ(integer("sim::relax<float>", 1), usual_n);
  EXPECT_EQ(integer("sim::relax<float>", 2), 100);
  EXPECT_THAT(proposal_.notes, testing::IsEmpty());
  for (const std::string_view line : split(text(), '\n')) {
    const bool stated = std::ranges::any_of(std::array{"format", "title", "description", "source", "name", "kernel"},
                                            [&](const char* key) { return line.starts_with(key); });
    EXPECT_TRUE(stated || !contains(line, " = ") || contains(line, "# guess: ")) << line;
  }
}

TEST_F(Proposing, AVolumeGetsThreeDimensionsAndItsTableIsFilled) {
  propose_case("13-constant-lut.cu");
  const Launch shade = launch("shade_const");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    EXPECT_EQ(shade.shape.grid.at(axis) * shade.shape.block.at(axis), 128);
    EXPECT_EQ(integer("shade_const", 1, 4 * axis), 128);
  }
  ASSERT_EQ(shade.symbols.size(), 3);
  for (const SymbolPlan& symbol : shade.symbols) EXPECT_EQ(symbol.filled, symbol.buffer.name == "c_lut");
  EXPECT_THAT(proposal_.notes, testing::ElementsAre(testing::HasSubstr("main() has not been run")));
}

TEST_F(Proposing, OnlyTheReductionThatAsksGetsDynamicSharedMemory) {
  propose_case("14-reduction-ladder.cu");
  ASSERT_EQ(experiment_.variants.size(), 6);
  for (const VariantSpec& spec : experiment_.variants) {
    EXPECT_EQ(launch(spec.name).shape.shared_bytes, spec.name == "sum_tree" ? 1024 : 0) << spec.name;
    EXPECT_EQ(launch(spec.name).shape.block, (Dim3{256, 1, 1})) << spec.name;
  }
  EXPECT_EQ(launch("sum_tree", {.block = "1024"}).shape.shared_bytes, 4096);
  EXPECT_EQ(buffer("sum_atomic", 0).fill, Fill::uniform);
  EXPECT_EQ(buffer("sum_atomic", 1).fill, Fill::zero);
}

TEST_F(Proposing, BlocksKeepToTilesBoundsArraysAndAsserts) {
  propose(R"(
__global__ void flip(float* to, float* from, int n) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int k = 0; k < 32; k += 8) tile[y + k][x] = from[(top + y + k) * n + left + x];
  __syncthreads();
  for (int k = 0; k < 32; k += 8) to[(left + y + k) * n + top + x] = tile[x][y + k];
}
__global__ void __launch_bounds__(96) bounded(int* a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void staged(int* b) {
  __shared__ int stage[64];
  stage[threadIdx.x] = threadIdx.x;
  __syncthreads();
  b[blockIdx.x * blockDim.x + threadIdx.x] = stage[threadIdx.x ^ 1];
}
__global__ void one_warp(int* c) { assert(threadIdx.x < 32); c[threadIdx.x] = 1; })");
  EXPECT_EQ(launch("flip").shape.block, (Dim3{32, 8, 1}));
  EXPECT_EQ(launch("flip").shape.grid, (Dim3{64, 64, 1}));
  EXPECT_EQ(buffer("flip", 0).fill, Fill::zero);
  EXPECT_EQ(buffer("flip", 1).fill, Fill::uniform);
  EXPECT_EQ(buffer("flip", 1, {.set = {{"n", "1000"}}}).count, 1024 * 1024);
  EXPECT_EQ(launch("bounded").shape.block[0], 96);
  EXPECT_GE(buffer("bounded", 0).count, launch("bounded").shape.grid[0] * 96);
  EXPECT_EQ(launch("staged").shape.block[0], 64);
  EXPECT_EQ(launch("one_warp").shape.block[0], 32);
  EXPECT_EQ(launch("one_warp").shape.grid[0], 1);
}

TEST_F(Proposing, ATileThatThreadsStepThroughGetsTheBlockThatFillsIt) {
  propose(R"(
__global__ void quads(const float* in, float* out, int n) {
  const int top = blockIdx.y * 32 + threadIdx.y, left = blockIdx.x * 32 + threadIdx.x;
  for (int y = 0; y < 2; ++y)
    for (int x = 0; x < 2; ++x) {
      const int at = (top + y * blockDim.y) * n + left + x * blockDim.x;
      out[at] = 2 * in[at];
    }
}
__global__ void pairs(const float* in, float* out, int n) {
  const int at = (blockIdx.y * blockDim.y + threadIdx.y) * n + blockIdx.x * 2 * blockDim.x + threadIdx.x;
  out[at] = 2 * in[at];
})");
  EXPECT_EQ(launch("quads").shape.block, (Dim3{16, 16, 1}));
  EXPECT_EQ(launch("quads").shape.grid, (Dim3{64, 64, 1}));
  EXPECT_EQ(launch("pairs").shape.grid, (Dim3{128, 128, 1})) << "2 is no tile";
}

TEST_F(Proposing, BuffersReachAsFarAsTheKernelsIndex) {
  propose(R"(
#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void triples(float* xyz, int quux, int frob) {
  if (I < quux) for (int k = 0; k < frob; ++k) xyz[3 * I + 2] *= xyz[3 * I];
}
__global__ void halo(const float* u, float* v) { v[I] = u[I] + u[I + 2]; }
__global__ void gather(const signed char* at, const double* u, double* v) { v[I] = u[at[I]]; }
__global__ void by_row(const float* m, float* sums, int rows, int cols) {
  for (int c = threadIdx.x; c < cols; c += blockDim.x) atomicAdd(sums + blockIdx.x, m[blockIdx.x * cols + c]);
})");
  EXPECT_EQ(buffer("triples", 0).count, 3 * usual_n);
  EXPECT_EQ(integer("triples", 1), usual_n);
  EXPECT_EQ(integer("triples", 2), 100);
  EXPECT_GE(buffer("halo", 0).count, usual_n + 2);
  EXPECT_EQ(buffer("halo", 1, {.grid = "100000"}).count, 100000 * 256);
  EXPECT_EQ(buffer("gather", 0).max, 127);
  EXPECT_EQ(buffer("gather", 1).element.size, 8);
  EXPECT_EQ(launch("by_row").shape.grid[0], integer("by_row", 2));
  EXPECT_EQ(buffer("by_row", 0).count, integer("by_row", 2) * integer("by_row", 3));
}

TEST_F(Proposing, QuadraticWorkGetsASmallerSize) {
  propose(R"(
__global__ void times(const float* a, const float* x, float* y, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int c = 0; c < n; ++c) y[row] += a[row * n + c] * x[c];
})");
  EXPECT_EQ(integer("times", 3), 4096);
  EXPECT_EQ(buffer("times", 0).count, 4096 * 4096);
  EXPECT_EQ(buffer("times", 0, {.set = {{"n", "8192"}}}).count, 8192 * 8192);
}

TEST_F(Proposing, OneNameMayHaveAnyTypeInEachKernel) {
  propose(R"(
struct Image { float* pixels; int width, height; };
struct Gain { float by; short count; };
__global__ void a(float p, bool, float* out) { *out = p; }
__global__ void b(Gain p, float* out) { *out = p.by + p.count; }
__global__ void c(Image p) { p.pixels[(blockIdx.y * blockDim.y + threadIdx.y) * p.width + threadIdx.x] = p.height; }
__global__ void d(float4 p, float4* out) { *out = p; }
__global__ void e(int* p) { *p = 1; }
__global__ void rows(float** p) { **p = 1; }
template <class T, int N = 4> __global__ void later(const T* in, T* out) { out[N] = *in; })");
  EXPECT_EQ(experiment_.variants.size(), 5);
  EXPECT_EQ(load(Scalar::f32, launch("a").arguments[0].bytes.data()), 0.5);
  EXPECT_EQ(load(Scalar::f32, &launch("d").arguments[0].bytes.at(12)), 0.5);
  EXPECT_EQ(buffer("c", 0).count, integer("c", 0, 8) * integer("c", 0, 12));
  EXPECT_TRUE(says(experiment_.description,
                   {"are guesses", "“rows” is left out", "Pass flat arrays", "“later” needs its arguments",
                    "template __global__ void later<float, 32>(const float* in, float* out);"}));

  ExperimentEdit edit(toml_);
  edit.set_arg({}, "p.width", {ValueSpec{"7"}});
  edit.remove_variant(1);
  EXPECT_EQ(std::get<ValueSpec>(edit.experiment().setup.args.at("p.width").content), ValueSpec{"7"});
  EXPECT_EQ(edit.experiment().variants.at(0).overrides.args.size(), experiment_.variants[0].overrides.args.size());
}

TEST_F(Proposing, TheSourcesOwnLaunchOutranksAGuess) {
  propose(R"(
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
template <int tile> __global__ void tiled(float* c, int n) {
  c[(blockIdx.y * blockDim.y + threadIdx.y) * n + blockIdx.x * blockDim.x + threadIdx.x] = tile;
}
__global__ void by_warp(const float* a, float* y, int count, int chunks, float gain, int shift) {
  extern __shared__ float part[];
  const int i = blockIdx.x * blockDim.y + threadIdx.y;
  if (i < count) y[i] = gain * a[i] + chunks + shift;
}
template <int tile> void square(float* c, int n) {
  dim3 block(tile, tile), grid(n / block.x, n / block.y);
  tiled<tile><<<grid, block>>>(c, n);
}
void pick(float* c, int n, bool large) { if (large) square<32>(c, n); else square<8>(c, n); }
void warps(float* a, float* y, size_t total) {
  const int rows = 4;
  dim3 block;
  block.x = 32;
  block.y = rows;
  by_warp<<<CEIL_DIV(static_cast<int>(total), rows), block, rows * sizeof(double)>>>(a, y, total, total / 8, 2.5f, -1);
})");
  EXPECT_EQ(launch("tiled<32>").shape.block, (Dim3{32, 32, 1}));
  EXPECT_EQ(launch("tiled<8>").shape.block, (Dim3{8, 8, 1}));
  EXPECT_EQ(launch("tiled<32>", {.block = "16x16"}).shape.grid, (Dim3{128, 128, 1}));
  const Launch by_warp = launch("by_warp");
  EXPECT_EQ(by_warp.shape.block, (Dim3{32, 4, 1}));
  EXPECT_EQ(by_warp.shape.grid, (Dim3{integer("by_warp", 2) / 4, 1, 1}));
  EXPECT_EQ(by_warp.shape.shared_bytes, 32);
  EXPECT_EQ(integer("by_warp", 3), integer("by_warp", 2) / 8);
  EXPECT_EQ(load(Scalar::f32, by_warp.arguments[4].bytes.data()), 2.5);
  EXPECT_EQ(load(Scalar::i32, by_warp.arguments[5].bytes.data()), -1);
  EXPECT_TRUE(says(text(), {"as in warps()"}));
  EXPECT_EQ(std::ranges::count(proposal_.groups, GroupKind::steps, &GroupSpec::kind), 0);
}

TEST_F(Proposing, AnArgumentThatIsTheBlockFollowsIt) {
  propose(R"(
__global__ void k(float* v, int block_size) { v[blockIdx.x * block_size + threadIdx.x] = 1; }
void run(float* v, int blocks, int threads) { k<<<blocks, threads>>>(v, threads); })");
  EXPECT_EQ(integer("k", 1), launch("k").shape.block[0]);
}

TEST_F(Proposing, ASizeThatTheSourceStatesCanStillBeSet) {
  propose(R"(
constexpr int N = 1 << 16;
__global__ void k(float* v, int n) { const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 1; }
void run(float* v) { const int threads = 128; k<<<(N + threads - 1) / threads, threads>>>(v, N); })");
  EXPECT_EQ(integer("k", 1), 1 << 16);
  EXPECT_EQ(buffer("k", 0).count, 1 << 16);
  EXPECT_EQ(launch("k", {.set = {{"n", "1280"}}}).shape.grid[0], 10);
}

TEST_F(Proposing, AThreadThatCoversFourElementsGetsAQuarterOfTheGrid) {
  propose(R"(
#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void one(const float* a, float* b, int n) { if (I < n) b[I] = a[I]; }
__global__ void cast(const float* a, float* b, int n) { if (4 * I < n) ((float4*)b)[I] = ((const float4*)a)[I]; }
__global__ void unchecked(const float* a, float* b, int n) { for (int k = 0; k < 4; ++k) b[4 * I + k] = a[4 * I + k]; }
__global__ void typed(const float4* a, float4* b, int n) { if (I < n / 4) b[I] = a[I]; }
__global__ void counted(const float4* a, float4* b, int n) { if (I < n) b[I] = a[I]; }
__global__ void looping(const float* a, float* b, int n) { for (int i = I; i < n; i += gridDim.x * blockDim.x) b[i] = a[i]; })");
  for (const VariantSpec& spec : experiment_.variants) {
    const std::uint64_t each = is_among(spec.name, "one looping") ? 1 : 4;
    EXPECT_EQ(launch(spec.name).shape.grid[0], usual_n / 256 / each) << spec.name;
    EXPECT_EQ(buffer(spec.name, 1).bytes(), 4 * usual_n) << spec.name;
  }
  EXPECT_EQ(integer("typed", 2), usual_n);
  EXPECT_EQ(integer("counted", 2), usual_n / 4);
}

TEST_F(Proposing, KernelsThatOneLauncherCallsInTurnAreSteps) {
  propose(R"(
#define KERNEL(name) __global__ void name(const float* in, float* out) { out[threadIdx.x] = in[threadIdx.x]; }
KERNEL(finish) KERNEL(start) KERNEL(plain) KERNEL(tuned) KERNEL(left) KERNEL(right)
void whole(float* a, float* b, float* c) { start<<<1, 32>>>(a, b); finish<<<1, 32>>>(b, c); }
void race(float* a, float* b) { plain<<<1, 32>>>(a, b); tuned<<<1, 32>>>(a, b); }
void pick(float* a, float* b, bool l) { if (l) left<<<1, 32>>>(a, b); else right<<<1, 32>>>(b, a); })");
  EXPECT_THAT(grouped_names(),
              testing::ElementsAre(":plain", ":tuned", ":left", ":right", "whole:start", "whole:finish"));
  EXPECT_EQ(group_named(experiment_, "whole").kind, GroupKind::steps);
  EXPECT_EQ(buffer("start", 1).count, 32);
}

TEST_F(Proposing, AKernelThatOnlyPreparesDataIsNoRival) {
  propose(R"(
__global__ void setup_kernel(float* out) { out[threadIdx.x] = 0; }
__global__ void scale(float* out) { out[threadIdx.x] *= 2; })");
  EXPECT_THAT(grouped_names(), testing::ElementsAre("set aside:setup_kernel", ":scale"));
}

TEST_F(Proposing, TypesThatHaveTheirOwnRivalsAreComparedApart) {
  propose(R"(
#define KERNEL(name, T) __global__ void name(T* out) { out[threadIdx.x] = {}; }
KERNEL(f, float) KERNEL(f2, float2) KERNEL(d, double) KERNEL(d2, double2))");
  EXPECT_THAT(grouped_names(), testing::ElementsAre("float:f", "float:f2", "double:d", "double:d2"));
}

TEST_F(Proposing, KernelsThatDoOtherJobsAreNoRivals) {
  propose(R"(
#define I threadIdx.x
__global__ void scale(const float* x, float* y) { y[I] = 2 * x[I]; }
__global__ void scale_in_place(float* v) { v[I] *= 2; }
__global__ void scale_staged(const float* in, volatile float* spare, float* out) { spare[I] = in[I]; out[I] = 2 * spare[I]; }
__global__ void gradient(const float* x, const float* dy, float* dx) { dx[I] = x[I] * dy[I]; }
__global__ void scale_bwd(const float* x, float* y) { y[I] = 0.5f * x[I]; })");
  EXPECT_THAT(grouped_names(),
              testing::ElementsAre("scale and rivals:scale", "scale and rivals:scale_in_place",
                                   "scale and rivals:scale_staged", "gradient:gradient", "scale_bwd:scale_bwd"));
}

TEST_F(Proposing, AGridOfBatchesAndHeadsDoesNotFollowTheSize) {
  propose(R"(
__global__ void k(float* v, int n) { v[(blockIdx.x * gridDim.y + blockIdx.y) * n + threadIdx.x] = 1; }
void run(float* v, int batches, int heads, int n) { k<<<dim3(batches, heads), 32>>>(v, n); })");
  EXPECT_EQ(launch("k").shape.grid, (Dim3{16, 16, 1}));
}

TEST_F(Proposing, WhatTheBuildNeededIsWrittenDown) {
  propose("#include <torch/types.h>\n__global__ void k() { asm volatile(\"wgmma.fence.sync.aligned;\"); }");
  EXPECT_EQ(experiment_.variants.at(0).arch, "sm_90a");
  EXPECT_THAT(proposal_.notes, testing::ElementsAre(testing::HasSubstr("without their binding")));
}

class Correcting : public Proposing {
 protected:
  Correcting() {
    propose(R"(
__global__ void a(const float* in, float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = *in; }
__global__ void b(const float* in, float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = -*in; })");
  }

  /// A run in which b gave this.
  [[nodiscard]] Result run_with(Point point) const {
    Result result = compiled_;
    result.variants[0].points = {Point{}};
    result.variants[1].points = {std::move(point)};
    return result;
  }

  static Point wrote(const OutputFacts& facts) {
    return {.outputs = {{.name = "out", .count = usual_n, .written = true, .facts = facts}}};
  }
};

TEST_F(Correcting, AnOutputThatIsPartlyUnwrittenGetsMoreBlocks) {
  const Result before = run_with(wrote({.unwritten = usual_n / 4 * 3, .first_unwritten = usual_n / 4}));
  adopt(guess::corrected(proposal_, before).value());
  EXPECT_EQ(launch("b").shape.grid[0], 4 * launch("a").shape.grid[0]);
  EXPECT_EQ(buffer("b", 1), buffer("a", 1));
  EXPECT_TRUE(says(experiment_.description, {"“b” wrote 1/4 of “out”"}));
  EXPECT_TRUE(guess::is_sounder(run_with(wrote({.unwritten = 0})), before));
  EXPECT_FALSE(guess::is_sounder(before, before));
  EXPECT_FALSE(guess::is_sounder(run_with({.error = "It used an illegal address."}), before));
}

TEST_F(Correcting, ABufferThatIsLeftGrowsForEveryVariant) {
  adopt(guess::corrected(proposal_, run_with({.error = "It wrote past the end of “out”, which holds"})).value());
  EXPECT_EQ(buffer("a", 1).count, 4 * usual_n);
  EXPECT_EQ(buffer("b", 0).count, usual_n);
  adopt(guess::corrected(proposal_, run_with(wrote({.unwritten = 0, .outside = "in"}))).value());
  EXPECT_GT(launch("b").arguments[0].pointers.at(0).into_buffer, 0);
  EXPECT_EQ(buffer("b", 0), buffer("a", 0));
}

TEST_F(Correcting, AFullOutputOrAReductionsIsLeftAlone) {
  EXPECT_FALSE(guess::corrected(proposal_, run_with(wrote({.unwritten = 0}))));
  const OutputFacts of_warps{.unwritten = usual_n / 32 * 31, .first_unwritten = usual_n / 32, .partial = true};
  EXPECT_FALSE(guess::corrected(proposal_, run_with(wrote(of_warps))));
}

TEST(SourceOutline, PassesOverCommentsAndStrings) {
  const std::vector<TextFile> sources{{"k.cu", R"(// int main() {
/* template <class T> __global__ void old(T*) {} */
const char* text = "int main() {";
__constant__ float taps[2] = {1, 2}, table[8];
__device__ int plain;
template <bool On> __global__ void __launch_bounds__(64) kept(int* x) {} /* cut short)"}};
  const SourceOutline outline = outline_of(sources);
  EXPECT_FALSE(outline.has_main);
  EXPECT_THAT(outline.initialised, testing::AllOf(testing::Contains("taps"), testing::Not(testing::Contains("plain"))));
  ASSERT_EQ(outline.templates.size(), 1);
  EXPECT_EQ(outline.templates[0].instantiation, "template __global__ void kept<true>(int* x);");
}

}  // namespace
}  // namespace warpmeter::test
