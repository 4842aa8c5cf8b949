#include "lineup/series.hpp"

#include <algorithm>
#include <ranges>

#include "plan/shape.hpp"

namespace warpmeter::lineup {
namespace {

/// Nothing unless each of the units has a value of its own, and the values rise or fall throughout.
std::optional<ByValue> by_counter(const Series& series, const std::string& name) {
  ByValue units;
  std::vector<double> order;
  for (Unit* unit : series) {
    const auto counters = counters_of(*unit);
    const auto counter = std::ranges::find(counters, name, &std::pair<std::string, double>::first);
    // A variant has one code for all its points.
    const auto cubin = [](const Observed* each) { return each->launch->cubin; };
    if (!std::ranges::equal(unit->launches, series.front()->launches, {}, cubin, cubin)) return std::nullopt;
    if (counter == counters.end()) return std::nullopt;
    // The first value may come twice, once as a warm-up.
    if (!units.insert_or_assign(counter->second, unit).second && order.size() > 1 && counter->second != order.front())
      return std::nullopt;
    order.push_back(counter->second);
  }
  // A self-test may come before the loop.
  const auto rest = std::span(order).subspan(order.size() > 3 ? 1 : 0);
  if (!std::ranges::is_sorted(rest) && !std::ranges::is_sorted(rest, std::greater())) return std::nullopt;
  return units;
}

Sweep sweep_over(const std::string& name, std::span<const Series> all) {
  constexpr std::size_t fewest_values = 3;
  Sweep sweep{name};
  for (const Series& series : all) {
    const std::optional<ByValue> units = series.size() < fewest_values ? std::nullopt : by_counter(series, name);
    if (!units) continue;
    std::vector<double> common;
    for (const double value : std::views::keys(*units)) {
      if (sweep.series.empty() || std::ranges::count(sweep.values, value) > 0) common.push_back(value);
    }
    if (common.size() < fewest_values) continue;
    sweep.values = std::move(common);
    sweep.series.push_back(*units);
  }
  return sweep;
}

}  // namespace

std::vector<Series> series_of(std::vector<Unit>& units) {
  std::vector<Series> all;
  const auto symbol = [](const Observed* each) { return each->launch->symbol; };
  for (Unit& unit : units) {
    if (unit.aside != Aside::no) continue;
    const auto known = std::ranges::find_if(all, [&](const Series& each) {
      return std::ranges::equal(each.front()->launches, unit.launches, {}, symbol, symbol);
    });
    (known == all.end() ? all.emplace_back() : *known).push_back(&unit);
  }
  return all;
}

std::vector<std::pair<std::string, double>> counters_of(const Unit& unit) {
  std::vector<std::pair<std::string, double>> counters;
  const Observed& first = *unit.launches.front();
  for (const PassedValue& value :
       first.own != nullptr ? passed_values(*first.launch, *first.own->code) : std::vector<PassedValue>()) {
    if (!is_real(value.scalar) && value.numbers.size() == 1 && plan::is_free_name(value.name))
      counters.emplace_back(value.name, value.numbers.front());
  }
  counters.emplace_back("output_bytes", unit.output_bytes());
  return counters;
}

bool Sweep::takes_in(const Series& units) const {
  return std::ranges::any_of(series,
                             [&](const ByValue& each) { return std::ranges::count(units, each.begin()->second) > 0; });
}

std::optional<Sweep> widest_sweep(std::span<const Series> all) {
  const auto width = [](const Sweep& each) { return std::pair(each.series.size(), each.values.size()); };
  Sweep best;
  for (const Series& series : all) {
    for (const auto& counter : counters_of(*series.front())) {
      if (Sweep sweep = sweep_over(counter.first, all); width(sweep) > width(best)) best = std::move(sweep);
    }
  }
  return best.series.empty() ? std::nullopt : std::optional(best);
}

}  // namespace warpmeter::lineup
