#include <gmock/gmock.h>

#include "explain/figures.hpp"
#include "isa/classes.hpp"
#include "isa/ptx_classes.hpp"
#include "measure/numbers.hpp"

namespace warpmeter::isa {
namespace {

using testing::ElementsAre;
using testing::Pair;

constexpr std::array one_warp{Executions{1, 32, 32}};

Executed of_sass(const std::string& opcode, const std::string& modifiers, const std::string& operands = "R4, R8") {
  return tally(std::array{Instruction{.opcode = opcode, .modifiers = modifiers, .operands = operands}}, one_warp);
}

Executed of_ptx(const std::string& text) {
  const ptx::Statements parsed = ptx::parse(text);
  return tally_ptx(std::span(parsed).first(1), one_warp);
}

TEST(TensorWork, SassGivesTheTypeAndTheOperations) {
  EXPECT_THAT(of_sass("HMMA", ".16816.F32").ops, ElementsAre(Pair(OpsType::tensor_fp16, 4096)));
  EXPECT_THAT(of_sass("HMMA", ".SP.16832.F32.BF16").ops, ElementsAre(Pair(OpsType::tensor_bf16, 4096)));
  EXPECT_THAT(of_sass("HMMA", ".1688.F32.TF32").ops, ElementsAre(Pair(OpsType::tensor_tf32, 2048)));
  EXPECT_THAT(of_sass("IMMA", ".16832.S8.S8").ops, ElementsAre(Pair(OpsType::tensor_int8, 8192)));
  EXPECT_THAT(of_sass("DMMA", ".8x8x4").ops, ElementsAre(Pair(OpsType::tensor_fp64, 512)));
  EXPECT_THAT(of_sass("QGMMA", ".64x8x32.F32.E4M3.E4M3").ops, ElementsAre(Pair(OpsType::tensor_fp8, 2 * 16 * 8 * 32)));
  EXPECT_THAT(of_sass("HGMMA", ".64x8x16.F16", "RZ, gdesc[URZ], RZ, !UPT, gsb0").ops, testing::IsEmpty());
  EXPECT_EQ(access_bytes(Instruction{.opcode = "LDSM", .modifiers = ".16.MT88.4"}), 16);
}

TEST(TensorWork, PtxGivesThemAndTheBytesOfCopiesAndFragments) {
  EXPECT_THAT(of_ptx("wmma.mma.sync.aligned.row.row.m16n16k16.f32.f32 {%f1}, {%r1}, {%r2}, {%f1};").ops,
              ElementsAre(Pair(OpsType::tensor_fp16, 8192)));
  EXPECT_THAT(of_ptx("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32 {%f1}, {%r1}, {%r2}, {%f1};").ops,
              ElementsAre(Pair(OpsType::tensor_fp8, 8192)));
  EXPECT_THAT(of_ptx("wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {%f1}, %rd1, %rd2, 1;").ops,
              ElementsAre(Pair(OpsType::tensor_bf16, 2 * 16 * 128 * 16)));
  EXPECT_EQ(of_ptx("wmma.load.a.sync.aligned.row.m32n8k16.global.f16 {%r1}, [%rd1], 16;").bytes_loaded, 32 * 16 * 2);
  EXPECT_EQ(of_ptx("wmma.store.d.sync.aligned.row.m16n16k16.global.f32 [%rd1], {%f1}, 16;").bytes_stored, 1024);
  EXPECT_EQ(of_ptx("cp.async.cg.shared.global [%r1], [%rd1], 16;").bytes_loaded, 512);
  EXPECT_EQ(of_ptx("cp.async.bulk.global.shared::cta.bulk_group [%rd1], [%r1], 256;").bytes_stored, 32 * 256);
}

class TensorPeak : public testing::Test {
 protected:
  /// One SM at 1 GHz, for 1 µs.
  explain::Figures figures(int capability, const Executed& executed, const Counters& counters = {}) {
    Point point;
    point.timing = Timing{{1000}, 1e9};
    point.executed = executed;
    point.counters = counters;
    return explain::figures_of({.device = Device{.name = name, .capability = capability, .sm_count = 1}}, point);
  }

  std::string name = "NVIDIA";
};

TEST_F(TensorPeak, ComesFromCountersOrElseATableWhichMayBeUncertain) {
  const Executed work{.ops = {{OpsType::tensor_bf16, 256'000}}};
  EXPECT_EQ(explain::share_text(*figures(80, work).ops), "12%");
  EXPECT_EQ(explain::share_text(*figures(89, work).ops), "about 25%");
  name = "NVIDIA GeForce";
  EXPECT_EQ(explain::share_text(*figures(89, work).ops), "about 50%");
  EXPECT_EQ(explain::share_text(*figures(89, work, {{"peak_bf16", 512}}).ops), "50%");
  EXPECT_EQ(explain::share_text(*figures(90, {.ops = {{OpsType::tensor, 256'000}}}).ops), "");
}

TEST_F(TensorPeak, CountersGiveWhatTheInstructionsKeepInDescriptors) {
  const explain::Figures blackwell =
      figures(100, {.ops = {{OpsType::int32, 1000}}, .bytes_stored = 1000},
              {{"tensor_fp16_narrow", 4'096'000}, {"peak_fp16_narrow", 8192}, {"bulk_loaded", 3000}});
  EXPECT_EQ(blackwell.ops_type, OpsType::tensor_fp16);
  EXPECT_DOUBLE_EQ(blackwell.ops->share_of_peak.value(), 0.5);
  EXPECT_DOUBLE_EQ(blackwell.bytes->per_second, 4e9);
}

TEST(Fp8, EveryValueSurvivesAndTheCheckReadsItAlike) {
  using measure::numbers::Kind;
  for (const auto& [scalar, kind] : {std::pair{Scalar::e4m3, Kind::e4m3}, std::pair{Scalar::e5m2, Kind::e5m2}}) {
    for (unsigned bits = 0; bits < 256; ++bits) {
      const auto byte = static_cast<std::byte>(bits);
      const Number value = load(scalar, &byte);
      EXPECT_THAT(measure::numbers::value_of(bits, {1, kind}),
                  testing::NanSensitiveDoubleEq(static_cast<double>(value)))
          << bits;
      std::byte again{};
      store(scalar, value, &again);
      EXPECT_TRUE(again == byte || std::isnan(value)) << bits;
    }
  }
  EXPECT_EQ(highest(Scalar::e4m3), 448);
  EXPECT_EQ(highest(Scalar::e5m2), 57344);
}

}  // namespace
}  // namespace warpmeter::isa
