#include "lineup/time_steps.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace warpmeter::lineup {
namespace {

std::set<std::uint64_t> written_by(const Observed& observed) {
  std::set<std::uint64_t> addresses;
  for (const Touch& touch : observed.touches) {
    if (touch.writes) addresses.insert(touch.address);
  }
  return addresses;
}

/// Whether it only reads a buffer that the other writes.
bool reads_output_of(const Observed& reader, const Observed& writer) {
  const std::set<std::uint64_t> written = written_by(writer);
  return std::ranges::any_of(reader.touches,
                             [&](const Touch& each) { return each.is_input() && written.contains(each.address); });
}

/// Two launches of one kernel, with its input and its output exchanged.
struct Swap {
  const Observed* there = nullptr;
  const Observed* back = nullptr;

  [[nodiscard]] bool has_between(std::uint64_t family) const {
    return std::ranges::count(there, back, family, &Observed::family) > 0;
  }
};

/// By family.
std::map<std::uint64_t, std::vector<Swap>> swaps_in(std::span<const Observed> launches) {
  std::map<std::uint64_t, std::vector<Swap>> swaps;
  std::map<std::uint64_t, const Observed*> latest;
  for (const Observed& each : launches) {
    const Observed* last = std::exchange(latest[each.family], &each);
    if (last != nullptr && reads_output_of(each, *last) && reads_output_of(*last, each))
      swaps[each.family].push_back({last, &each});
  }
  return swaps;
}

/// Each goes there and back without the other, on the same buffers and the same kinds of arguments, and the host stops
/// between them, as it must to time them.
bool stand_in_for_each_other(std::span<const Swap> own, std::span<const Swap> others) {
  const auto first_without = [](std::span<const Swap> swaps, const Swap& other) {
    return std::ranges::find_if(swaps, [&](const Swap& each) { return !each.has_between(other.there->family); });
  };
  const auto a = first_without(own, others.front());
  const auto b = first_without(others, own.front());
  if (a == own.end() || b == others.end()) return false;
  const std::set<std::uint64_t> written = written_by(*a->there);
  return (written == written_by(*b->there) || written == written_by(*b->back)) &&
         std::ranges::equal(a->there->launch->parameters, b->there->launch->parameters, {}, &ParameterPlace::bytes,
                            &ParameterPlace::bytes) &&
         host_waits_between(*std::min(a->back, b->back), *std::max(a->there, b->there));
}

std::set<std::uint64_t> rival_time_steps(std::span<const Observed> launches) {
  const auto swaps = swaps_in(launches);
  std::set<std::uint64_t> families;
  for (const auto& [family, own] : swaps) {
    for (const auto& [other, others] : swaps) {
      if (family < other && stand_in_for_each_other(own, others)) families.insert({family, other});
    }
  }
  return families;
}

}  // namespace

std::vector<Unit> with_rival_time_steps_apart(std::vector<Unit> units, std::span<const Observed> launches) {
  const std::set<std::uint64_t> steps = rival_time_steps(launches);
  const auto is_step = [&](const Observed* each) { return steps.contains(each->family); };
  std::vector<Unit> apart;
  std::map<std::uint64_t, std::size_t> places;
  for (Unit& unit : units) {
    const auto first = std::ranges::find_if(unit.launches, is_step);
    if (unit.whole || unit.aside != Aside::no || first == unit.launches.end()) {
      apart.push_back(std::move(unit));
      continue;
    }
    // Whatever else the loop launches goes with the step before it.
    std::uint64_t step = (*first)->family;
    for (const Observed* each : unit.launches) {
      if (is_step(each)) step = each->family;
      const auto [place, added] = places.try_emplace(step, apart.size());
      if (added) apart.emplace_back();
      apart[place->second].launches.push_back(each);
    }
  }
  return apart;
}

}  // namespace warpmeter::lineup
