#include "export/styling.hpp"

#include "formats/experiment_file.hpp"
#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

void relabel(Result& result, const std::string& group, const FigureStyle& style) {
  std::set<std::string> taken;
  for (Variant& variant : result.variants) {
    if (variant.group != group) continue;
    variant.name = label_in(style, variant.name);
    if (!taken.insert(variant.name).second)
      throw InputError("Two variants are labelled " + in_quotes(variant.name) + ". Give each a label of its own.");
    if (!variant.trial) continue;
    variant.trial->of = label_in(style, variant.trial->of);
    variant.trial->against = label_in(style, variant.trial->against);
  }
  for (VariantSpec& spec : result.experiment.parsed.variants) {
    if (spec.group == group) spec.name = label_in(style, spec.name);
  }
}

}  // namespace

std::string label_in(const FigureStyle& style, const std::string& name) {
  const auto label = style.labels.find(name);
  return label == style.labels.end() || trimmed(label->second).empty() ? name : label->second;
}

ViewState styled(ViewState state, const FigureStyle& style) {
  if (style == FigureStyle{} || is_table(state.result->experiment)) return state;
  // Before any is hidden: outputs are judged against the baseline, and a wrong variant must not become that.
  const explain::Comparison comparison = state.comparison();
  if (comparison.baseline)
    state.choices.baselines[state.group] = label_in(style, comparison.rows[*comparison.baseline].variant->name);
  for (const std::string& name : style.hidden) state.choices.hidden.insert({state.group, name});
  std::set<VariantKey> hidden;
  for (const QString& name : variant_names(state)) {
    if (state.choices.hidden.contains({state.group, name.toStdString()}))
      hidden.insert({state.group, label_in(style, name.toStdString())});
  }
  state.choices.hidden = std::move(hidden);
  Result result = *state.result;
  // Steps stand in the order in which they ran.
  if (comparison.kind == GroupKind::rivals) {
    std::ranges::stable_sort(result.variants, {},
                             [&](const Variant& variant) { return std::ranges::find(style.order, variant.name); });
  }
  relabel(result, state.group, style);
  state.result = std::make_shared<const Result>(std::move(result));
  return state;
}

std::shared_ptr<const Result> with_figure_style(const Result& result, const FigureStyle& style) {
  Result changed = result;
  changed.experiment = parse_bundle(with_figure_style(result.experiment.toml, style), result.experiment.sources);
  return std::make_shared<const Result>(std::move(changed));
}

}  // namespace warpmeter::gui
