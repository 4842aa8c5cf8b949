#include "lineup/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "guess/name_words.hpp"
#include "lineup/gathering.hpp"
#include "lineup/ranges.hpp"
#include "lineup/time_steps.hpp"
#include "text/strings.hpp"

namespace warpmeter::lineup {
namespace {

using Launches = std::vector<const Observed*>;

/// One turn of the loop that the launches go round, by `key`; none if they do not.
template <class Key>
Launches one_turn(const Launches& launches, std::ptrdiff_t least_turns, const Key& key) {
  const auto same = [&](const Observed* a, const Observed* b) { return key(a) == key(b); };
  for (auto first = launches.begin(); first != launches.end(); ++first) {
    const auto second =
        std::find_if(first + 1, launches.end(), [&](const Observed* each) { return same(each, *first); });
    const std::ptrdiff_t length = second - first;
    // A formula may repeat itself for a while too, but a loop is most of the work.
    const std::ptrdiff_t going_round = std::mismatch(second, launches.end(), first, same).first - first;
    if (going_round >= least_turns * length && 3 * going_round >= 2 * std::ssize(launches)) return {first, second};
  }
  return {};
}

/// A digest of the data that it starts from. What a kernel updates in place counts only if it was put there afresh.
std::uint64_t data_of(const Unit& unit, const Gathered& gathered) {
  const std::vector<const Touch*> inputs = unit.inputs();
  const bool in_place = std::ranges::all_of(inputs, &Touch::writes);
  std::uint64_t digest = 0;
  for (const Touch* input : inputs) {
    const bool afresh = input->producer != nullptr ? gathered.aside.at(input->producer) == Aside::set_up
                                                   : unit.launches.front()->launch->follows_copy;
    if (!input->writes || (in_place && afresh)) digest += os::word_hash(input->found, 0);
  }
  return digest;
}

class RepeatRemover {
 public:
  RepeatRemover(const Gathered& gathered, Units& out) : gathered_(&gathered), out_(&out) {}

  void add(Unit unit) {
    if (!unit.whole) drop_doubled_launches(unit);
    if (unit.whole || !shorten_loop(unit)) {
      if (std::ranges::all_of(unit.launches, [&](const Observed* each) { return looped_.contains(each->family); }))
        return;
    }
    const auto same = std::ranges::find_if(out_->all, [&](const Unit& each) { return is_repeat(each, unit); });
    if (same == out_->all.end()) {
      out_->all.push_back(std::move(unit));
      return;
    }
    // A warm-up adds to whatever is there, and the timed launches follow a reset.
    if (!adds_to_zeros(*same) && adds_to_zeros(unit) && !starts_from_zeros(unit) &&
        unit.launches.front()->launch->follows_copy)
      std::swap(same->launches, unit.launches);
    for (std::size_t i = 0; i < unit.launches.size(); ++i) count_for(*same->launches[i], *unit.launches[i]);
  }

  void finish() {
    const std::vector<Unit> singles = out_->all;
    std::erase_if(out_->all, [&](const Unit& unit) {
      return !unit.whole && std::ranges::any_of(singles, [&](const Unit& each) { return runs_together(unit, each); });
    });
    // Steps that were also launched or saved without the rest of their chain are those steps.
    const std::vector<Unit> all = out_->all;
    std::erase_if(out_->all, [&](const Unit& unit) {
      return !unit.whole && std::ranges::any_of(all, [&](const Unit& chain) {
        const auto is_same = [&](const Observed* a, const Observed* b) {
          return unit.launches.front()->follows_gap ? a->key() == b->key() : is_repeat({{a}}, {{b}});
        };
        return chain.launches.size() > unit.launches.size() && chain.aside == Aside::no &&
               !std::ranges::search(chain.launches, unit.launches, is_same).empty();
      });
    });
    for (Unit& unit : out_->all) {
      if (unit.aside == Aside::no && starts_from_zeros(unit) && std::ranges::any_of(all, [&](const Unit& each) {
            return each.key() == unit.key() && !starts_from_zeros(each);
          }))
        unit.aside = Aside::zeros;
    }
    keep_first_frames();
  }

 private:
  [[nodiscard]] static bool starts_from_zeros(const Unit& unit) {
    const std::vector<const Touch*> inputs = unit.inputs();
    const bool in_place = std::ranges::all_of(inputs, &Touch::writes);
    return std::ranges::all_of(inputs,
                               [&](const Touch* each) { return each->found == 0 || (each->writes && !in_place); });
  }

  [[nodiscard]] bool is_repeat(const Unit& first, const Unit& later) const {
    if (first.key() != later.key() || first.output_bytes() != later.output_bytes()) return false;
    const std::uint64_t data = data_of(later, *gathered_);
    const bool goes_on = data == 0 && !starts_from_zeros(later);
    return first.aside != Aside::no || goes_on || data == data_of(first, *gathered_);
  }

