// Each cut goes through the real assembler. The survey is made up: every instruction ran once in each warp.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compile/compiling.hpp"
#include "cuts/survey.hpp"
#include "library/library.hpp"
#include "support/awkward_kernels.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using enum CutKind;

class Rewrites : public Compiling {
 protected:
  static constexpr std::uint64_t buffer_start = 0x7f0000000000;

  /// Neighbouring lanes are `stride` bytes apart, and half of them sit out after a branch.
  void survey(const compile::Built& built, std::uint64_t stride = 128, std::uint64_t offset = 0) {
    module_ = built.module;
    const Code& code = code_of(built);
    program_.emplace(module_->translation().ptx, module_->functions(), std::array{code.symbol});
    survey_ = {&*program_,
               &device_,
               {std::make_shared<const Code>(code)},
               {{.shape = {.grid = {4096, 1, 1}, .block = {256, 1, 1}}, .kernel = code.symbol}}};
    survey_.buffers = {{"data", {buffer_start, 1 << 26}}};
    for (const ptx::Site& site : program_->sites()) {
      const std::uint64_t threads = site.block == 0 ? 32'000 : 16'000;
      survey_.counts.push_back({1000, threads, threads});
    }
    for (const ptx::Watch& watch : cuts::watches_for(*program_)) {
      const bool global =
          watch.what == ptx::Watched::address && ptx::access_of(program_->at(watch.site))->space == ptx::Space::global;
      ptx::WarpValues& lanes = survey_.traces[watch].emplace_back();
      for (std::uint64_t lane = 0; lane < lanes.size(); ++lane)
        lanes.at(lane) = watch.what == ptx::Watched::divisor ? 96 + (stride == 4 ? lane : 0)
                                                             : (global ? buffer_start + offset : 0) + (lane * stride);
    }
    plan_ = cuts::plan_cuts(survey_, {});
  }

  [[nodiscard]] cuts::Cut cut(std::optional<CutKind> kind) const {
    Selection chosen;
    for (std::uint32_t i = 0; i < plan_.cuts.size(); ++i) {
      const CutKind own = plan_.study.suspects[i].kind;
      if (kind ? own == kind : own != block_order) chosen.push_back(i);
    }
    return cuts::stacked(plan_, chosen);
  }

  [[nodiscard]] std::string assembled(const ptx::Statements& module) const {
    return module_->assemble({ptx::print(module), {survey_.codes.front()->symbol}, cuts::register_room(survey_)});
  }

  /// How often each opcode stands in the machine code of the source's kernel with that cut, and without it.
  std::pair<std::multiset<std::string>, std::multiset<std::string>> opcodes(const std::string& source, CutKind kind) {
    const compile::Built built = build(source).at(0);
    survey(built);
    const cuts::Cut own = cut(kind);
    EXPECT_FALSE(own.rewrites.empty());
    const ptx::CutProgram program = ptx::apply_cuts(*program_, own.rewrites, false);
    EXPECT_EQ(cuts::why_work_is_lost(survey_, program.orphans), "");
    compile::Translation translation = module_->translation();
    translation.cubin = assembled(program.module);
    const compile::Built again{
        .codes = built.codes,
        .module = std::make_shared<compile::Module>(cache_.toolkit(), module_->unit(), translation, scratch_.path())};
    std::pair<std::multiset<std::string>, std::multiset<std::string>> found;
    for (const Instruction& each : sass_of(again)) found.first.insert(each.opcode);
    for (const Instruction& each : sass_of(built)) found.second.insert(each.opcode);
    return found;
  }

  Device device_ = library::recording("three-loops").value().device.value();
  compile::ModulePtr module_;
  std::optional<ptx::Program> program_;
  cuts::Survey survey_;
  cuts::Plan plan_;
};

TEST_F(Rewrites, ADivisionBecomesAMultiply) {
  const auto [cut, whole] = opcodes(R"(__global__ void k(const long long* in, float* out, int d, long long wide) {
  out[threadIdx.x] = int(in[threadIdx.x]) / d + in[0] % wide + 3.f / out[0];
})",
                                    division);
  EXPECT_GT(whole.count("CALL"), 0);
  EXPECT_EQ(cut.count("CALL"), 0);
  EXPECT_EQ(cut.count("MUFU"), 1);
  EXPECT_EQ(cut.count("LDG"), whole.count("LDG"));
}

