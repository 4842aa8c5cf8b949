#include "explain/gate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explain/wording.hpp"
#include "text/units.hpp"

namespace warpmeter::explain {
namespace {

GateVerdict judge_absence(const Change& change, const RunChanges& all) {
  if (change.before.illegal) return {};
  const bool moved = std::ranges::any_of(
      all.changes, [&](const Change& each) { return each.key == change.key && each.fate == Fate::only_new; });
  if (moved) return {Gate::undecided, "the new run has it only at other sizes or launches"};
  return {Gate::regression, "it is gone from the new run"};
}

GateVerdict judge_time(const Change& change, double fraction) {
  if (!change.obstacle.empty()) return {Gate::undecided, change.obstacle};
  if (change.same_samples) return {};
  if (!change.ratio) return {Gate::undecided, "a run was stopped before it had enough launches"};
  if (change.ratio->high <= 1 + fraction) return {};
  if (change.ratio->low > 1 + fraction) return {Gate::regression, gap_text(change.ratio->value)};
  return {Gate::undecided, fmt::format("its new time is {} to {} times the old, which reaches across the limit{}",
                                       three_digits(change.ratio->low), three_digits(change.ratio->high),
                                       change.clocks_differ ? ", as the SM clocks differ" : "")};
}

}  // namespace

GateVerdict judge_change(const Change& change, const RunChanges& all, double fraction) {
  switch (change.fate) {
    case Fate::only_old: return judge_absence(change, all);
    case Fate::broke: return {Gate::regression, change_text(change)};
    case Fate::unmeasured:
      if (change.now.error) return {Gate::regression, "fails now"};
      return {Gate::undecided, fmt::format("the {} run has no time for it", change.now.time_ns ? "old" : "new")};
    case Fate::compared: break;
    default: return {};
  }
  if (!change.went_wrong.empty()) return {Gate::regression, change.went_wrong};
  return judge_time(change, fraction);
}

}  // namespace warpmeter::explain