  [[nodiscard]] static bool adds_to_zeros(const Unit& unit) {
    return std::ranges::all_of(unit.inputs(), [](const Touch* each) { return !each->writes || each->found == 0; });
  }

  /// Repeats that reuse each other's temporary memory can look like one chain.
  [[nodiscard]] static bool runs_together(const Unit& unit, const Unit& single) {
    return single.launches.size() > 2 && single.aside == Aside::no &&
           std::ranges::all_of(single.launches, [&](const Observed* each) {
             return std::ranges::count(unit.launches, each->key(), &Observed::key) >=
                    2 * std::ranges::count(single.launches, each->key(), &Observed::key);
           });
  }

  void count_for(const Observed& kept, const Observed& repeat) {
    if (kept.launch->graph.has_value() != repeat.launch->graph.has_value()) return;
    std::ranges::copy(repeat.launch->times_ns, std::back_inserter(out_->repeat_times[kept.number]));
  }

  /// A last step that is launched again and again on what one first step left.
  void drop_doubled_launches(Unit& unit) {
    Launches kept;
    for (const Observed* each : unit.launches) {
      const auto twin = std::ranges::find_if(kept, [&](const Observed* other) {
        return other->key() == each->key() && producers_of(*other, Link::feeds) == producers_of(*each, Link::feeds);
      });
      const bool feeds = std::ranges::any_of(
          unit.launches, [&](const Observed* later) { return link_between(*each, *later) != Link::none; });
      if (twin == kept.end() || feeds) {
        kept.push_back(each);
      } else {
        count_for(**twin, *each);
      }
    }
    unit.launches = std::move(kept);
  }

  /// Says whether the unit is a loop that is new.
  bool shorten_loop(Unit& unit) {
    const Launches& all = unit.launches;
    Launches turn = one_turn(all, 2, [](const Observed* each) { return each->family + each->launch->argument_key(); });
    if (Launches shorter = one_turn(all, 3, std::mem_fn(&Observed::key)); !shorter.empty()) turn = std::move(shorter);
    // A counter among the arguments makes each turn look new. The passes of one algorithm do too, and are fewer.
    constexpr std::size_t most_passes = 40;
    if (turn.empty() && all.size() > most_passes) turn = one_turn(all, 3, std::mem_fn(&Observed::family));
    if (turn.empty() && all.size() > most_launches) {
      out_->notes.push_back(fmt::format(
          "{} starts a chain of {} launches, of which only the first {} are measured. Put NVTX ranges round its parts.",
          in_quotes(all.front()->name), all.size(), most_launches));
      unit.name = fmt::format("the first {} of {} launches", most_launches, all.size());
      unit.launches.resize(most_launches);
    }
    if (turn.empty() || looped_.contains(turn.front()->family)) return false;
    for (const Observed* each : turn) looped_.insert(each->family);
    for (const Observed* each : all) {
      const auto first = std::ranges::find(turn, each->family, &Observed::family);
      if (first == turn.end()) add({.launches = {each}, .aside = Aside::outside_loop});
      if (first != turn.end() && std::ranges::count(turn, each) == 0) count_for(**first, *each);
    }
    out_->notes.push_back(
        fmt::format("{} is launched in a loop. Its first turn is measured.", in_quotes(turn.front()->name)));
    unit.launches = std::move(turn);
    return true;
  }

  /// A few sets of data are a comparison. More are the frames of a stream.
  void keep_first_frames() {
    constexpr std::ptrdiff_t most_data_sets = 4;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::ptrdiff_t> sets;
    const auto kind = [](const Unit& unit) { return std::pair(unit.key(), unit.output_bytes()); };
    for (const Unit& unit : out_->all) sets[kind(unit)] += unit.aside == Aside::no ? 1 : 0;
    std::set<std::pair<std::uint64_t, std::uint64_t>> seen;
    std::erase_if(out_->all, [&](const Unit& unit) {
      return unit.aside == Aside::no && sets[kind(unit)] > most_data_sets && !seen.insert(kind(unit)).second;
    });
  }