TEST_F(Rewrites, MathFunctionsShrinkAndTheLoopAroundThemStays) {
  const auto [cut, whole] = opcodes(R"(__global__ void k(const float* in, float* out, int n) {
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < n; ++i) sum += powf(in[i], out[1]) + logf(in[i + n]);
  out[threadIdx.x] = sum + pow(double(sum), 1.4);
})",
                                    math);
  EXPECT_LT(4 * cut.size(), whole.size());
  EXPECT_EQ(cut.count("LDG"), 3);
  EXPECT_EQ(cut.count("CALL"), 0);
  EXPECT_GT(cut.count("BRA"), 2);
}

TEST_F(Rewrites, DoublesBecomeFloatsWithNoConversionLeft) {
  const auto [cut, whole] = opcodes(
      "__global__ void k(float* v, double* w) { v[threadIdx.x] = v[threadIdx.x] * 0.9 + w[threadIdx.x] / "
      "(int)threadIdx.x; }",
      fp64);
  EXPECT_GT(whole.count("DFMA") * whole.count("F2F"), 0);
  EXPECT_EQ(cut.count("DFMA") + cut.count("DMUL") + cut.count("F2F"), 0);
  EXPECT_EQ(cut.count("LDG"), 2);
}

TEST_F(Rewrites, WideIndicesLoseTheirLongDivision) {
  const auto [cut, whole] = opcodes(R"(__global__ void k(float* v, long long a, long long b) {
  const long long i = (long long)blockIdx.x * a + threadIdx.x;
  v[i / b * a + i % b] = 1;
})",
                                    wide_index);
  EXPECT_GT(whole.count("CALL"), 0);
  EXPECT_EQ(cut.count("CALL"), 0);
}

TEST_F(Rewrites, ACutOfAnAccessKeepsTheWorkThatLedToIt) {
  const std::string gather = R"(__global__ void k(const int* index, const float* in, float* out) {
  __shared__ float tile[1024];
  tile[threadIdx.x * 32] = __sinf(in[index[threadIdx.x]]);
  __syncthreads();
  atomicAdd(out + index[0], __cosf(tile[threadIdx.x]));
})";
  for (const CutKind kind : {scattered, bank_conflicts, atomics, cached, barriers}) {
    const auto [cut, whole] = opcodes(gather, kind);
    for (const char* opcode : {"LDG", "STS", "LDS", "MUFU"})
      EXPECT_EQ(cut.count(opcode), whole.count(opcode)) << name_of(kind) << opcode;
    EXPECT_EQ(cut.count("BAR"), kind == barriers ? 0 : 1);
  }
  const auto [cut, whole] = opcodes(gather, dropped_access);
  EXPECT_EQ(cut.count("LDG"), 2) << "the indices stay";
  EXPECT_EQ(cut.count("MUFU"), 2);
}

TEST_F(Rewrites, ATileOfProductsKeepsOneMultiplyAddForEachPairOfValues) {
  const auto [cut, whole] = opcodes(R"(__global__ void k(const float* a, const float* b, float* out, int n) {
  float sum[6][6] = {};
#pragma unroll 1
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < 36; ++i) sum[i / 6][i % 6] += a[k * 6 + i / 6] * b[k * 6 + i % 6];
  for (int i = 0; i < 36; ++i) out[i] = sum[i / 6][i % 6];
})",
                                    multiply_adds);
  EXPECT_EQ(whole.count("FFMA"), 36);
  EXPECT_EQ(cut.count("FFMA"), 6);
  EXPECT_EQ(cut.count("LDG"), whole.count("LDG"));
  EXPECT_EQ(plan_.study.tensor_instructions, 0);
}

