#include <gtest/gtest.h>

#include "formats/experiment_file.hpp"
#include "library/library.hpp"
#include "os/files.hpp"
#include "report/json.hpp"
#include "support/altered_runs.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

using test::cli;
using test::says;

nlohmann::json row_named(const nlohmann::json& result, const char* group, const char* name) {
  for (const auto& row : result.at("table").at("rows")) {
    if (row.at("group") == group && row.at("name") == name) return row;
  }
  throw std::logic_error(std::string("No row ") + name);
}

TEST(TableCommands, ShowTheRecordingAsATable) {
  const std::string text = cli({"show", "instruction-table"}).text;
  EXPECT_TRUE(says(text, {"Recorded on", "Results/clock/SM", "FFMA", "at once (", "of cudaMemcpy"}));
  EXPECT_FALSE(contains(text, "baseline"));
  EXPECT_TRUE(says(cli({"show", "instruction-table", "--csv", "-"}).text,
                   {"results_per_clock_per_sm", ",operation,FP32,multiply-add,12", ",memcpy,,cudaMemcpy,"}));
  const nlohmann::json json = cli({"show", "instruction-table", "--json", "-"}).json();
  EXPECT_EQ(row_named(json, "FP32", "multiply-add").at("check"), "confirmed");
  EXPECT_TRUE(row_named(json, "Memory", "DRAM read").at("latency_cycles").is_null());
  EXPECT_TRUE(json.at("findings").empty());
}

TEST(TableCommands, LayTwoTablesSideBySide) {
  Result slower = library::recording("instruction-table").value();
  slower.device->name = "Another GPU";
  slower.variants.erase(slower.variants.begin());
  for (Variant& variant : slower.variants) test::scale_times(variant, 2);
  const os::ScratchFolder folder;
  const std::string file = folder.put("slower.json", report::result_json(slower, {}));
  const test::Printed printed = cli({"compare", "instruction-table", file});
  EXPECT_EQ(printed.status, 0);
  EXPECT_TRUE(says(printed.text, {"B is Another GPU", "0.500×", "B absent", "cudaMemcpy"}));
  EXPECT_EQ(cli({"compare", "instruction-table", file, "--fail-slower", "5"}).status, 4);
}

class TableCompiledFor : public testing::TestWithParam<const char*> {};

TEST_P(TableCompiledFor, ListsWhatEachRowNames) {
  const test::Printed printed = cli({"inspect", "instruction-table", "--arch", GetParam(), "--json", "-"});
  ASSERT_EQ(printed.status, 0) << printed.text.substr(0, 2000);
  const nlohmann::json json = printed.json();
  ASSERT_GT(json.at("table").at("rows").size(), 50);
  for (const auto& row : json.at("table").at("rows")) {
    const std::string arch = GetParam();
    const bool emulated = row["group"] == "Tensor cores"
                              ? arch == "sm_75" || (arch == "sm_86" && row["name"] == "FP8")
                              : arch == "sm_75" && row["group"] == "BF16x2" && row["name"] != "divide";
    EXPECT_THAT(row.at("check").get<std::string>(),
                testing::AnyOfArray(emulated ? std::vector{"replaced"} : std::vector{"confirmed", "sequence"}))
        << row;
  }
}

INSTANTIATE_TEST_SUITE_P(Architectures, TableCompiledFor, testing::Values("sm_75", "sm_86", "sm_120"));

TEST(TableRows, NameTheirMistakes) {
  const auto complaint = [](const std::string& row) {
    return test::error_of([&] {
      parse_experiment(
          "source = 'k.cu'\n[[variant]]\nname = 'a'\nrow = { stands_for = 'FP32' }\n"
          "[[variant]]\nname = 'b'\nrow = { " +
              row + " }\n",
          "t.toml");
    });
  };
  EXPECT_TRUE(says(complaint("expect = 'FFMA'"), {"t.toml:7", "Did you mean “expects”"}));
  EXPECT_TRUE(says(complaint("steps = 0"), {"t.toml:7", "whole number"}));
  EXPECT_TRUE(says(complaint("expects = 3"), {"t.toml:7", "quotes"}));
  EXPECT_TRUE(says(complaint("together = 'FP32'"), {"two different types"}));
  EXPECT_TRUE(says(complaint("together = ['FP32', 'FP64']"), {"no row has stands_for = “FP64”"}));
  EXPECT_TRUE(says(complaint("stands_for = 'FP32'"), {"already stands for"}));
}

}  // namespace
}  // namespace warpmeter
