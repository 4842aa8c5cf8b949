#include <gtest/gtest.h>

#include <algorithm>

#include "compile/toolkit.hpp"
#include "measure/counter_config.hpp"

namespace warpmeter::measure {
namespace {

std::vector<std::string> known_chips(const Cupti& cupti) {
  auto request = WARPMETER_CUPTI_PARAMS(CUpti_Profiler_Host_GetSupportedChips_Params);
  cupti.check(cupti.library.function<decltype(&cuptiProfilerHostGetSupportedChips)>(
      "cuptiProfilerHostGetSupportedChips")(&request));
  return {request.ppChipNames, request.ppChipNames + request.numChips};
}

TEST(Counters, TheTableResolvesOnEveryChipThatCuptiKnows) {
  const Cupti& cupti = load_cupti(compile::find_toolkit().cupti.value());
  const std::vector<std::string> chips = known_chips(cupti);
  ASSERT_NE(std::ranges::find(chips, "GH100"), chips.end());
  for (const std::string& chip : chips) {
    if (chip == "GV11B") continue;  // CUPTI lists it, and then refuses it.
    std::vector<std::string> missing = CounterConfig(cupti, chip, {}, true, {}).missing();
    // These sit beside an Arm processor, and have no memory chips of their own.
    if (chip.ends_with('B')) std::erase_if(missing, [](const std::string& id) { return id.starts_with("dram_"); });
    EXPECT_EQ(missing, std::vector<std::string>{}) << chip;
  }
}

}  // namespace
}  // namespace warpmeter::measure
