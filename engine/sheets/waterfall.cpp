#include "sheets/waterfall.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explain/rules/rule.hpp"

namespace warpmeter::sheets {
namespace {

using Kind = WaterfallBar::Kind;

WaterfallBar bar_of(const explain::Row& row) {
  const double ns = row.figures.time_ns->value;
  return {Kind::variant, row.variant->name, duration_text(ns), 0, ns, row.variant->ordinal};
}

/// A rung that is slower than the one before it takes the same steps backwards.
void add_steps(const explain::Waterfall& waterfall, bool rises, std::vector<WaterfallBar>& bars) {
  std::vector<explain::WaterfallStep> steps = waterfall.steps;
  if (rises) std::ranges::reverse(steps);
  for (const explain::WaterfallStep& step : steps) {
    const double from = bars.back().to_ns;
    const Kind kind = step.measured                                ? Kind::measured
                      : step.id == explain::FindingId::unexplained ? Kind::unexplained
                                                                   : Kind::estimated;
    bars.push_back(
        {kind, step.text(), (rises ? "+" : "−") + duration_text(step.ns), from, from + (rises ? step.ns : -step.ns)});
  }
}

}  // namespace

WaterfallSheet waterfall_sheet(std::span<const explain::Waterfall> ladder) {
  if (ladder.empty()) return {};
  WaterfallSheet sheet{ladder.size() == 1 ? "Where the gap comes from" : "From each variant to the next"};
  for (const explain::Waterfall& waterfall : ladder) {
    const bool rises = waterfall.rises && ladder.size() > 1;
    if (sheet.bars.empty()) sheet.bars.push_back(bar_of(rises ? *waterfall.fast : *waterfall.slow));
    add_steps(waterfall, rises, sheet.bars);
    sheet.bars.push_back(bar_of(rises ? *waterfall.slow : *waterfall.fast));
  }
  sheet.longest_ns = std::ranges::max(sheet.bars, {}, &WaterfallBar::high_ns).high_ns();
  sheet.note = std::ranges::count(sheet.bars, Kind::measured, &WaterfallBar::kind) > 0
                   ? "each measured step is a run with that cost cut out"
                   : "no cut can show these, so they are estimates";
  return sheet;
}

std::vector<LineCost> line_costs(std::span<const explain::Waterfall> ladder,
                                 std::span<const explain::Finding> findings) {
  std::vector<LineCost> costs;
  std::set<std::tuple<std::string, explain::FindingId, SourceLine>> seen;
  const auto add = [&](const std::string& variant, explain::FindingId id, std::span<const explain::Place> places) {
    for (const explain::Place& place : places) {
      if (!place.cost_ns || !seen.emplace(variant, id, place.source).second) continue;
      costs.push_back({place.source, fmt::format("{}: {} of {}, measured{}", explain::mechanism_of(id).label,
                                                 duration_text(*place.cost_ns), in_quotes(variant),
                                                 place.shares_cost ? " together with other lines" : "")});
    }
  };
  for (const explain::Finding& finding : findings) {
    if (finding.measured) add(finding.variants.front(), finding.id, finding.places);
  }
  for (const explain::Waterfall& waterfall : ladder) {
    for (const explain::WaterfallStep& step : waterfall.steps) {
      if (step.measured) add(waterfall.slow->variant->name, step.id, step.places);
    }
  }
  return costs;
}

}  // namespace warpmeter::sheets
