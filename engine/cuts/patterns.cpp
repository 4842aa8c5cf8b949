#include "cuts/patterns.hpp"

#include <algorithm>
#include <cmath>

#include "isa/banks.hpp"
#include "model/trace.hpp"

namespace warpmeter::cuts {
namespace {

using Lanes = std::span<const std::optional<std::uint64_t>>;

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

std::vector<std::uint64_t> units_of(Lanes lanes, std::uint64_t bytes) {
  std::vector<std::uint64_t> units;
  for (const auto& address : lanes) {
    if (address) units.push_back(*address / bytes);
  }
  std::ranges::sort(units);
  units.erase(std::ranges::unique(units).begin(), units.end());
  return units;
}

Pattern global_pattern(std::span<const ptx::WarpValues> executions, std::uint32_t bytes) {
  return average(executions, [&](Lanes lanes) { return global_execution(lanes, bytes); });
}

Pattern shared_pattern(std::span<const ptx::WarpValues> executions, std::uint32_t bytes) {
  return average(executions, [&](const ptx::WarpValues& lanes) {
    const isa::BankTurns served = isa::bank_turns(lanes, bytes, false);
    return Pattern{static_cast<double>(served.turns), static_cast<double>(served.ideal)};
  });
}

Pattern constant_pattern(std::span<const ptx::WarpValues> executions) {
  return average(executions, [](Lanes lanes) { return Pattern{static_cast<double>(units_of(lanes, 1).size()), 1}; });
}

}  // namespace warpmeter::cuts
