#include "workflow/regrouping.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/experiment_file.hpp"
#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::workflow {
namespace {

std::size_t place_of(const Experiment& experiment, const VariantKey& key) {
  const auto found = std::ranges::find_if(
      experiment.variants, [&](const VariantSpec& each) { return each.group == key.group && each.name == key.name; });
  if (found == experiment.variants.end())
    throw InputError(
        fmt::format("The experiment does not list {}. Run it again, or edit its text.", in_quotes(key.name)));
  return static_cast<std::size_t>(found - experiment.variants.begin());
}

void make_change(ExperimentEdit& edit, const Relabel& change) {
  const auto& [from, to] = change;
  const std::size_t index = place_of(edit.experiment(), from);
  if (to.name != from.name) edit.rename_variant(index, to.name);
  if (to.group == from.group) return;
  edit.set_group(index, to.group);
  // Last, so that it takes no other's place as the baseline.
  edit.move_variant(index, edit.experiment().variants.size() - 1);
  for (const std::string& group : {from.group, to.group}) edit.drop_group_reason(group);
}

void make_change(ExperimentEdit& edit, const MakeBaseline& change) {
  const std::vector<VariantSpec>& variants = edit.experiment().variants;
  const auto first = std::ranges::find(variants, change.variant.group, &VariantSpec::group) - variants.begin();
  edit.move_variant(place_of(edit.experiment(), change.variant), static_cast<std::size_t>(first));
}

void make_change(ExperimentEdit& edit, const SetKind& change) {
  edit.set_group_kind(change.group, change.kind);
  edit.drop_group_reason(change.group);
}

}  // namespace

ExperimentEdit edit_with_variants(const TextFile& toml, const Result& result) {
  ExperimentEdit edit(toml);
  if (!edit.experiment().variants.empty()) return edit;
  std::vector<VariantSpec> every;
  every.reserve(result.variants.size());
  for (const Variant& variant : result.variants) every.push_back({.name = variant.name, .kernel = variant.kernel});
  edit.add_variants(every);
  return edit;
}

TextFile regrouped(const TextFile& toml, const Result& result, const Regrouping& change) {
  ExperimentEdit edit = edit_with_variants(toml, result);
  std::visit([&](const auto& each) { make_change(edit, each); }, change);
  return {toml.path, edit.text()};
}

Result regrouped(Result result, const Regrouping& change) {
  TextFile toml = regrouped(result.experiment.toml, result, change);
  result.experiment = parse_bundle(std::move(toml), std::move(result.experiment.sources));
  const Experiment& experiment = result.experiment.parsed;
  const auto* relabel = std::get_if<Relabel>(&change);
  if (relabel != nullptr) std::ranges::replace(result.options.skipped, relabel->from, relabel->to);
  for (Variant& variant : result.variants) {
    if (relabel != nullptr && variant.key() == relabel->from) {
      variant.group = relabel->to.group;
      variant.name = relabel->to.name;
    }
    const std::size_t place = place_of(experiment, variant.key());
    variant.trial = experiment.variants[place].trial;
    variant.ordinal = static_cast<std::uint32_t>(
        std::ranges::count(std::span(experiment.variants).first(place), variant.group, &VariantSpec::group));
  }
  std::ranges::sort(result.variants, {}, [&](const Variant& variant) { return place_of(experiment, variant.key()); });
  return result;
}

}  // namespace warpmeter::workflow
