#include "sheets/throughput.hpp"

#include <gtest/gtest.h>

#include "support/altered_runs.hpp"

namespace warpmeter::sheets {
namespace {

/// The kind that is chosen for rows with these figures.
Throughput chosen_for(OpsType type, explain::Rate ops, explain::Rate bytes, explain::Rate dram_bytes) {
  const Result result = test::first_group_of("float-vs-int");
  explain::Comparison comparison = explain::compare(result, test::first_group, 0);
  for (explain::Row& row : comparison.rows) {
    row.figures = {
        .time_ns = row.figures.time_ns, .ops_type = type, .ops = ops, .bytes = bytes, .dram_bytes = dram_bytes};
  }
  comparison.rows.erase(comparison.rows.begin() + 1, comparison.rows.end());
  Variant plain = *comparison.rows.front().variant;
  plain.work_unit.clear();
  comparison.rows.front().variant = &plain;
  return fitting_throughput(comparison);
}

TEST(FittingThroughput, TensorWorkIsArithmeticThoughItHasNoPeak) {
  EXPECT_EQ(chosen_for(OpsType::tensor, {650e12}, {0, 0}, {630e9, 0.19}), Throughput::ops);
}

TEST(FittingThroughput, BulkCopiesAreShownByWhatReachedDram) {
  EXPECT_EQ(chosen_for(OpsType::fp32, {1e12, 0.02}, {0, 0}, {2e12, 0.6}), Throughput::dram_bytes);
}

TEST(FittingThroughput, LoadsFromTheCacheOutrankTheirAddressesButNotRealArithmetic) {
  EXPECT_EQ(chosen_for(OpsType::int32, {1.8e12, 0.05}, {5e12, 1.5}, {9e9, 0.003}), Throughput::bytes);
  EXPECT_EQ(chosen_for(OpsType::fp32, {5e12, 0.08}, {10e12, 3}, {5e9, 0.002}), Throughput::ops);
}

}  // namespace
}  // namespace warpmeter::sheets
