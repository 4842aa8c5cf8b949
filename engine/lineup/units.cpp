#include "lineup/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "guess/name_words.hpp"
#include "lineup/names.hpp"
#include "lineup/ranges.hpp"
#include "lineup/time_steps.hpp"
#include "text/strings.hpp"

namespace warpmeter::lineup {
namespace {

using Launches = std::vector<const Observed*>;

std::set<const Observed*> producers_of(const Observed& observed, Link least) {
  std::set<const Observed*> producers;
  for (const Touch& touch : observed.touches) {
    if (touch.producer != nullptr && link_between(*touch.producer, observed) >= least) producers.insert(touch.producer);
  }
  return producers;
}

/// A library's generator reads its own state, and so never looks as if it made data from nothing.
bool draws_random_numbers(const Observed& observed) {
  return observed.own == nullptr &&
         (contains(observed.launch->symbol, "curand") || has_word(observed, "distribution random"));
}

bool is_next(const Observed& earlier, const Observed& later) {
  return earlier.launch->process == later.launch->process && earlier.launch->sequence + 1 == later.launch->sequence;
}

/// Sorts the launches into the work and what only serves it, and joins those of the work that belong together.
class Gatherer {
 public:
  Gatherer(std::span<const Observed> launches, const os::PageReader& pages)
      : launches_(launches), aside_(launches.size()), whole_(launches.size()), leader_(launches.size()) {
    std::iota(leader_.begin(), leader_.end(), 0);
    find_checks(pages);
    find_set_up(pages);
    join_side_by_side();
    join_by_data();
    join_idle_steps();
  }

  [[nodiscard]] Aside aside(const Observed& launch) const { return aside_[index(&launch)]; }

  std::vector<Unit> units() {
    std::map<std::size_t, Unit> units;
    for (std::size_t i = 0; i < launches_.size(); ++i) {
      Unit& unit = units[leader_of(i)];
      if (unit.launches.empty() || aside_[i] == Aside::no) unit.aside = aside_[i];
      unit.launches.push_back(&launches_[i]);
      unit.whole = unit.whole || whole_[i];
    }
    const auto values = std::views::values(units);
    return {values.begin(), values.end()};
  }

 private:
  [[nodiscard]] std::size_t index(const Observed* launch) const {
    return static_cast<std::size_t>(launch - launches_.data());
  }

  std::size_t leader_of(std::size_t i) { return leader_[i] == i ? i : leader_[i] = leader_of(leader_[i]); }

  void join(std::size_t a, std::size_t b) {
    const auto [first, second] = std::minmax({leader_of(a), leader_of(b)});
    leader_[second] = first;
    joined_.insert({a, b});
  }

  [[nodiscard]] std::vector<std::size_t> consumers_of(std::size_t i) const {
    std::vector<std::size_t> consumers;
    for (std::size_t k = i + 1; k < launches_.size(); ++k) {
      if (link_between(launches_[i], launches_[k]) == Link::feeds) consumers.push_back(k);
    }
    return consumers;
  }

  void find_checks(const os::PageReader& pages) {
    std::set<const Observed*> checked;
    const auto is_check = [&](const Observed* each) { return aside_[index(each)] == Aside::check; };
    for (const Observed& each : launches_) {
      const std::set<const Observed*> producers = producers_of(each, Link::in_turn);
      // A check goes on until the host looks at its answer, and may read the results again on the way.
      const bool goes_on = &each != launches_.data() && is_check(&each - 1) && is_next(*(&each - 1), each) &&
                           !each.launch->attributes.waits && std::ranges::all_of(each.touches, [&](const Touch& touch) {
                             return !touch.reads || checked.contains(touch.producer) || touch.found == 0;
                           });
      if (!goes_on && std::ranges::none_of(producers, is_check) && !compares_results(each, pages) &&
          (producers.empty() || !has_word(each, "check verify validate compare allclose")))
        continue;
      aside_[index(&each)] = Aside::check;
      checked.insert(producers.begin(), producers.end());
      checked.insert(&each);
    }
  }

