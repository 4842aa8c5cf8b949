#include "lineup/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "plan/shape.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::lineup {
namespace {

/// The units that run the same kernels, in whatever shapes.
using Series = std::vector<Unit*>;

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

double threads_of(const Unit& unit) {
  const CapturedLaunch& launch = *unit.launches.front()->launch;
  return volume(launch.grid) * volume(launch.block);
}

/// What a host loop may have counted through, by name: the whole numbers among the first launch's arguments, and last
/// the size of the output.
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

using ByValue = std::map<double, Unit*, std::greater<>>;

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
    if (counter == counters.end() || !units.emplace(counter->second, unit).second) return std::nullopt;
    order.push_back(counter->second);
  }
  // A self-test may come before the loop.
  const auto rest = std::span(order).subspan(order.size() > 3 ? 1 : 0);
  if (!std::ranges::is_sorted(rest) && !std::ranges::is_sorted(rest, std::greater())) return std::nullopt;
  return units;
}

/// The series that go through a counter's values, and those values that all of them have.
struct Sweep {
  std::string name;
  std::vector<ByValue> series;
  std::vector<double> values;
};

Sweep sweep_over(const std::string& name, const std::vector<Series>& all) {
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

std::optional<Sweep> find_sweep(const std::vector<Series>& all) {
  Sweep best;
  for (const Series& series : all) {
    for (const auto& counter : counters_of(*series.front())) {
      if (Sweep sweep = sweep_over(counter.first, all); sweep.series.size() > best.series.size())
        best = std::move(sweep);
    }
  }
  // Beside much else, what counts through many values is an algorithm's loop, or only one of the rivals.
  auto others = std::ranges::distance(std::views::join(all));
  for (const ByValue& series : best.series) others -= std::ssize(series);
  return !best.series.empty() && others <= std::ssize(best.series) ? std::optional(best) : std::nullopt;
}

std::uint64_t data_bytes(const Unit& unit) {
  std::uint64_t bytes = unit.output_bytes();
  for (const Touch* input : unit.inputs()) bytes = std::max(bytes, input->bytes);
  return bytes;
}

void set_self_tests_aside(const Series& series) {
  constexpr double smaller_by = 16;
  for (Unit* unit : series) {
    const bool tiny = std::ranges::any_of(series, [&](const Unit* other) {
      const bool other_problem =
          other->launches.front()->scalars != unit->launches.front()->scalars || data_bytes(*other) > data_bytes(*unit);
      return other_problem && threads_of(*other) >= smaller_by * threads_of(*unit) &&
             (data_bytes(*other) > data_bytes(*unit) || series.size() == 2);
    });
    if (tiny) unit->aside = Aside::self_test;
  }
}

/// Keeps the first of many that differ in their numbers and not in their size, and so are the passes of a loop.
void shorten_passes(const Series& series, Units& units) {
  constexpr std::size_t most_argument_sets = 6;
  std::map<std::uint64_t, Series> by_size;
  for (Unit* unit : series) by_size[unit->output_bytes()].push_back(unit);
  for (const Series& passes : std::views::values(by_size)) {
    std::set<std::uint64_t> argument_sets;
    for (const Unit* unit : passes) argument_sets.insert(unit->launches.front()->scalars);
    if (argument_sets.size() <= most_argument_sets) continue;
    for (Unit* unit : std::span(passes).subspan(1)) unit->launches.clear();
    units.notes.push_back(fmt::format("{} is launched in a loop with changing arguments. Its first launch is measured.",
                                      in_quotes(passes.front()->launches.front()->name)));
  }
}

bool share_an_input(const Unit& a, const Unit& b) {
  const std::vector<const Touch*> others = b.inputs();
  return std::ranges::any_of(a.inputs(), [&](const Touch* own) {
    return std::ranges::any_of(others, [&](const Touch* other) {
      return own->address == other->address || (own->found != 0 && own->found == other->found);
    });
  });
}

/// Why they are rivals; empty if they are not.
std::string_view rivalry(const Unit& a, const Unit& b) {
  const Touch* own = a.output();
  const Touch* other = b.output();
  if (own == nullptr || other == nullptr) return "one of them writes nothing";
  const bool one_process = a.launches.front()->launch->process == b.launches.front()->launch->process;
  const bool same_memory = one_process && own->address == other->address;
  if (same_memory && (own->bytes == other->bytes || share_an_input(a, b))) return "they write the same buffer";
  // Partial sums differ in number, and totals are alike whatever the size of the problem.
  const auto reduces = [](const Unit& unit) { return data_bytes(unit) >= 16 * unit.output_bytes(); };
  if (reduces(a) && reduces(b) && share_an_input(a, b)) return "they reduce the same input";
  if (own->bytes == other->bytes && (!reduces(a) || !reduces(b) || data_bytes(a) == data_bytes(b)))
    return "they write buffers of one size";
  if (!a.name.empty() && share_an_input(a, b)) return "they are NVTX ranges that read the same input";
  return {};
}

bool feeds(const Unit& earlier, const Unit& later) {
  return std::ranges::any_of(later.launches, [&](const Observed* reader) {
    return std::ranges::any_of(earlier.launches,
                               [&](const Observed* writer) { return link_between(*writer, *reader) == Link::feeds; });
  });
}

struct Group {
  std::vector<Candidate> members;
  GroupSpec spec;

  [[nodiscard]] double nanoseconds() const {
    double sum = 0;
    for (const Candidate& member : members) {
      for (const Observed* each : member.unit().launches)
        sum += each->launch->times_ns.empty() ? 0 : each->launch->times_ns.back();
    }
    return sum;
  }
};

/// Whether each reads what one before it wrote.
bool are_steps(std::span<const Candidate> all) {
  return all.size() > 1 && std::ranges::all_of(all.subspan(1), [&](const Candidate& later) {
           return std::any_of(all.data(), &later,
                              [&](const Candidate& earlier) { return feeds(earlier.unit(), later.unit()); });
         });
}

/// A chain with no rival is shown step by step.
void take_apart(Group& group) {
  const Candidate chain = group.members.front();
  group.members.clear();
  for (std::size_t i = 0; i < chain.unit().launches.size(); ++i) {
    Candidate& step = group.members.emplace_back();
    for (const Unit& point : chain.points) step.points.push_back({{point.launches[i]}});
  }
  group.spec = {.kind = GroupKind::steps, .reason = "Steps: each reads what one before it wrote."};
}

std::vector<Group> groups_by_data(std::vector<Candidate> candidates) {
  std::vector<Group> groups;
  for (Candidate& candidate : candidates) {
    std::string_view why;
    const auto home = std::ranges::find_if(groups, [&](const Group& group) {
      return std::ranges::any_of(group.members, [&](const Candidate& each) {
        return !(why = rivalry(each.unit(), candidate.unit())).empty();
      });
    });
    Group& group = home == groups.end() ? groups.emplace_back() : *home;
    if (group.members.size() == 1) group.spec.reason = fmt::format("Rivals: {}, and none feeds another.", why);
    group.members.push_back(std::move(candidate));
  }
  for (Group& group : groups) {
    const Unit& first = group.members.front().unit();
    if (group.members.size() == 1 && first.launches.size() > 1 && !first.whole) take_apart(group);
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Group& group) { return std::pair(group.members.size() > 1, group.nanoseconds()); });
  return groups;
}

