#include <gtest/gtest.h>

#include <algorithm>

#include "compile/toolkit.hpp"
#include "measure/counter_config.hpp"
#include "text/strings.hpp"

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
    std::vector<std::string> missing = CounterConfig(cupti, chip, {}, {.detailed = true}, {}).missing();
    // These sit beside an Arm processor, and have no memory chips of their own.
    if (chip.ends_with('B')) std::erase_if(missing, [](const std::string& id) { return id.starts_with("dram_"); });
    EXPECT_EQ(missing, std::vector<std::string>{}) << chip;
  }
}

TEST(Counters, EachChipWithTensorCoresCountsTheirWorkAndKnowsItsPeak) {
  const Cupti& cupti = load_cupti(compile::find_toolkit().cupti.value());
  for (const std::string& chip : known_chips(cupti)) {
    if (!is_among(chip, "TU104 GA100 GA102 AD102 GH100 GB100 GB202")) continue;
    const std::vector<std::string> missing = CounterConfig(cupti, chip, {}, {.tensor = true}, {}).missing();
    for (const std::string id : {"tensor_fp16", "peak_fp16", "tensor_int8", "peak_tf32", "peak_int8"})
      EXPECT_EQ(std::ranges::count(missing, id), chip == "TU104" && is_among(id, "peak_tf32 peak_int8") ? 1 : 0)
          << chip << " " << id;
  }
}

}  // namespace
}  // namespace warpmeter::measure
