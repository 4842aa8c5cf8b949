#include "lineup/gathering.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "lineup/names.hpp"
#include "text/strings.hpp"

namespace warpmeter::lineup {
namespace {

/// A library's generator reads its own state, and so never looks as if it made data from nothing.
bool draws_random_numbers(const Observed& observed) {
  return observed.own == nullptr &&
         (contains(observed.launch->symbol, "curand") || has_word(observed, "distribution random"));
}

bool is_next(const Observed& earlier, const Observed& later) {
  return earlier.launch->process == later.launch->process && earlier.launch->sequence + 1 == later.launch->sequence;
}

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

  Gathered gathered() {
    Gathered all;
    std::map<std::size_t, Unit> units;
    for (std::size_t i = 0; i < launches_.size(); ++i) {
      Unit& unit = units[leader_of(i)];
      if (unit.launches.empty() || aside_[i] == Aside::no) unit.aside = aside_[i];
      unit.launches.push_back(&launches_[i]);
      unit.whole = unit.whole || whole_[i];
      all.aside[&launches_[i]] = aside_[i];
    }
    std::ranges::move(std::views::values(units), std::back_inserter(all.units));
    return all;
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
      return each.family == start.family && aside_[index(&each)] != Aside::check &&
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

}  // namespace

Gathered gather(std::span<const Observed> launches, const os::PageReader& pages) {
  return Gatherer(launches, pages).gathered();
}

}  // namespace warpmeter::lineup