void name_groups(std::vector<Group>& groups) {
  const auto lead = [](const Group& group) {
    const Unit& first = group.members.front().unit();
    return first.name.empty() ? first.launches.front()->name : first.name;
  };
  std::set<std::string> taken;
  for (Group& group : groups) {
    const Unit& first = group.members.front().unit();
    std::string name = lead(group);
    if (group.members.size() > 1) name += group.spec.kind == GroupKind::steps ? " and later steps" : " and rivals";
    const auto same_start = [&](const Group& other) { return lead(other) == lead(group); };
    if (std::ranges::count_if(groups, same_start) > 1) name += ", " + size_text(data_bytes(first));
    while (!taken.insert(name).second) name += " again";
    group.spec.name = groups.size() == 1 ? "" : name;
  }
}

}  // namespace

Lineup line_up(Units& units) {
  if (std::ranges::none_of(units.all, [](const Unit& unit) { return unit.aside == Aside::no; })) {
    for (Unit& unit : units.all) unit.aside = Aside::no;
  }
  Lineup lineup;
  std::vector<Candidate> ticked;
  const std::vector<Series> all = units.from_ranges ? std::vector<Series>() : series_of(units.all);
  if (const std::optional<Sweep> sweep = find_sweep(all)) {
    lineup.sweep = Param{sweep->name};
    std::ranges::transform(sweep->values, std::back_inserter(lineup.sweep->values), number_text);
    for (const ByValue& series : sweep->series) {
      Candidate& candidate = ticked.emplace_back();
      for (const double value : sweep->values) candidate.points.push_back(*series.at(value));
      for (Unit* unit : std::views::values(series)) unit->launches.clear();
    }
    for (Unit* unit : std::views::join(all)) unit->aside = Aside::unswept;
  } else {
    for (const Series& series : all) {
      set_self_tests_aside(series);
      shorten_passes(series, units);
    }
  }
  std::erase_if(units.all, [](const Unit& unit) { return unit.launches.empty(); });
  for (const Unit& unit : units.all) {
    if (unit.aside == Aside::no) ticked.push_back({{unit}});
  }

  std::vector<Group> groups;
  if (units.from_ranges && are_steps(ticked)) {
    groups = {{std::move(ticked),
               {.kind = GroupKind::steps, .reason = "Steps: each NVTX range reads what one before it wrote."}}};
  } else {
    groups = groups_by_data(std::move(ticked));
  }
  // What the author has named is always wanted.
  const std::size_t most_groups = units.from_ranges ? most_variants : 4;
  for (; groups.size() > most_groups; groups.pop_back()) {
    for (const Candidate& member : groups.back().members) units.all.emplace_back(member.unit()).aside = Aside::minor;
  }
  name_groups(groups);
  for (Group& group : groups) {
    for (Candidate& member : group.members) lineup.candidates.push_back({std::move(member.points), group.spec.name});
    if (!group.spec.reason.empty()) lineup.groups.push_back(group.spec);
  }
  for (const Unit& unit : units.all) {
    if (unit.aside != Aside::no) lineup.candidates.push_back({{unit}, "set aside"});
  }
  return lineup;
}

}  // namespace warpmeter::lineup
