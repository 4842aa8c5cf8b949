#include <gtest/gtest.h>

#include "explain/findings.hpp"
#include "library/library.hpp"
#include "sheets/instruction_table.hpp"
#include "sheets/table_wording.hpp"
#include "support/altered_runs.hpp"
#include "support/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::sheets {
namespace {

using test::says;

const VariantKey ffma{"FP32", "multiply-add"};

/// The real recording, which a test may alter before it derives the table.
class Table : public testing::Test {
 protected:
  static const Result& recorded() {
    static const Result once = library::recording("instruction-table").value();
    return once;
  }

  Variant& variant(const VariantKey& key) { return *std::ranges::find(result.variants, key, &Variant::key); }
  [[nodiscard]] InstructionTable table() const { return instruction_table(result).value(); }
  [[nodiscard]] TableRow row(const VariantKey& key) const { return *table().find(key); }
  [[nodiscard]] std::string caveats() const { return joined(table_caveats(table()), "\n"); }

  /// Gives every n-th FFMA of the multiply-add row another opcode.
  void swap_opcodes(const char* opcode, int every) {
    int seen = 0;
    for (Instruction& instruction : test::own_code(variant(ffma)).instructions) {
      if (instruction.opcode == "FFMA" && seen++ % every == 0) instruction.opcode = opcode;
    }
  }

  void drop_counts() {
    result.method.counters_missing = "Counters are off.";
    for (Variant& each : result.variants) {
      for (Point& point : each.points) point.executed.reset();
    }
  }