  void find_set_up(const os::PageReader& pages) {
    // For each launch, the last launches of the work that it leads to.
    std::vector<std::set<const Observed*>> ends(launches_.size());
    for (std::size_t i = launches_.size(); i-- > 0;) {
      const Observed& each = launches_[i];
      if (aside_[i] != Aside::no) continue;
      bool feeds = false;
      for (const std::size_t consumer : consumers_of(i)) {
        ends[i].insert(ends[consumer].begin(), ends[consumer].end());
        feeds = feeds || (aside_[consumer] != Aside::check && launches_[consumer].family != each.family);
      }
      // Zeros that a launch leaves beside its other work count as read.
      const bool from_nothing = std::ranges::none_of(each.touches, [&](const Touch& touch) {
        return touch.reads && (touch.found != 0 || !has_set_up_name(each));
      });
      if (has_word(each, "warmup warm_up spin_up dummy noop flush")) {
        aside_[i] = Aside::warm_up;
      } else if (draws_random_numbers(each) || only_clears(each, pages) ||
                 (has_set_up_name(each) ? feeds || from_nothing : feeds && from_nothing) ||
                 (feeds && has_rivals(each, ends[i], pages))) {
        aside_[i] = Aside::set_up;
      } else if (ends[i].empty()) {
        ends[i].insert(&each);
      }
    }
  }

  /// The results of one computation follow each other at once, and differ. Those of rivals agree, or the host looks at
  /// one before the next is made.
  [[nodiscard]] static bool are_rivals(const Observed& first, const Observed& later, const os::PageReader& pages) {
    constexpr std::uint64_t total_bytes = 64;
    const Touch* a = first.main_output();
    const Touch* b = later.main_output();
    if (a == nullptr || b == nullptr || first.key() == later.key()) return false;
    const bool one_size = a->bytes == b->bytes || std::max(a->bytes, b->bytes) <= total_bytes;
    return (one_size && (host_waits_between(first, later) || a->address == b->address)) ||
           write_alike(first, later, pages);
  }

  /// What leads to two rivals prepares their data, unless it is in a loop with them.
  [[nodiscard]] bool has_rivals(const Observed& start, const std::set<const Observed*>& ends,
                                const os::PageReader& pages) {
    std::map<std::uint64_t, const Observed*> distinct;
    for (const Observed* end : ends) distinct.emplace(end->key(), end);
    bool found = false;
    for (const Observed* first : std::views::values(distinct)) {
      for (const Observed* later : std::views::values(distinct)) {
        if (found || first >= later) continue;
        const auto [known, added] = rivals_.try_emplace({first, later});
        if (added) known->second = are_rivals(*first, *later, pages);
        found = known->second;
      }
    }
    const bool ends_recur = std::ranges::all_of(
        ends, [&](const Observed* end) { return std::ranges::count(launches_, end->family, &Observed::family) > 1; });
    if (!found || !ends_recur) return found;
    return std::ranges::none_of(launches_, [&](const Observed& each) {
      return each.family == start.family && aside(each) != Aside::check &&
             std::ranges::any_of(producers_of(each, Link::feeds), [&](auto* by) { return by->number >= start.number; });
    });
  }

  void join_side_by_side() {
    for (std::size_t first = 0, end = 1; first < launches_.size(); first = end++) {
      const CapturedLaunch& head = *launches_[first].launch;
      std::set<std::uint32_t> streams{head.attributes.stream};
      bool in_parts = false;
      for (; end < launches_.size() && end - first < most_launches && is_next(launches_[end - 1], launches_[end]);
           ++end) {
        const CapturedLaunch& next = *launches_[end].launch;
        const bool alike = launches_[end].family == launches_[first].family;
        // In a pipeline, each stream's copies come between the launches.
        const bool beside = (!next.attributes.waits || (alike && !streams.contains(next.attributes.stream))) &&
                            next.attributes.stream != 0 && head.attributes.stream != 0;
        const bool next_part = alike && completes(launches_[end - 1], launches_[end]);
        if (head.graph ? next.graph != head.graph : !beside && !next_part) break;
        streams.insert(next.attributes.stream);
        in_parts = in_parts || next_part;
      }
      for (std::size_t i = first + 1; i < end && (head.graph || streams.size() > 1 || in_parts); ++i) {
        join(first, i);
        whole_[first] = true;
      }
    }
  }