TEST_F(Rewrites, TheLoadsThatFeedTensorCoresCanBeDropped) {
  const auto [cut, whole] = opcodes(R"(#include <cuda_pipeline.h>
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void k(const half* in, float* out) {
  __shared__ __align__(32) half tile[256];
  __pipeline_memcpy_async(tile + 8 * threadIdx.x, in + 8 * threadIdx.x, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  load_matrix_sync(a, tile, 16);
  load_matrix_sync(b, tile, 16);
  mma_sync(sum, a, b, sum);
  store_matrix_sync(out, sum, 16, mem_row_major);
})",
                                    dropped_access);
  EXPECT_GT(whole.count("LDSM"), 0);
  EXPECT_EQ(cut.count("LDSM"), 0);
  EXPECT_EQ(cut.count("HMMA"), whole.count("HMMA"));
  EXPECT_THAT(this->cut(dropped_access).rewrites,
              testing::Contains(
                  testing::Field(&ptx::Rewrite::text, testing::Optional(testing::HasSubstr("@%wm_never cp.async")))));
  EXPECT_EQ(plan_.study.tensor_instructions, 1000);
}

TEST_F(Rewrites, ALocalArrayLeavesMemory) {
  const auto [cut, whole] = opcodes(R"(__global__ void k(const int* in, float* out) {
  float own[64];
  for (int i = 0; i < 64; ++i) own[i] = __sinf(in[i]);
  out[threadIdx.x] = own[in[threadIdx.x]];
})",
                                    local_memory);
  EXPECT_EQ(cut.count("STL") + cut.count("LDL"), 0);
  EXPECT_EQ(cut.count("MUFU"), whole.count("MUFU"));
}

TEST_F(Rewrites, ACutThatOrphansWorkOrChangesTripsIsDiscarded) {
  survey(build("__global__ void k(int* v) { int d = v[1]; for (int i = 0; i < 40; ++i) d = d * d + i; v[0] /= d; }")
             .at(0));
  const cuts::Cut own = cut(division);
  EXPECT_THAT(cuts::why_work_is_lost(survey_, ptx::apply_cuts(*program_, own.rewrites, false).orphans),
              testing::HasSubstr("delete"));
  std::vector<Executions> counts = survey_.counts;
  EXPECT_EQ(cuts::why_other_work(survey_, own, counts), "");
  for (Executions& each : counts) each.threads /= 2;
  EXPECT_THAT(cuts::why_other_work(survey_, own, counts), testing::HasSubstr("loops"));
}

TEST_F(Rewrites, ACounterThatEndsALoopIsNotCut) {
  survey(build(R"(__global__ void k(int* next, int* out, int n) {
  __shared__ int ticket;
  while (true) {
    if (threadIdx.x == 0) ticket = atomicAdd(next, 1);
    __syncthreads();
    if (ticket >= n) break;
    out[threadIdx.x] += ticket;
    __syncthreads();
  }
})")
             .at(0));
  EXPECT_TRUE(cut(atomics).rewrites.empty());
  EXPECT_FALSE(cut(barriers).rewrites.empty());
}

TEST_F(Rewrites, NoCutLeavesAPlaceInAQueueUnfilled) {
  const std::string source = R"(__global__ void k(const int* wanted, float* out) {
  __shared__ int length, queue[256];
  if (threadIdx.x == 0) length = 0;
  __syncthreads();
  if (wanted[threadIdx.x]) queue[atomicAdd(&length, 1)] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x < length) out[queue[threadIdx.x]] = powf(out[0], threadIdx.x);
})";
  survey(build(source).at(0));
  for (const CutKind kind : {atomics, barriers, bank_conflicts, divergence})
    EXPECT_TRUE(cut(kind).rewrites.empty()) << name_of(kind);
  for (const ptx::Rewrite& rewrite : cut(dropped_access).rewrites)
    EXPECT_FALSE(program_->at(rewrite.site).has("shared"));
  EXPECT_FALSE(cut(math).rewrites.empty());
  EXPECT_THAT(plan_.study.missing, testing::HasSubstr("queue"));

  survey(build(replaced(source, "out[queue[threadIdx.x]] =", "out[threadIdx.x] = queue[threadIdx.x] +")).at(0));
  EXPECT_FALSE(cut(atomics).rewrites.empty()) << "what it finds in the queue is no index";
}

