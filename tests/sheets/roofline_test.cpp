#include "sheets/roofline.hpp"
#include "formats/result_file.hpp"
#include "sheets/throughput.hpp"
#include "support/altered_runs.hpp"
#include "support/errors.hpp"

namespace warpmeter::sheets {
namespace {

using test::says;

Roofline roofline_for(const Result& result) {
  return roofline_of(&result, explain::compare(result, test::first_group, 0));
}

TEST(Roofline, HasACeilingForEachTypeAtTheMeasuredClock) {
  Result result = test::first_group_of("float-vs-int");
  for (Variant& variant : result.variants) variant.points[0].timing->sm_clock_hz = 1e9;
  const Roofline roofline = roofline_for(result);
  ASSERT_EQ(roofline.ceilings.size(), 2);
  EXPECT_EQ(roofline.ceilings[0].label, "FP32");
  EXPECT_DOUBLE_EQ(roofline.ceilings[0].ops_per_second, 2 * 128 * 1e9 * result.device->sm_count);
  EXPECT_EQ(roofline.ceilings[1].label, "FP64, INT32");
}

TEST(Roofline, AWrongVariantIsMarkedAndIsNotTheNearestToThePeak) {
  const Result result = load_result(WARPMETER_TEST_DATA "/recorded/outputs-wrong.json");
  const Roofline roofline = roofline_of(&result, explain::compare(result, "skip", 0));
  EXPECT_FALSE(roofline.entries.at(0).wrong);
  EXPECT_TRUE(roofline.entries.at(1).wrong);
  EXPECT_EQ(roofline.entries[1].brief, "output differs");
  EXPECT_TRUE(says(peak_note(explain::compare(result, "sum", 0), Throughput::bytes), {"at best 1.5%"}));
}

TEST(Roofline, RecordedVariantsLieUnderTheRoofAndInsideTheAxes) {
  for (const char* name : {"float-vs-int", "division-order", "three-loops"}) {
    const Result result = test::first_group_of(name);
    const Roofline roofline = roofline_for(result);
    ASSERT_FALSE(roofline.entries.empty());
    for (const RooflineEntry& entry : roofline.entries) {
      ASSERT_TRUE(entry.place) << entry.detail;
      // The integer adds of a loop run beside its multiply-adds, on a unit of their own.
      EXPECT_LE(entry.place->share_of_roof.value(), entry.brief.ends_with("INT32 ceiling") ? 1.1 : 1.01)
          << entry.detail;
      EXPECT_GT(entry.place->ops_per_second, roofline.ops_per_second.low);
      EXPECT_LT(entry.place->ops_per_byte.value_or(0), roofline.ops_per_byte.high);
    }
  }
}

TEST(Roofline, DividesOperationsByDramBytes) {
  Result result = test::first_group_of("float-vs-int");
  Point& point = result.variants[0].points[0];
  point.executed->ops = {{OpsType::fp32, 3000}};
  point.counters["dram_read"] = 1000;
  point.counters["dram_written"] = 500;
  const RooflinePlace place = roofline_for(result).entries[0].place.value();
  EXPECT_DOUBLE_EQ(place.ops_per_byte.value(), 2);
  EXPECT_TRUE(place.under_dram);
}

TEST(Roofline, InventsNoPlaceAndNoPeak) {
  Result result = test::first_group_of("float-vs-int");
  result.variants[0].points[0].counters["dram_read"] = result.variants[0].points[0].counters["dram_written"] = 0;
  result.variants[1].points[0].executed->ops.clear();
  result.device->capability = 999;
  const Roofline roofline = roofline_for(result);
  EXPECT_FALSE(roofline.entries[0].place.value().ops_per_byte);
  EXPECT_FALSE(roofline.entries[0].place->share_of_roof);
  EXPECT_FALSE(roofline.entries[1].place);
  EXPECT_TRUE(roofline.ceilings.empty());
  ASSERT_EQ(roofline.notes.size(), 3);
  EXPECT_TRUE(says(roofline.notes[0], {"FP32, INT32", "not known"}));
  EXPECT_TRUE(says(roofline.notes[1], {"no DRAM traffic"}));
  EXPECT_TRUE(says(roofline.notes[2], {"FP64", "no arithmetic"}));
}

TEST(Roofline, PassesOnWhyThereAreNoCounts) {
  Result result = test::first_group_of("three-loops");
  for (Variant& variant : result.variants) variant.points[0].executed.reset();
  result.method.counters_missing = "Switch them on.";
  EXPECT_EQ(roofline_for(result).unavailable, "Switch them on.");
}

}  // namespace
}  // namespace warpmeter::sheets