  const Gathered* gathered_;
  Units* out_;
  std::set<std::uint64_t> looped_;  ///< Families.
};

/// What the launches wrote before `last` in its allocation, if with it that fills all of it.
std::vector<const Touch*> earlier_parts(const Launches& launches, const Touch& last) {
  std::vector<const Touch*> parts;
  std::uint64_t start = last.address;
  for (const Observed* each : std::views::reverse(launches)) {
    for (const Touch& touch : each->touches) {
      if (!touch.writes || touch.memory->address != last.memory->address || touch.address + touch.bytes != start)
        continue;
      parts.push_back(&touch);
      start = touch.address;
    }
  }
  const bool fills = start == last.memory->address && last.address + last.bytes == start + last.memory->bytes;
  return fills ? parts : std::vector<const Touch*>();
}

Units around_ranges(std::vector<Unit> ranges, Units units, std::span<const Observed> launches,
                    const Gathered& gathered) {
  std::set<std::uint64_t> known;
  for (Unit& range : ranges) {
    const auto is_aside = [&](const Observed* each) { return gathered.aside.at(each) != Aside::no; };
    const bool named_so = guess::has_word(range.name, "init setup set_up warmup warm_up prepare check verify");
    if (ranges.size() > 1 && named_so)
      range.aside = guess::has_word(range.name, "check verify") ? Aside::check : Aside::set_up;
    if (ranges.size() > 2 && std::ranges::all_of(range.launches, is_aside) && has_set_up_name(*range.launches.back()))
      range.aside = Aside::set_up;
    for (const Observed* each : range.launches) {
      known.insert(each->family);
      for (const Observed& other : launches) {
        const auto& ranges_of_other = other.launch->ranges;
        if (!range.has(&other) && other.key() == each->key() &&
            std::ranges::count(ranges_of_other, range.name, &RangeMark::name) > 0 &&
            std::ranges::count(range.launches, each->key(), &Observed::key) == 1 &&
            data_of({{&other}}, gathered) == data_of({{each}}, gathered))
          std::ranges::copy(other.launch->times_ns, std::back_inserter(units.repeat_times[each->number]));
      }
    }
  }
  units.all = std::move(ranges);
  for (const Observed& each : launches) {
    if (known.insert(each.family).second) units.all.push_back({.launches = {&each}, .aside = Aside::outside_ranges});
  }
  units.from_ranges = true;
  return units;
}

}  // namespace

std::string_view reason_text(Aside aside) {
  constexpr auto texts =
      spelled("", "only prepares data", "is a warm-up", "is a warm-up on zeros", "checks a result",
              "is a self-test at a small size", "is outside the NVTX ranges", "runs outside the loop",
              "is not part of the sweep", "is smaller than what is measured");
  return texts.at(static_cast<std::size_t>(aside));
}

bool has_set_up_name(const Observed& observed) { return guess::is_set_up_name(observed.name); }

std::uint64_t Unit::key() const {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < launches.size(); ++i) sum += os::word_hash(launches[i]->key(), i);
  return sum;
}

bool Unit::has(const Observed* launch) const { return std::ranges::count(launches, launch) > 0; }

std::vector<const Touch*> Unit::inputs() const {
  std::vector<const Touch*> found;
  for (const Observed* each : launches) {
    for (const Touch& touch : each->touches) {
      const auto is_it = [&](const Touch* other) { return other->address == touch.address; };
      if (touch.reads && !has(touch.producer) && std::ranges::none_of(found, is_it)) found.push_back(&touch);
    }
  }
  return found;
}

std::vector<const Touch*> Unit::outputs() const {
  std::vector<const Touch*> written;
  for (auto each = launches.rbegin(); each != launches.rend() && written.empty(); ++each) {
    for (const Touch& touch : (*each)->touches) {
      if (touch.writes) written.push_back(&touch);
    }
  }
  for (std::size_t i = written.size(); i-- > 0;)
    std::ranges::copy(earlier_parts(launches, *written[i]), std::back_inserter(written));
  return written;
}

const Touch* Unit::output() const {
  const std::vector<const Touch*> written = outputs();
  return written.empty() ? nullptr : std::ranges::max(written, {}, &Touch::bytes);
}

std::uint64_t Unit::data_bytes() const {
  std::uint64_t bytes = output_bytes();
  for (const Touch* input : inputs()) bytes = std::max(bytes, input->bytes);
  return bytes;
}

double Unit::threads() const { return launches.front()->threads(); }

bool Unit::overlaps_copies() const {
  return std::ranges::any_of(launches, [&](const Observed* each) {
    return each->launch->beside_copy && each->launch->attributes.stream != launches.front()->launch->attributes.stream;
  });
}

Units units_of(std::span<const Observed> launches, const os::PageReader& pages) {
  Units units;
  const Gathered gathered = gather(launches, pages);
  if (std::vector<Unit> ranges = units_of_ranges(launches, units.notes); !ranges.empty())
    return around_ranges(std::move(ranges), std::move(units), launches, gathered);
  RepeatRemover remover(gathered, units);
  for (Unit& unit : with_rival_time_steps_apart(gathered.units, launches)) remover.add(std::move(unit));
  remover.finish();
  return units;
}

}  // namespace warpmeter::lineup