  void join_by_data() {
    const auto join_where = [&](std::size_t i, Link least, const auto& suits) {
      for (const Observed* producer : producers_of(launches_[i], least)) {
        const std::size_t k = index(producer);
        // A graph or a wave that goes on from the last one is a repeat of it.
        if (aside_[i] == Aside::no && aside_[k] == Aside::no && !whole_[leader_of(i)] && !whole_[leader_of(k)] &&
            suits(k))
          join(k, i);
      }
    };
    for (std::size_t i = 0; i < launches_.size(); ++i) join_where(i, Link::feeds, [](std::size_t) { return true; });
    // Kernels that update one buffer in turn are rivals, unless they stand in a chain of steps.
    const auto continues_chain = [&](std::size_t i) {
      join_where(i, Link::in_turn, [&](std::size_t k) {
        return is_next(launches_[k], launches_[i]) && launches_[k].family != launches_[i].family &&
               (joined_.contains(k) || joined_.contains(i));
      });
    };
    for (std::size_t i = 0; i < launches_.size(); ++i) continues_chain(i);
    for (std::size_t i = launches_.size(); i-- > 0;) continues_chain(i);
  }

  /// A step that happens to change nothing, as by adding zeros, still lies within its chain.
  void join_idle_steps() {
    for (std::size_t last = 0; last < launches_.size(); ++last) {
      const std::size_t first = leader_of(last);
      if (aside_[last] != Aside::no || host_waits_between(launches_[first], launches_[last])) continue;
      for (std::size_t i = first + 1; i < last; ++i) {
        if (aside_[i] == Aside::no && launches_[i].main_output() == nullptr && !joined_.contains(i)) join(first, i);
      }
    }
  }

  std::span<const Observed> launches_;
  std::vector<Aside> aside_;
  std::vector<bool> whole_;
  std::vector<std::size_t> leader_;
  std::set<std::size_t> joined_;
  std::map<std::pair<const Observed*, const Observed*>, bool> rivals_;
};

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
std::uint64_t data_of(const Unit& unit, const Gatherer& gathered) {
  const std::vector<const Touch*> inputs = unit.inputs();
  const bool in_place = std::ranges::all_of(inputs, &Touch::writes);
  std::uint64_t digest = 0;
  for (const Touch* input : inputs) {
    const bool afresh = input->producer != nullptr ? gathered.aside(*input->producer) == Aside::set_up
                                                   : unit.launches.front()->launch->follows_copy;
    if (!input->writes || (in_place && afresh)) digest += os::word_hash(input->found, 0);
  }
  return digest;
}

class RepeatRemover {
 public:
  RepeatRemover(const Gatherer& gathered, Units& out) : gathered_(&gathered), out_(&out) {}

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

  const Gatherer* gathered_;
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
                    const Gatherer& gathered) {
  std::set<std::uint64_t> known;
  for (Unit& range : ranges) {
    const auto is_aside = [&](const Observed* each) { return gathered.aside(*each) != Aside::no; };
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
  Gatherer gathered(launches, pages);
  if (std::vector<Unit> ranges = units_of_ranges(launches, units.notes); !ranges.empty())
    return around_ranges(std::move(ranges), std::move(units), launches, gathered);
  RepeatRemover remover(gathered, units);
  for (Unit& unit : with_rival_time_steps_apart(gathered.units(), launches)) remover.add(std::move(unit));
  remover.finish();
  return units;
}

}  // namespace warpmeter::lineup
