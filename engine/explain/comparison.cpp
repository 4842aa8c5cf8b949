#include "explain/comparison.hpp"

#include <algorithm>

#include "explain/clocks.hpp"
#include "explain/figures.hpp"
#include "text/strings.hpp"

namespace warpmeter::explain {
namespace {

template <class Test>
std::optional<std::size_t> first_row(const std::vector<Row>& rows, Test test) {
  const auto found = std::ranges::find_if(rows, [&](const Row& row) { return !row.error() && test(row); });
  return found == rows.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - rows.begin()));
}

std::optional<std::size_t> choose_baseline(const Comparison& comparison, const Choices& choices) {
  if (const auto chosen = choices.baselines.find(comparison.group); chosen != choices.baselines.end()) {
    if (auto row = first_row(comparison.rows, [&](const Row& each) { return each.variant->name == chosen->second; }))
      return row;
  }
  const auto sound =
      first_row(comparison.rows, [](const Row& row) { return !row.output.is_wrong() && !row.output.yardstick; });
  return sound ? sound : first_row(comparison.rows, [](const Row&) { return true; });
}

void judge(Row& row, const Row& baseline, double tolerance) {
  if (!row.figures.time_ns || !baseline.figures.time_ns) return;
  if (&row == &baseline) {
    row.ratio = {1, 1, 1};
    row.verdict = stats::Verdict::baseline;
    return;
  }
  if (is_preview(*row.point) || is_preview(*baseline.point)) return;
  row.ratio = allowing_for_clocks(stats::ratio_interval(*row.figures.time_ns, *baseline.figures.time_ns),
                                  *row.point->timing, *baseline.point->timing);
  row.by_time = stats::judge(*row.ratio, tolerance);
  if (!row.output.is_wrong() && !row.output.yardstick && !baseline.output.is_wrong()) row.verdict = row.by_time;
}

}  // namespace

double Comparison::total_ns() const {
  double total = 0;
  for (const Row& row : rows) total += row.figures.time_ns && !row.variant->trial ? row.figures.time_ns->value : 0;
  return total;
}

bool holds_guesses(const Bundle& bundle) { return contains(bundle.toml.text, "# guess"); }

Comparison compare(const Result& result, const std::string& group, std::size_t point, const Choices& choices) {
  static const Point unplanned;
  const GroupSpec spec = group_named(result.experiment.parsed, group);
  const bool steps = spec.kind == GroupKind::steps;
  Comparison comparison{.group = group,
                        .point = point,
                        .kind = spec.kind,
                        .reason = spec.reason,
                        .guessed = holds_guesses(result.experiment)};
  const auto chosen = choices.baselines.find(group);
  std::vector<Side> sides;
  std::size_t standard = 0;
  for (const Variant& variant : result.variants) {
    if (variant.group != group) continue;
    if (chosen != choices.baselines.end() && chosen->second == variant.name) standard = sides.size();
    sides.push_back({&variant, point < variant.points.size() ? &variant.points[point] : &unplanned});
  }
  // A hidden variant is still a witness.
  std::vector<OutputVerdict> verdicts =
      steps ? std::vector(sides.size(), OutputVerdict{.reason = "a step has no rival to compare it with"})
            : judge_outputs(result, sides, standard);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const auto [variant, own] = sides[i];
    if (choices.hidden.contains(variant->key())) continue;
    comparison.rows.push_back({.index = static_cast<std::size_t>(variant - result.variants.data()),
                               .variant = variant,
                               .point = own,
                               .figures = figures_of(result, *own),
                               .output = std::move(verdicts[i])});
  }
  comparison.slowed = slowed_timing(result, comparison) != nullptr;
  comparison.baseline = choose_baseline(comparison, steps ? Choices{} : choices);
  if (steps) return comparison;
  comparison.reference = first_row(comparison.rows, [](const Row& row) { return row.variant->reference; });
  for (std::size_t i = 0; comparison.baseline && i < comparison.rows.size(); ++i) {
    Row& row = comparison.rows[i];
    const Row& baseline = comparison.rows[*comparison.baseline];
    judge(row, baseline, choices.tolerance);
    row.outputs = check_outputs(result, row.side(), baseline.side());
    if (comparison.reference && comparison.reference != i)
      row.accuracy = check_outputs(result, row.side(), comparison.rows[*comparison.reference].side());
  }
  return comparison;
}

std::vector<Comparison> compare_all(const Result& result, const Choices& choices) {
  std::vector<Comparison> all;
  for (const std::string& group : groups_of(result)) {
    for (std::size_t point = 0; point < point_count(result.axes); ++point)
      all.push_back(compare(result, group, point, choices));
  }
  return all;
}

}  // namespace warpmeter::explain
