#include <gtest/gtest.h>

#include "isa/classes.hpp"
#include "isa/peaks.hpp"

namespace warpmeter::isa {
namespace {

Instruction op(const std::string& mnemonic, const std::string& operands = "R0, R1, R2, R3") {
  const std::string opcode = mnemonic.substr(0, mnemonic.find('.'));
  return {.opcode = opcode, .modifiers = mnemonic.substr(opcode.size()), .operands = operands};
}

std::string work_of(const std::string& mnemonic) {
  const auto arithmetic = arithmetic_of(op(mnemonic));
  return arithmetic ? std::to_string(arithmetic->ops) + " " + std::string(name_of(arithmetic->type)) : "none";
}

TEST(Classes, IdiomsAreSeenThrough) {
  EXPECT_EQ(classify(op("IMAD.MOV.U32", "R1, RZ, RZ, R2")), InstructionClass::move);
  EXPECT_EQ(classify(op("IMAD.U32", "R1, RZ, RZ, UR4")), InstructionClass::move);
  EXPECT_EQ(classify(op("HFMA2.MMA", "R5, -RZ, RZ, 1.875, 0")), InstructionClass::move);
  EXPECT_EQ(classify(op("HFMA2.MMA")), InstructionClass::fp16);
  EXPECT_EQ(classify(op("HADD2.F32", "R0, -RZ, R0.H0_H0")), InstructionClass::convert);
  EXPECT_EQ(classify(op("IMAD.WIDE")), InstructionClass::integer);
  EXPECT_EQ(classify(op("LDL.64")), InstructionClass::local);
  EXPECT_EQ(classify(op("FUTURE")), InstructionClass::other);
}

TEST(Classes, AMultiplyAddIsTwoOperations) {
  const std::vector<std::array<const char*, 2>> expected{{"FADD", "1 fp32"},
                                                         {"FFMA.FTZ", "2 fp32"},
                                                         {"FFMA2", "4 fp32"},
                                                         {"DFMA", "2 fp64"},
                                                         {"HFMA2", "4 fp16"},
                                                         {"HFMA2.BF16_V2", "4 bf16"},
                                                         {"IMAD", "2 int32"},
                                                         {"IMAD.IADD", "1 int32"},
                                                         {"UIMAD", "0 int32"},
                                                         {"MUFU.RCP64H", "1 fp64"},
                                                         {"HMMA.16816.F32", "128 tensor-fp16"},
                                                         {"DMMA.8x8x4", "16 tensor-fp64"},
                                                         {"DMMA.16x8x16", "128 tensor-fp64"},
                                                         {"HGMMA.64x128x16.F32", "2048 tensor-fp16"},
                                                         {"LDG.E", "none"},
                                                         {"IMAD.MOV", "none"}};
  for (const auto& [mnemonic, work] : expected) EXPECT_EQ(work_of(mnemonic), work) << mnemonic;
}

TEST(Classes, OnlyEnabledLanesDoWork) {
  const Executed executed =
      tally(std::vector{op("FFMA"), op("FADD"), op("LDG.E.128"), op("STG.E.U8"), op("LDS.64"), op("DADD")},
            std::vector<Executions>{{2, 64, 40}, {1, 32, 32}, {1, 32, 10}, {1, 32, 32}, {1, 32, 32}, {}});
  EXPECT_EQ(executed.classes.at(InstructionClass::fp32), (Executions{3, 96, 72}));
  EXPECT_FALSE(executed.classes.contains(InstructionClass::fp64));
  EXPECT_EQ(executed.ops, (std::map<OpsType, std::uint64_t>{{OpsType::fp32, 112}}));
  EXPECT_EQ(executed.bytes_loaded, 160);
  EXPECT_EQ(executed.bytes_stored, 32);
}

TEST(Peaks, MatchTheDataSheets) {
  const Device h200{.capability = 90, .sm_count = 132, .memory_clock_hz = 3.201e9, .memory_bus_bits = 6016};
  EXPECT_NEAR(peak_ops(h200, OpsType::fp32, 1.98e9).value(), 67e12, 0.5e12);
  EXPECT_NEAR(peak_ops(h200, OpsType::fp64, 1.98e9).value(), 33.5e12, 0.5e12);
  EXPECT_NEAR(peak_dram_bytes(h200).value(), 4.8e12, 0.05e12);
  EXPECT_NEAR(peak_ops({.capability = 89, .sm_count = 128}, OpsType::fp32, 2.52e9).value(), 82.6e12, 0.1e12);
}

TEST(Peaks, AreAbsentWhereUnknown) {
  EXPECT_FALSE(peak_ops({.capability = 990, .sm_count = 1}, OpsType::fp32, 1e9));
  EXPECT_FALSE(peak_ops({.capability = 90, .sm_count = 1}, OpsType::tensor, 1e9));
  EXPECT_FALSE(peak_ops({.capability = 90, .sm_count = 1}, OpsType::fp32, 0));
  EXPECT_FALSE(peak_dram_bytes({}));
}

}  // namespace
}  // namespace warpmeter::isa
