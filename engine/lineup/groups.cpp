#include "lineup/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "guess/proposal.hpp"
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

bool share_an_input(const Unit& a, const Unit& b) {
  const std::vector<const Touch*> others = b.inputs();
  return std::ranges::any_of(a.inputs(), [&](const Touch* own) {
    return std::ranges::any_of(others, [&](const Touch* other) {
      return own->address == other->address || (own->found != 0 && own->found == other->found);
    });
  });
}

/// Tells problems of different sizes apart where a program works on the start of the same buffers for each.
class ProblemSizes {
 public:
  explicit ProblemSizes(std::span<const Series> all) {
    constexpr std::size_t fewest_extents = 3;
    std::map<std::uint64_t, std::set<std::uint64_t>> extents;
    for (const Series& series : all) {
      for (const Unit* unit : series) {
        if (const Touch* output = unit->output(); output != nullptr && output->use->name.empty())
          extents[output->address].insert(output->bytes);
        for (const Unit* other : series) note_sizes(*unit, *other);
      }
    }
    several_ = !names_.empty() ||
               std::ranges::any_of(extents, [](const auto& each) { return each.second.size() >= fewest_extents; });
  }

  [[nodiscard]] bool differ(const Unit& a, const Touch& own, const Unit& b, const Touch& other) const {
    const auto others = counters_of(b);
    bool named = false;
    for (const auto& [name, value] : counters_of(a)) {
      const auto twin = std::ranges::find(others, name, &std::pair<std::string, double>::first);
      if (!names_.contains(name) || twin == others.end()) continue;
      if (twin->second != value) return true;
      named = true;
    }
    const auto [less, more] = std::minmax({own.extent(), other.extent()});
    return several_ && !named && more - less > more / 64;
  }

 private:
  /// An argument is a size where a kernel gets more threads as it grows.
  void note_sizes(const Unit& larger, const Unit& smaller) {
    if (threads_of(larger) <= threads_of(smaller)) return;
    const auto own = counters_of(larger);
    const auto others = counters_of(smaller);
    // The last is the size of the output, and a block's size may be an argument too.
    for (std::size_t i = 0; i + 1 < std::min(own.size(), others.size()); ++i) {
      if (own[i].second > others[i].second && own[i].second != volume(larger.launches.front()->launch->block))
        names_.insert(own[i].first);
    }
  }

  std::set<std::string> names_;
  bool several_ = false;
};

/// Why they are rivals, by one output of each; empty if they are not.
std::string_view rivalry(const Unit& a, const Touch& own, const Unit& b, const Touch& other) {
  const bool one_process = a.launches.front()->launch->process == b.launches.front()->launch->process;
  const bool same_memory = one_process && own.address == other.address;
  if (same_memory && (own.bytes == other.bytes || share_an_input(a, b))) return "they write the same buffer";
  // Partial sums differ in number, and totals are alike whatever the size of the problem.
  const bool both_reduce = data_bytes(a) >= 16 * own.bytes && data_bytes(b) >= 16 * other.bytes;
  const bool are_main = &own == a.output() && &other == b.output();
  if (both_reduce && are_main && share_an_input(a, b)) return "they reduce the same input";
  if (own.bytes == other.bytes && (both_reduce ? are_main && data_bytes(a) == data_bytes(b) : true))
    return "they write buffers of one size";
  return !a.name.empty() && share_an_input(a, b) ? "they are NVTX ranges that read the same input" : "";
}

