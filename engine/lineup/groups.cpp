#include "lineup/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "guess/proposal.hpp"
#include "lineup/rivalry.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::lineup {
namespace {

/// Beside much else, what counts through many values is an algorithm's loop, or only one of the rivals.
bool is_most_of_the_work(const Sweep& sweep, std::span<const Series> all) {
  auto others = std::ranges::distance(std::views::join(all));
  for (const ByValue& series : sweep.series) others -= std::ssize(series);
  return others <= std::ssize(sweep.series);
}

/// Whether its two largest sizes each have a rival of their own outside it. A library changes its kernels with the
/// size, and so is no line of a sweep.
bool leaves_out_a_rival(const Sweep& sweep, std::span<const Series> all, const Rivalry& rivalry) {
  const auto has_own_rival = [&](std::size_t point, std::size_t other) {
    const auto rivals = [&](const Unit* unit, std::size_t at) {
      return unit->output() != nullptr && !rivalry.between(*sweep.series.front().at(sweep.values[at]), *unit).empty();
    };
    return std::ranges::any_of(all, [&](const Series& series) {
      return !sweep.takes_in(series) &&
             std::ranges::any_of(series, [&](const Unit* unit) { return rivals(unit, point) && !rivals(unit, other); });
    });
  };
  return has_own_rival(0, 1) && has_own_rival(1, 0);
}

void set_self_tests_aside(const Series& series) {
  constexpr double smaller_by = 16;
  for (Unit* unit : series) {
    const bool tiny = std::ranges::any_of(series, [&](const Unit* other) {
      const bool other_problem = other->launches.front()->scalars != unit->launches.front()->scalars ||
                                 other->data_bytes() > unit->data_bytes();
      return other_problem && other->threads() >= smaller_by * unit->threads() &&
             (other->data_bytes() > unit->data_bytes() || series.size() == 2);
    });
    if (tiny) unit->aside = Aside::self_test;
  }
}

/// Keeps the first of many that differ in their numbers and not in their size, and so are the passes of a loop.
void shorten_passes(const Series& series, Units& units) {
  constexpr std::size_t most_argument_sets = 6;
  std::map<std::uint64_t, Series> by_size;
  for (Unit* unit : series) by_size[unit->output_bytes()].push_back(unit);
  for (Series& passes : std::views::values(by_size)) {
    std::erase_if(passes, [](const Unit* unit) { return unit->launches.empty(); });
    std::set<std::uint64_t> argument_sets;
    for (const Unit* unit : passes) argument_sets.insert(unit->launches.front()->scalars);
    if (argument_sets.size() <= most_argument_sets) continue;
    for (Unit* unit : std::span(passes).subspan(1)) unit->launches.clear();
    // A pass that changes nothing, or starts from zeros, looks unlike the others.
    const std::uint64_t family = passes.front()->launches.front()->family;
    for (Unit& unit : units.all) {
      if (&unit != passes.front() &&
          (unit.output_bytes() == 0 || unit.output_bytes() == passes.front()->output_bytes()) &&
          std::ranges::all_of(unit.launches, [&](const Observed* each) { return each->family == family; }))
        unit.launches.clear();
    }
    units.notes.push_back(fmt::format("{} is launched in a loop with changing arguments. Its first launch is measured.",
                                      in_quotes(passes.front()->launches.front()->name)));
  }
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

  [[nodiscard]] std::uint64_t extent() const {
    const Touch* output = members.front().unit().output();
    return output == nullptr ? 0 : output->extent();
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

/// Reductions whose buffers are as long as their input pass for rivals of kernels that fill theirs. One that writes
/// little beside several that write much may be wrong, and one that writes much is a yardstick, so those stay.
std::optional<Group> take_reductions(Group& group) {
  const auto extent = [](const Candidate& each) {
    return each.unit().output() == nullptr ? 0 : each.unit().output()->seen_extent();
  };
  const std::uint64_t longest = extent(std::ranges::max(group.members, {}, extent));
  const auto writes_much = [&](const Candidate& each) { return 16 * extent(each) > longest; };
  std::array<std::set<std::string>, 2> kernels;
  for (const Candidate& each : group.members) {
    const bool fills_part = extent(each) > 0 && 16 * extent(each) <= each.unit().output_bytes();
    if (extent(each) == 0 || fills_part == writes_much(each)) return std::nullopt;
    kernels.at(fills_part ? 1 : 0).insert(each.unit().launches.front()->launch->symbol);
  }
  if (std::min(kernels[0].size(), kernels[1].size()) < 2) return std::nullopt;
  const auto rest = std::ranges::stable_partition(group.members, writes_much);
  Group reductions{{rest.begin(), rest.end()},
                   {.reason = "Rivals: they write only the start of buffers of one size, and none feeds another."}};
  group.members.erase(rest.begin(), rest.end());
  return reductions;
}

std::vector<Group> groups_by_data(std::vector<Candidate> candidates, const Rivalry& rivalry) {
  const auto writes = [](const Candidate& each) { return each.unit().output() != nullptr; };
  // One that writes nothing suits many, and must not draw them together.
  std::ranges::stable_partition(candidates, writes);
  std::vector<Group> groups;
  for (Candidate& candidate : candidates) {
    std::string_view why;
    const auto home = std::ranges::find_if(groups, [&](const Group& group) {
      return std::ranges::any_of(group.members, [&](const Candidate& each) {
        return !(why = rivalry.between(each.unit(), candidate.unit())).empty();
      });
    });
    Group& group = home == groups.end() ? groups.emplace_back() : *home;
    if (group.members.size() == 1) group.spec.reason = fmt::format("Rivals: {}, and none feeds another.", why);
    group.members.push_back(std::move(candidate));
  }
  for (std::size_t i = groups.size(); i-- > 0;) {
    std::ranges::stable_sort(groups[i].members, {}, &Candidate::order);
    if (std::optional<Group> reductions = take_reductions(groups[i])) groups.push_back(std::move(*reductions));
  }
  for (Group& group : groups) {
    const Unit& first = group.members.front().unit();
    if (group.members.size() == 1 && first.launches.size() > 1 && !first.whole) take_apart(group);
    if (std::ranges::any_of(group.members, &Unit::overlaps_copies, &Candidate::unit))
      group.spec.reason = "Only kernels are timed. What the streams save by overlapping them with copies is not known.";
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Group& group) { return std::pair(group.members.size() > 1, group.nanoseconds()); });
  return groups;
}

void name_groups(std::vector<Group>& groups) {
  const auto lead = [](const Candidate& member) {
    return member.unit().name.empty() ? member.unit().launches.front()->name : member.unit().name;
  };
  std::set<std::string> taken;
  for (Group& group : groups) {
    const Unit& first = group.members.front().unit();
    std::string name = lead(group.members.front());
    if (group.members.size() > 1) name += group.spec.kind == GroupKind::steps ? " and later steps" : " and rivals";
    const auto shares_a_name = [&](const Group& other) {
      return std::ranges::find_first_of(group.members, other.members, {}, lead, lead) != group.members.end();
    };
    if (std::ranges::count_if(groups, shares_a_name) > 1)
      name += ", " + size_text(first.output() == nullptr || first.data_bytes() >= 16 * first.output_bytes()
                                   ? first.data_bytes()
                                   : group.extent());
    while (!taken.insert(name).second) name += " again";
    group.spec.name = groups.size() == 1 ? "" : name;
  }
}

/// A library's single launch at one size may well take longer than at the next.
void put_largest_first(std::vector<Group>& groups) {
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Group& group) { return std::pair(group.members.size() > 1, group.extent()); });
}

