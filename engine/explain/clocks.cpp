#include "explain/clocks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/result.hpp"
#include "text/units.hpp"

namespace warpmeter::explain {

stats::Interval allowing_for_clocks(stats::Interval ratio, const Timing& a, const Timing& b) {
  const auto [low, high] = std::minmax(a.sm_clock_hz, b.sm_clock_hz);
  const double spread = std::max(a.clock_spread, b.clock_spread);
  const double apart = low > 0 ? high / low : 1;
  const double factor = (spread > one_clock_spread ? 1 + spread : 1) * (apart > 1 + one_clock_spread ? apart : 1);
  return {ratio.value, ratio.low / factor, ratio.high * factor};
}

const Timing* slowed_timing(const Result& result, const Comparison& comparison) {
  if (!result.device) return nullptr;
  const Timing* slowest = nullptr;
  for (const Row& row : comparison.rows) {
    const auto& timing = row.point->timing;
    if (!timing || (!ran_slowed(*result.device, *timing) && timing->clock_spread <= one_clock_spread)) continue;
    if (slowest == nullptr || timing->sm_clock_hz < slowest->sm_clock_hz) slowest = &*timing;
  }
  return slowest;
}

std::string clock_text(const Result& result, const Timing& timing) {
  const std::string clocks =
      fmt::format("{} of its {}", with_prefix(timing.sm_clock_hz, "Hz"), with_prefix(result.device->clock_hz, "Hz"));
  return timing.clock_spread > one_clock_spread
             ? fmt::format("about {}, varying by {}", clocks, percent_text(timing.clock_spread))
             : clocks;
}

}  // namespace warpmeter::explain
