#include "cuts/patterns.hpp"

#include <algorithm>
#include <cmath>

namespace warpmeter::cuts {
namespace {

constexpr std::uint64_t sector_bytes = 32;
constexpr std::uint64_t banks = 32;
constexpr std::uint64_t bank_bytes = 4;

using Lanes = std::span<const std::optional<std::uint64_t>>;

/// The distinct units of that size in which the addresses lie.
std::vector<std::uint64_t> units_of(Lanes lanes, std::uint64_t bytes) {
  std::vector<std::uint64_t> units;
  for (const auto& address : lanes) {
    if (address) units.push_back(*address / bytes);
  }
  std::ranges::sort(units);
  units.erase(std::ranges::unique(units).begin(), units.end());
  return units;
}

double sectors_for(std::size_t bytes) { return std::ceil(static_cast<double>(bytes) / sector_bytes); }

Pattern global_execution(Lanes lanes, std::uint32_t bytes) {
  const std::vector<std::uint64_t> addresses = units_of(lanes, 1);
  double if_aligned = 0;
  for (std::size_t first = 0, end = 1; first < addresses.size(); first = end++) {
    while (end < addresses.size() && addresses[end] == addresses[end - 1] + bytes) ++end;
    if_aligned += sectors_for((end - first) * bytes);
  }
  const auto actual = static_cast<double>(units_of(lanes, sector_bytes).size());
  const auto active =
      static_cast<std::size_t>(std::ranges::count_if(lanes, [](const auto& each) { return each.has_value(); }));
  const double ideal = std::min(actual, sectors_for(active * bytes));
  return {actual, ideal, std::max(0.0, actual - std::max(ideal, if_aligned))};
}

/// Wide accesses are served half or a quarter of a warp at a time.
Pattern shared_execution(Lanes lanes, std::uint32_t bytes) {
  const std::uint64_t unit = std::max<std::uint64_t>(bytes, bank_bytes);
  const std::size_t together = std::max<std::size_t>(1, banks * bank_bytes / unit);
  Pattern pattern;
  for (std::size_t first = 0; first + together <= lanes.size(); first += together) {
    std::array<double, banks> queues{};
    for (const std::uint64_t each : units_of(lanes.subspan(first, together), unit)) ++queues.at(each % together);
    const double turns = std::ranges::max(queues);
    pattern.actual += turns;
    pattern.ideal += std::min(turns, 1.0);
  }
  return pattern;
}

template <class Cost>
Pattern average(std::span<const ptx::WarpValues> executions, const Cost& cost) {
  Pattern mean;
  const auto count = static_cast<double>(executions.size());
  for (const ptx::WarpValues& lanes : executions) {
    const Pattern each = cost(lanes);
    mean = {mean.actual + (each.actual / count), mean.ideal + (each.ideal / count),
            mean.unaligned + (each.unaligned / count)};
  }
  return mean;
}

}  // namespace

Pattern global_pattern(std::span<const ptx::WarpValues> executions, std::uint32_t bytes) {
  return average(executions, [&](Lanes lanes) { return global_execution(lanes, bytes); });
}

Pattern shared_pattern(std::span<const ptx::WarpValues> executions, std::uint32_t bytes) {
  return average(executions, [&](Lanes lanes) { return shared_execution(lanes, bytes); });
}

Pattern constant_pattern(std::span<const ptx::WarpValues> executions) {
  return average(executions, [](Lanes lanes) { return Pattern{static_cast<double>(units_of(lanes, 1).size()), 1}; });
}

}  // namespace warpmeter::cuts