  Result result = recorded();
};

TEST_F(Table, IsOnlyForExperimentsWithRows) { EXPECT_FALSE(instruction_table(*library::recording("three-loops"))); }

TEST(TableFindings, ThereAreNoneSinceItsRowsAreNoRivals) {
  const Result recorded = library::open_result("instruction-table");
  const std::vector<explain::Comparison> groups = explain::compare_all(recorded);
  ASSERT_GT(groups.size(), 1);
  for (const explain::Comparison& group : groups)
    EXPECT_TRUE(explain::findings_of(recorded, group).empty()) << group.group;
}

TEST_F(Table, ReachesHoppersPublishedRates) {
  ASSERT_EQ(result.device->capability, 90);
  for (const auto& [type, rate] : {std::pair{"FP32", 128.0}, {"FP64", 64.0}, {"INT32", 64.0}}) {
    const TableRow found = row({type, "multiply-add"});
    EXPECT_NEAR(found.a_clock().value(), rate, 0.02 * rate) << type;
    EXPECT_NEAR(found.a_second().value() / (2 * rate * result.device->sm_count * *table().clock_hz), 1, 0.03) << type;
  }
  EXPECT_NEAR(row({"FP16x2", "multiply-add"}).a_clock().value(), 256, 16);
  EXPECT_NEAR(row({"Bits", "popcount"}).a_clock().value(), 16, 0.5);
  EXPECT_NEAR(row({"Memory", "shared read"}).a_clock().value(), 128, 4);
  EXPECT_GE(table().share_of_memcpy(row({"Memory", "DRAM copy"})).value(), 0.97);
}

TEST_F(Table, TakesLatencyFromTheLaunchOfOneWarp) {
  EXPECT_NEAR(row(ffma).latency_cycles.value(), 4, 0.15);
  EXPECT_GT(row({"Exchange", "global atomic add"}).latency_cycles.value(), 200);
  EXPECT_FALSE(row({"Memory", "DRAM read"}).latency_cycles);
  variant(ffma).points[1].timing.reset();
  EXPECT_FALSE(row(ffma).latency_cycles);
  EXPECT_TRUE(row(ffma).a_clock());
}

TEST_F(Table, ChecksEveryRowAgainstWhatRan) {
  const InstructionTable whole = table();
  for (const TableRow* each : whole.rows()) {
    EXPECT_TRUE(each->check.counted && each->a_clock()) << row_title(*each);
    // Hopper has no mma.sync for FP8, and converts it to FP16.
    EXPECT_EQ(each->check.missing.empty(), row_title(*each) != "Tensor cores: FP8") << row_title(*each);
  }
  EXPECT_TRUE(says(table_conditions(whole), {"68 of 69 rows executed the SASS that they name"}));
  EXPECT_EQ(check_text(row(ffma)), "Each step executed FFMA.");
  EXPECT_TRUE(says(mix_text(row({"INT32", "add"}).check), {"0.5 IADD3", "0.5 IMAD.IADD"}));
  EXPECT_TRUE(says(check_text(row({"FP32", "divide"})), {"No single instruction", "5 FFMA", "MUFU.RCP"}));
  EXPECT_GT(row({"INT64", "divide"}).check.per_step(), 50) << "It must take the path for large numbers.";
}

TEST_F(Table, SaysWhatRanInPlaceOfTheInstruction) {
  swap_opcodes("FMUL", 2);
  EXPECT_EQ(check_word(row(ffma)), "replaced");
  EXPECT_TRUE(says(caveats(), {"“FP32: multiply-add”", "not FFMA", "0.5 FMUL"}));
  EXPECT_TRUE(row(ffma).a_clock());
}

TEST_F(Table, GivesNoFiguresForFoldedSteps) {
  swap_opcodes("NOP", 2);
  EXPECT_EQ(check_word(row(ffma)), "folded");
  EXPECT_FALSE(row(ffma).a_clock() || row(ffma).latency_cycles);
  EXPECT_TRUE(says(caveats(), {"merged or removed", "0.50 instructions"}));
  EXPECT_EQ(table().pair_of("FP32", "FP64")->overlap, Overlap::unknown);
}

TEST_F(Table, FallsBackOnTheListingAndSaysSo) {
  drop_counts();
  EXPECT_TRUE(says(table_conditions(table()), {"68 of 69 rows list the SASS"}));
  EXPECT_EQ(check_word(row(ffma)), "listed");
  EXPECT_EQ(check_word(row({"INT64", "divide"})), "listed sequence");
  EXPECT_TRUE(says(caveats(), {"cannot show what ran", "Counters are off."}));
  swap_opcodes("NOP", 4);
  EXPECT_EQ(check_word(row(ffma)), "folded");
  test::own_code(variant(ffma)).instructions.clear();
  EXPECT_EQ(check_word(row(ffma)), "unchecked");
}

TEST_F(Table, MarksAThroughputThatLatencyHeldDown) {
  EXPECT_FALSE(row(ffma).starved);
  result.device->threads_per_sm = 512;
  EXPECT_TRUE(a_clock_text(table().find(ffma)).starts_with("≥ 12"));
  EXPECT_TRUE(says(caveats(), {"too few threads"}));
}

TEST_F(Table, TellsWhichTypesRunAtOnce) {
  EXPECT_EQ(table().pairs.size(), table().types.size() * (table().types.size() - 1) / 2);
  EXPECT_EQ(table().pair_of("INT32", "FP64")->overlap, Overlap::at_once);
  test::scale_times(variant({"At once", "FP64 + INT32"}), 2);
  EXPECT_EQ(table().pair_of("FP64", "INT32")->overlap, Overlap::in_turns);
  test::scale_times(variant({"FP64", "multiply-add"}), 32);
  EXPECT_EQ(overlap_text(*table().pair_of("FP64", "INT32")), "too unequal");
}

TEST_F(Table, KeepsTheOtherRowsWhenOneFails) {
  variant(ffma).points[0] = {.error = "It faulted."};
  result.device_copy.reset();
  EXPECT_EQ(check_word(row(ffma)), "failed");
  EXPECT_TRUE(says(caveats(), {"“FP32: multiply-add” failed. It faulted.", "cudaMemcpy was not timed"}));
  EXPECT_TRUE(row({"FP32", "add"}).a_clock());
}

TEST(RowPatterns, SeeThroughIdioms) {
  const Instruction add{.opcode = "IMAD", .modifiers = ".IADD", .operands = "R3, R3, 0x1, R2"};
  EXPECT_FALSE(matches(add, "IMAD"));
  EXPECT_TRUE(matches(add, "IADD3|IMAD.IADD"));
  EXPECT_FALSE(matches({.opcode = "HFMA2", .modifiers = ".MMA", .operands = "R5, -RZ, RZ, 0, 0"}, "HFMA2"));
  EXPECT_FALSE(matches({.opcode = "HFMA2", .modifiers = ".MMA.BF16_V2"}, "HFMA2"));
  EXPECT_FALSE(matches({.opcode = "MUFU", .modifiers = ".RCP64H"}, "MUFU.RCP"));
}

}  // namespace
}  // namespace warpmeter::sheets
