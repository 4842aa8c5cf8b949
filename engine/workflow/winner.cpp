// Writes a tuner's winner into its experiment.
#include <fmt/core.h>

#include <algorithm>

#include "explain/tuning.hpp"
#include "formats/experiment_edit.hpp"
#include "plan/extent.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "workflow/tuner.hpp"

namespace warpmeter::workflow {
namespace {

/// With block = "threads", the winning block is a value of `threads`, which the grid may follow.
Choice as_params(const Experiment& experiment, const VariantSpec& winner, const Result& tuned) {
  const plan::Names names =
      plan::evaluate_params(experiment, winner, plan::options_at(tuned.options, tuned.axes, 0), tuned.device->sm_count);
  const LaunchSpec launch = setup_of(experiment, winner).launch;
  Choice choice = winner.choice;
  for (const auto& [what, stated] : {std::pair{"grid", launch.grid}, std::pair{"block", launch.block}}) {
    if (!stated || !choice.contains(what)) continue;
    const std::vector<Expression> sides = plan::sides_of(*stated, what);
    bool all_named = sides.size() == plan::sides_of(choice.at(what), what).size();
    for (const Expression& side : sides) {
      const bool is_param = plan::is_free_name(side) && names.contains(side);
      if (is_param) choice[side] = plan::literal(names.at(side));
      all_named = all_named && is_param;
    }
    if (all_named) choice.erase(what);
  }
  return choice;
}

}  // namespace

TextFile with_winner(const TextFile& toml, const Result& tuned) {
  const std::vector<explain::SingleChoice> choices =
      tuned.tuning && tuned.device ? explain::single_choices(*tuned.tuning) : std::vector<explain::SingleChoice>{};
  if (choices.empty()) throw InputError("No configuration is right at every size, so there is no winner to write.");
  const Configuration& best = choices.front().tried->configuration;
  // A search of an experiment that lists no variants has listed them.
  ExperimentEdit edit(toml);
  if (edit.experiment().variants.empty()) edit.add_variants(tuned.experiment.parsed.variants);
  const Experiment before = edit.experiment();
  const VariantSpec winner = plan::variant_of(before, best);
  const auto index = static_cast<std::size_t>(std::ranges::find(before.variants, winner.line, &VariantSpec::line) -
                                              before.variants.begin());
  std::vector<std::string> replaced_lists;
  for (const auto& [name, value] : as_params(before, winner, tuned)) {
    if (const auto key = enum_named<LaunchKey>(name)) {
      edit.set_launch(index, *key, value);
      continue;
    }
    const auto shared = std::ranges::find(before.setup.params, name, &Param::name);
    const bool is_own =
        shared == before.setup.params.end() || std::ranges::count(winner.overrides.params, name, &Param::name) > 0;
    edit.set_param(is_own ? Owner(index) : std::nullopt, {name, {value}});
    if (!is_own && shared->values.size() > 1) replaced_lists.push_back(name);
  }
  const TomlPatch original(toml, "variant");
  TomlPatch patch({toml.path, edit.text()}, "variant");
  for (const std::string& name : replaced_lists)
    patch.comment_above({"params", name},
                        fmt::format("{} was tuned among {}", name, original.value_text({"params", name})));
  return {toml.path, patch.text()};
}

}  // namespace warpmeter::workflow