TEST_F(Rewrites, CountersProposeWasteThatNoTracedWarpHad) {
  const compile::Built built = build(R"(__global__ void k(const int* index, const float* in, float* out) {
  __shared__ float tile[1024];
  const int at = index[threadIdx.x];
  const float value = in[at];
  tile[at] = value;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
})")
                                   .at(0);
  survey(built, 4);
  EXPECT_TRUE(cut(scattered).rewrites.empty() && cut(bank_conflicts).rewrites.empty());

  Code code = code_of(built);
  code.instructions = sass_of(built);
  Executed executed;
  for (std::uint32_t i = 0; i < code.instructions.size(); ++i) {
    const std::uint32_t line = code.instructions[i].source.line;
    executed.accesses.push_back({i, line == 4 || line == 5 ? 20'000U : 4000U, 4000});
  }
  survey_.counted = cuts::counted_accesses(std::array{std::make_shared<const Code>(code)}, std::array{executed});
  plan_ = cuts::plan_cuts(survey_, {});
  std::vector<std::tuple<CutKind, std::uint32_t, double>> wasteful;
  for (const Suspect& each : plan_.study.suspects) {
    if (each.kind == scattered || each.kind == bank_conflicts)
      wasteful.emplace_back(each.kind, each.source.line, each.weight);
  }
  EXPECT_THAT(wasteful, testing::ElementsAre(std::tuple(scattered, 4, 16'000), std::tuple(bank_conflicts, 5, 16'000)));
}

TEST_F(Rewrites, AddressesTellScatteredFromMisaligned) {
  const compile::Built built = build("__global__ void k(float* v) { v[threadIdx.x] = 1; }").at(0);
  const auto kinds = [&](std::uint64_t stride, std::uint64_t offset) {
    survey(built, stride, offset);
    return std::pair(!cut(scattered).rewrites.empty(), !cut(misaligned).rewrites.empty());
  };
  EXPECT_EQ(kinds(4, 0), std::pair(false, false));
  EXPECT_EQ(kinds(4, 4), std::pair(false, true));
  EXPECT_EQ(kinds(8, 0), std::pair(true, false));
  EXPECT_EQ(plan_.study.global_sectors, 8 * 1000);
}

TEST_F(Rewrites, EveryPassAssemblesOnAwkwardAndRealisticKernels) {
  std::vector<compile::Built> all = build(awkward_kernels);
  for (const char* name : {"hard/03-matmul", "hard/04-matmul", "hard/06-matmul", "hard/14-scores", "hard/16-broadcast",
                           "hard/18-filter", "hard/21-particles", "unseen/b/16"})
    std::ranges::move(build(os::read_file(fmt::format("{}/{}.cu", WARPMETER_TEST_DATA, name))),
                      std::back_inserter(all));
  std::ranges::move(build("__global__ void k(unsigned char* v) { v[0] = v[1] / v[threadIdx.x] + v[2] % v[3]; }\n"
                          "__global__ void none(float*) { __builtin_unreachable(); }"),
                    std::back_inserter(all));
  for (const compile::Built& built : all) {
    SCOPED_TRACE(built.spec.name);
    survey(built);
    const auto probed = [&](ptx::Statements module) {
      return ptx::parse(ptx::ProbedPtx(std::move(module), {&code_of(built), 1}).text());
    };
    EXPECT_NO_THROW(EXPECT_TRUE(contains(assembled(probed(ptx::Tracer(cuts::watches_for(*program_)).traced(*program_))),
                                         ptx::Tracer::variable)));
    EXPECT_NO_THROW(EXPECT_TRUE(contains(assembled(ptx::with_block_spans(*program_, 8)), ptx::block_spans_variable)));
    std::vector<ptx::Rewrite> faults;
    for (const CutKind kind : all_values<CutKind>()) {
      if (kind != dropped_access && kind != block_order)
        std::ranges::copy(cut(kind).rewrites, std::back_inserter(faults));
    }
    std::ranges::move(ptx::blocks_in_columns(*program_, {64, 64, 1}, 64), std::back_inserter(faults));
    EXPECT_NO_THROW(EXPECT_FALSE(assembled(ptx::apply_cuts(*program_, faults, true).module).empty()));
    survey(built, 4, 4);
    EXPECT_NO_THROW(
        EXPECT_FALSE(assembled(probed(ptx::apply_cuts(*program_, cut({}).rewrites, false).module)).empty()));
  }
}

}  // namespace
}  // namespace warpmeter::test
