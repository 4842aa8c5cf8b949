#include "lineup/ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::lineup {
namespace {

struct Instance {
  Unit unit;
  std::uint64_t launches = 0;  ///< In the program.
  std::uint64_t repeats = 1;   ///< How often they go through the same kernels.

  [[nodiscard]] bool is_whole() const {
    const std::uint64_t wanted = std::min<std::uint64_t>(launches, most_launches);
    return wanted > 0 && unit.launches.size() == wanted;
  }
};

std::optional<std::size_t> depth_of_names(std::span<const Observed> launches) {
  std::vector<std::set<std::string>> names;
  for (const Observed& each : launches) {
    names.resize(std::max(names.size(), each.launch->ranges.size()));
    for (std::size_t depth = 0; depth < each.launch->ranges.size(); ++depth)
      names[depth].insert(each.launch->ranges[depth].name);
  }
  const auto several = std::ranges::find_if(names, [](const auto& each) { return each.size() > 1; });
  if (several != names.end()) return several - names.begin();
  // One range round everything says no more than that the program is running.
  const auto outside = [&](const Observed& each) { return each.launch->ranges.size() < names.size(); };
  const auto other = [&](const Observed& each) { return each.family != launches.front().family; };
  if (names.empty() || (std::ranges::none_of(launches, outside) && std::ranges::any_of(launches, other)))
    return std::nullopt;
  return names.size() - 1;
}

std::uint64_t repeats_in(const Instance& instance) {
  const auto& launches = instance.unit.launches;
  for (std::size_t period = 1; 2 * period <= launches.size(); ++period) {
    if (instance.launches % period == 0 &&
        std::equal(launches.begin() + static_cast<std::ptrdiff_t>(period), launches.end(), launches.begin(),
                   [](const Observed* a, const Observed* b) { return a->key() == b->key(); }))
      return instance.launches / period;
  }
  return 1;
}

std::vector<Instance> last_instances(std::span<const Observed> launches, std::size_t depth) {
  std::map<std::pair<std::uint32_t, std::uint64_t>, Instance> instances;
  for (const Observed& each : launches) {
    if (each.launch->ranges.size() <= depth) continue;
    const RangeMark& mark = each.launch->ranges[depth];
    Instance& instance = instances[{each.launch->process, mark.instance}];
    instance.unit.name = mark.name.empty() ? each.name : mark.name;
    instance.launches = mark.launches;
    if (mark.position == instance.unit.launches.size() && mark.position < most_launches)
      instance.unit.launches.push_back(&each);
  }
  std::vector<Instance> last;
  for (auto& [id, instance] : instances) {
    if (!instance.is_whole()) continue;
    instance.repeats = repeats_in(instance);
    const auto known = std::ranges::find_if(last, [&](const Instance& each) {
      return each.unit.name == instance.unit.name &&
             each.unit.launches.front()->launch->command == instance.unit.launches.front()->launch->command;
    });
    (known == last.end() ? last.emplace_back() : *known) = instance;
  }
  return last;
}

}  // namespace

std::vector<Unit> units_of_ranges(std::span<const Observed> launches, std::vector<std::string>& notes) {
  const std::optional<std::size_t> depth = depth_of_names(launches);
  if (!depth) return {};
  std::vector<Instance> instances = last_instances(launches, *depth);
  // A timing loop inside each range is taken once, which leaves them as they were to one another.
  std::uint64_t common = 0;
  for (const Instance& each : instances) {
    if (!has_set_up_name(*each.unit.launches.back())) common = std::gcd(common, each.repeats);
  }
  if (common > 1)
    notes.push_back(fmt::format("Each range goes through its launches {} times. One is measured.", grouped(common)));
  std::vector<Unit> units;
  for (Instance& each : instances) {
    std::uint64_t taken = each.launches / (common > 0 && each.repeats % common == 0 ? common : 1);
    if (taken > most_launches && each.repeats > 1) {
      taken = each.launches / each.repeats;
      each.unit.name += fmt::format(" (1 of {} repeats)", grouped(each.repeats));
    }
    if (taken > most_launches) {
      notes.push_back(
          fmt::format("The range {} is not measured: it has {} launches, and a variant at most {}. Put "
                      "ranges round its parts, or choose kernels with --kernel.",
                      in_quotes(each.unit.name), grouped(each.launches), most_launches));
      continue;
    }
    each.unit.launches.resize(taken);
    each.unit.whole = true;
    units.push_back(std::move(each.unit));
  }
  return units;
}

}  // namespace warpmeter::lineup
