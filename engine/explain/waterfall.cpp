#include "explain/waterfall.hpp"

#include <algorithm>

#include "explain/rules/causes.hpp"

namespace warpmeter::explain {
namespace {

Waterfall waterfall_of(const Pair& pair) {
  Waterfall waterfall{pair.slow->row, pair.fast->row};
  double rest = pair.gap_ns();
  if (does_nothing(*pair.fast) || (pair.is_comparable() && (work_removed(pair) || unequal_work(pair)))) {
    waterfall.steps.push_back({.label = "Less work is done", .ns = rest});
    return waterfall;
  }
  for (Finding& cause : pair.is_comparable() ? causes_of(pair).stacked : std::vector<Finding>()) {
    const double ns = std::min(rest, *cause.share_of_gap * pair.gap_ns());
    waterfall.steps.push_back({cause.id, mechanism_of(cause.id).label, ns, cause.measured, std::move(cause.places)});
    rest -= ns;
  }
  if (rest > 0.005 * pair.gap_ns()) waterfall.steps.push_back({.label = "Not explained", .ns = rest});
  return waterfall;
}

}  // namespace

std::string WaterfallStep::text() const {
  if (!measured) return id == FindingId::unexplained ? label : label + " (estimated)";
  std::vector<std::string> lines;
  for (const Place& place : places) {
    const std::string line = std::to_string(place.source.line);
    if (place.cost_ns.value_or(0) >= 0.2 * ns && std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  return lines.empty() ? label : fmt::format("{}, line{} {}", label, lines.size() == 1 ? "" : "s", joined(lines, ", "));
}

std::vector<Waterfall> ladder_of(const Result& result, const Comparison& comparison) {
  const bool is_cut = std::ranges::any_of(comparison.rows, [](const Row& row) { return row.point->cuts.has_value(); });
  return is_cut ? ladder_of(result, comparison, work_of(comparison)) : std::vector<Waterfall>();
}

std::vector<Waterfall> ladder_of(const Result& result, const Comparison& comparison, std::vector<Work> work) {
  if (comparison.kind == GroupKind::steps || !result.device) return {};
  std::vector<Subject> rungs = subjects_of(result, comparison, std::move(work));
  std::erase_if(rungs, [](const Subject& each) { return !each.row->output.may_win() || !each.row->point->cuts; });
  std::vector<Waterfall> ladder;
  for (std::size_t i = 1; i < rungs.size(); ++i) {
    const bool rises = rungs[i].ns() > rungs[i - 1].ns();
    const Pair pair{&result, &rungs[rises ? i : i - 1], &rungs[rises ? i - 1 : i]};
    const bool has_gap = pair.gap_ns() > 0.03 * pair.fast->ns();
    ladder.emplace_back(has_gap ? waterfall_of(pair) : Waterfall{pair.slow->row, pair.fast->row}).rises = rises;
  }
  const auto has_cause = [](const Waterfall& each) {
    return !each.steps.empty() && each.steps.front().id != FindingId::unexplained;
  };
  return std::ranges::any_of(ladder, has_cause) ? ladder : std::vector<Waterfall>();
}

}  // namespace warpmeter::explain