/// A library's largest output may be its workspace, so each counts.
std::string_view rivalry(const Unit& a, const Unit& b, const ProblemSizes& sizes) {
  // The compiler may have removed the work of a kernel, which its author will want to hear of.
  const auto has_source = [](const Unit& each) { return each.launches.front()->own != nullptr; };
  const auto is_refused = [](const Unit& each) { return !each.launches.front()->launch->refusal.empty(); };
  if (a.output() == nullptr || b.output() == nullptr)
    return (has_source(a) && has_source(b)) || is_refused(a) || is_refused(b) ? "one of them writes nothing" : "";
  for (const Touch* own : a.outputs()) {
    for (const Touch* other : b.outputs()) {
      const std::string_view why = sizes.differ(a, *own, b, *other) ? "" : rivalry(a, *own, b, *other);
      if (!why.empty()) return why;
    }
  }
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

std::vector<Group> groups_by_data(std::vector<Candidate> candidates, const ProblemSizes& sizes) {
  std::vector<Group> groups;
  for (Candidate& candidate : candidates) {
    std::string_view why;
    const auto home = std::ranges::find_if(groups, [&](const Group& group) {
      return std::ranges::any_of(group.members, [&](const Candidate& each) {
        return !(why = rivalry(each.unit(), candidate.unit(), sizes)).empty();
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
    if (std::ranges::count_if(groups, same_start) > 1)
      name += ", " + size_text(first.output() == nullptr || data_bytes(first) >= 16 * first.output_bytes()
                                   ? data_bytes(first)
                                   : first.output()->extent());
    while (!taken.insert(name).second) name += " again";
    group.spec.name = groups.size() == 1 ? "" : name;
  }
}

void keep_longest(std::vector<Group>& groups, Units& units) {
  // What the author has named is always wanted.
  const std::size_t most_groups = units.from_ranges ? most_variants : 4;
  for (; groups.size() > most_groups; groups.pop_back()) {
    for (const Candidate& member : groups.back().members) units.all.emplace_back(member.unit()).aside = Aside::minor;
  }
}

/// A library's kernel that changes nothing has most often filled fresh memory with zeros, as Thrust does.
void set_idle_libraries_aside(Units& units) {
  for (Unit& unit : units.all) {
    const bool has_data = std::ranges::any_of(unit.inputs(), [](const Touch* each) { return each->found != 0; });
    const Observed& first = *unit.launches.front();
    if (unit.aside == Aside::no && !units.from_ranges && unit.output() == nullptr && !has_data &&
        first.own == nullptr && first.launch->refusal.empty())
      unit.aside = Aside::set_up;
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
    Candidate& candidate = ticked.emplace_back();
    for (const double value : sweep.values) candidate.points.push_back(*series.at(value));
  }
  for (const Series& series : all) {
    const bool swept = std::ranges::any_of(
        sweep.series, [&](const ByValue& each) { return std::ranges::count(series, each.begin()->second) > 0; });
    for (Unit* unit : series) {
      unit->aside = Aside::unswept;
      if (swept) unit->launches.clear();
    }
  }
  return ticked;
}

}  // namespace

Lineup line_up(Units& units) {
  set_idle_libraries_aside(units);
  keep_something(units);
  Lineup lineup;
  std::vector<Candidate> ticked;
  const std::vector<Series> all = units.from_ranges ? std::vector<Series>() : series_of(units.all);
  const std::optional<Sweep> sweep = find_sweep(all);
  const ProblemSizes sizes(sweep ? std::span<const Series>() : all);
  if (sweep) {
    lineup.sweep = Param{sweep->name};
    std::ranges::transform(sweep->values, std::back_inserter(lineup.sweep->values), number_text);
    ticked = swept_candidates(*sweep, all);
  } else {
    for (const Series& series : all) set_self_tests_aside(series);
    for (const Series& series : all) shorten_passes(series, units);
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
    groups = groups_by_data(std::move(ticked), sizes);
  }
  keep_longest(groups, units);
  name_groups(groups);
  for (Group& group : groups) {
    for (Candidate& member : group.members) lineup.candidates.push_back({std::move(member.points), group.spec.name});
    if (!group.spec.reason.empty()) lineup.groups.push_back(group.spec);
  }
  for (const Unit& unit : units.all) {
    if (unit.aside != Aside::no) lineup.candidates.push_back({{unit}, guess::set_aside_group});
  }
  return lineup;
}

}  // namespace warpmeter::lineup
