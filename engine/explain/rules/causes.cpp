#include "explain/rules/causes.hpp"

#include <algorithm>

#include "explain/rules/measured.hpp"

namespace warpmeter::explain {
namespace {

// In each list, the rule that would explain the others comes first: diverged warps also divide more often.

/// Faults that need no other variant to show. These rules are also called without a faster one.
constexpr std::array evident_faults{atomics,        constant_cache, local_memory, uncoalesced,
                                    bank_conflicts, divergence,     fp64_use};
/// Faults that show beside a faster variant.
constexpr std::array relative_faults{math_library, division,      loop_overhead, barrier_waits,
                                     underfilled,  low_occupancy, tail,          more_launches};
/// True of most gaps, so they are named only where no fault accounts for most of it.
constexpr std::array symptoms{bytes_in_flight, pipe_rate, memory_traffic, more_instructions, dependency_chain};

/// They bring other traffic and other waits with them, which are then not causes of their own.
constexpr std::array structures{tensor_cores, packed_math, instruction_cache, exchange_rounds};

/// A later rule's finding goes first only if it accounts for clearly more.
void add_ranked(std::span<const Rule> rules, const Pair& pair, const std::set<FindingId>& settled,
                std::vector<Finding>& ranked, double least_share = 0) {
  for (const Rule rule : rules) {
    Found found = rule(pair);
    if (!found || *found->share_of_gap < least_share || settled.contains(found->id)) continue;
    const auto weaker = std::ranges::find_if(
        ranked, [&](const Finding& other) { return *found->share_of_gap > *other.share_of_gap + 0.25; });
    ranked.insert(weaker, std::move(*found));
  }
}

std::vector<Finding> estimated_causes(const Pair& pair, const std::set<FindingId>& settled) {
  std::vector<Finding> ranked;
  add_ranked(evident_faults, pair, settled, ranked);
  add_ranked(relative_faults, pair, settled, ranked);
  const double named = ranked.empty() ? 0 : *ranked.front().share_of_gap;
  if (named < 0.6) add_ranked(symptoms, pair, settled, ranked, named + 0.1);
  // A second cause is named only where the first leaves room for it.
  if (!ranked.empty()) ranked.resize(*ranked.front().share_of_gap < 0.85 ? std::min<std::size_t>(ranked.size(), 2) : 1);
  return ranked;
}

/// Two cuts may show one cause, as dropped loads of global and of shared memory do.
void add_step(Finding finding, std::vector<Finding>& stacked) {
  const auto same = std::ranges::find(stacked, finding.id, &Finding::id);
  if (same == stacked.end()) {
    stacked.push_back(std::move(finding));
    return;
  }
  *same->share_of_gap += *finding.share_of_gap;
  std::ranges::move(finding.places, std::back_inserter(same->places));
}

}  // namespace

// A cost that shows only once another is gone stays behind that one, and an estimate needs a clear lead.
std::vector<Finding> Causes::ranked() const {
  std::vector<Finding> all;
  const auto weight = [&](const Finding& each) { return *each.share_of_gap / (each.measured || structural ? 1 : 3); };
  for (const Finding& each : stacked) {
    const auto lighter = std::ranges::find_if(all, [&](const Finding& other) {
      return !each.follows && (each.measured || other.measured) && !other.follows && weight(other) < weight(each);
    });
    all.insert(lighter, each);
  }
  return all;
}

Causes causes_of(const Pair& pair) {
  std::vector<Finding> built;
  add_ranked(structures, pair, {}, built);
  built.resize(std::min<std::size_t>(built.size(), 1));
  Causes causes{.structural = !built.empty()};
  std::set<FindingId> settled;
  double rest = 1;
  if (const auto slow = cut_side(*pair.slow), fast = cut_side(*pair.fast); slow && fast) {
    const cuts::Path path = cuts::path_between(*slow, *fast, built.empty() && !launch_bound(*pair.slow));
    for (const cuts::Saving& step : path.steps) {
      add_step(measured_cause(pair, step, causes.stacked.empty() ? nullptr : &causes.stacked.back()), causes.stacked);
      rest -= step.ns / pair.gap_ns();
    }
    for (const cuts::Saving& each : path.cleared) causes.cleared.push_back(cleared_cause(pair, each));
    for (const CutKind kind : path.settled) settled.insert(cause_of(kind));
    for (const Finding& each : causes.stacked) settled.insert(each.id);
  }
  const bool is_measured = causes.structural && std::ranges::count(causes.stacked, built.front().id, &Finding::id) > 0;
  if (rest < 0.4 || is_measured) return causes;
  for (Finding& each : built.empty() ? estimated_causes(pair, settled) : built) {
    each.share_of_gap = std::min(*each.share_of_gap, rest);
    causes.stacked.push_back(std::move(each));
  }
  return causes;
}

// A fault that the winner has, and others lack, decided nothing. One that all have holds all back.
std::vector<Finding> shared_fault(const Result& result, std::span<const Subject> subjects) {
  for (const Rule rule : evident_faults) {
    std::vector<Finding> each;
    for (const Subject& subject : subjects) {
      Found found = rule({&result, &subject});
      if (!found || is_cleared(subject, found->id)) break;
      each.push_back(std::move(*found));
    }
    if (each.size() == subjects.size()) return each;
  }
  return {};
}

}  // namespace warpmeter::explain