void keep_longest(std::vector<Group>& groups, Units& units) {
  // What the author has named is always wanted.
  const std::size_t most_groups = units.from_ranges ? most_variants : 4;
  for (; groups.size() > most_groups; groups.pop_back()) {
    for (const Candidate& member : groups.back().members) units.all.emplace_back(member.unit()).aside = Aside::minor;
  }
}

void keep_something(Units& units) {
  if (std::ranges::count(units.all, Aside::no, &Unit::aside) > 0) return;
  for (Unit& unit : units.all) unit.aside = Aside::no;
}

/// Sets all else aside, and empties the units that the candidates stand for.
std::vector<Candidate> swept_candidates(const Sweep& sweep, const std::vector<Series>& all) {
  std::vector<Candidate> ticked;
  for (const ByValue& series : sweep.series) {
    Candidate& candidate = ticked.emplace_back(Candidate{.order = ticked.size()});
    for (const double value : sweep.values) candidate.points.push_back(*series.at(value));
  }
  for (const Series& series : all) {
    const bool swept = sweep.takes_in(series);
    for (Unit* unit : series) {
      unit->aside = Aside::unswept;
      if (swept) unit->launches.clear();
    }
  }
  return ticked;
}

void add_candidates(std::vector<Group> groups, const Units& units, Lineup& lineup) {
  for (Group& group : groups) {
    for (Candidate& member : group.members) lineup.candidates.push_back({std::move(member.points), group.spec.name});
    if (!group.spec.reason.empty()) lineup.groups.push_back(group.spec);
  }
  for (const Unit& unit : units.all) {
    if (unit.aside != Aside::no) lineup.candidates.push_back({{unit}, guess::set_aside_group});
  }
}

}  // namespace

Lineup line_up(Units& units, const os::PageReader& pages) {
  keep_something(units);
  Lineup lineup;
  std::vector<Candidate> ticked;
  const std::vector<Series> all = units.from_ranges ? std::vector<Series>() : series_of(units.all);
  const Rivalry at_each_size(all, pages);
  const std::optional<Sweep> sweep = widest_sweep(all);
  const bool size_by_size = sweep && leaves_out_a_rival(*sweep, all, at_each_size);
  const bool swept = sweep && !size_by_size && is_most_of_the_work(*sweep, all);
  if (swept) {
    lineup.sweep = Param{sweep->name};
    std::ranges::transform(sweep->values, std::back_inserter(lineup.sweep->values), number_text);
    ticked = swept_candidates(*sweep, all);
  } else {
    std::ranges::for_each(all, set_self_tests_aside);
    for (const Series& series : size_by_size ? std::span<const Series>() : all) shorten_passes(series, units);
  }
  std::erase_if(units.all, [](const Unit& unit) { return unit.launches.empty(); });
  for (const Unit& unit : units.all) {
    if (unit.aside == Aside::no) ticked.push_back({.points = {unit}, .order = ticked.size()});
  }

  std::vector<Group> groups;
  if (units.from_ranges && are_steps(ticked)) {
    groups = {{std::move(ticked),
               {.kind = GroupKind::steps, .reason = "Steps: each NVTX range reads what one before it wrote."}}};
  } else {
    groups = groups_by_data(std::move(ticked), swept ? Rivalry({}, pages) : at_each_size);
  }
  if (size_by_size) put_largest_first(groups);
  keep_longest(groups, units);
  name_groups(groups);
  add_candidates(std::move(groups), units, lineup);
  return lineup;
}

}  // namespace warpmeter::lineup
