#include "plan/space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "model/result.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "source/declarations.hpp"
#include "source/placeholders.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::plan {
namespace {

using NameSet = std::set<std::string>;

void add_names(const Expression& expression, NameSet& names) {
  // In "32xrows", the lexer sees one number.
  for (const std::string& text : {expression, replaced(expression, "x", " ")}) {
    for (const Token& token : code_tokens(text)) names.emplace(token.text);
  }
}

/// All that a variant's code, launches and arguments depend on.
NameSet names_used(const Experiment& experiment, const VariantSpec& variant) {
  NameSet names = placeholders_of(experiment, variant);
  for (const VariantSpec& launch : launches_of(variant)) {
    const Setup setup = setup_of(experiment, launch);
    for (const auto& each : {setup.launch.grid, setup.launch.block, setup.launch.shared_bytes})
      add_names(each.value_or(""), names);
    for (const ArgSpec& arg : std::views::values(setup.args)) add_names(joined(expressions_of(arg), " "), names);
    for (const Param& param : std::views::reverse(setup.params)) {
      if (names.contains(param.name)) add_names(joined(param.values, " "), names);
    }
  }
  return names;
}

class SpaceBuilder {
 public:
  SpaceBuilder(const Experiment& experiment, const RunOptions& options, const TuneOptions& tune)
      : experiment_(&experiment), tune_(&tune), all_(listed_axes(experiment, options)) {
    space_.options = options;
    space_.options.skipped.clear();
    for (const VariantSpec& variant : experiment.variants) {
      const bool skipped = std::ranges::count(options.skipped, key_of(variant)) > 0 && variant.name != tune.variant;
      if (!skipped && !variant.trial) variants_.push_back(&variant);
    }
    // Where the experiment has no value of its own, the first of an axis stands in.
    usual_ = options_at(options, all_, 0);
    for (const Axis& axis : options.sweeps) {
      usual_.set.erase(axis.name);
      if (axis.name == "grid" && experiment.setup.launch.grid) usual_.grid.reset();
      if (axis.name == "block" && experiment.setup.launch.block) usual_.block.reset();
    }
  }

  Space build(const std::function<std::uint32_t()>& sm_count) {
    if (needs_sm_count()) sm_count_ = sm_count();
    sort_axes();
    const std::vector<const VariantSpec*> tuned = choose_variants();
    for (const VariantSpec* variant : tuned) add_configurations(*variant);
    if (space_.allowed.empty())
      throw InputError(
          fmt::format("--where rules out all {} configurations. Loosen it.", grouped(space_.combinations)));
    space_.start = start_of(*tuned.front());
    std::erase_if(space_.axes, [&](const Axis& axis) {
      return std::ranges::none_of(tuned, [&](const VariantSpec* each) { return is_changed_by(*each, axis); });
    });
    return std::move(space_);
  }

 private:
  static VariantKey key_of(const VariantSpec& variant) { return {variant.group, variant.name}; }

  [[nodiscard]] bool needs_sm_count() const {
    const auto names_it = [](const Expression& text) { return contains(text, "sm_count"); };
    return !tune_->where.empty() &&
           (std::ranges::any_of(tune_->where, names_it) ||
            std::ranges::any_of(all_, [&](const Axis& axis) { return std::ranges::any_of(axis.values, names_it); }) ||
            std::ranges::any_of(variants_, [&](const VariantSpec* each) {
              return names_used(*experiment_, *each).contains("sm_count");
            }));
  }

  /// The stated work and the length of each input. Empty where the values are unusable.
  [[nodiscard]] std::vector<Number> problem_of(VariantSpec variant, const Choice& choice) const try {
    variant.choice = choice;
    const Scope scope = evaluate_shape(*experiment_, variant, usual_, sm_count_);
    std::vector<Number> problem{scope.shape.work_items.value_or(0)};
    const Setup setup = setup_of(*experiment_, variant);
    for (const auto& [name, arg] : setup.args) {
      const auto* buffer = std::get_if<BufferSpec>(&arg.content);
      if (buffer != nullptr && buffer->count && buffer->fill != Fill::zero)
        problem.push_back(evaluate(*buffer->count, scope.names, name));
    }
    return problem;
  } catch (const InputError&) {
    return {};
  }

  [[nodiscard]] bool is_size(const Axis& axis) const {
    if (axis.name == "grid" || axis.name == "block") return false;
    return std::ranges::any_of(variants_, [&](const VariantSpec* variant) {
      // A replay has a launch of the program for each value.
      if (variant->replay.size() > 1) return true;
      std::set<std::vector<Number>> problems;
      for (const Expression& value : axis.values) problems.insert(problem_of(*variant, {{axis.name, value}}));
      problems.erase(std::vector<Number>());
      return problems.size() > 1;
    });
  }

  void sort_axes() {
    std::vector<Axis> sizes;
    for (const Axis& axis : all_) (is_size(axis) ? sizes : space_.axes).push_back(axis);
    // A run is explained best at its first point, and the largest size matters most.
    for (Axis& axis : sizes) {
      std::ranges::stable_sort(axis.values, std::greater(), [&](const Expression& value) {
        return problem_of(*variants_.front(), {{axis.name, value}});
      });
    }
    space_.sizes = 1;
    for (const Axis& axis : sizes) space_.sizes = std::min(space_.sizes * axis.values.size(), most_sizes + 1);
    if (space_.sizes > most_sizes)
      throw InputError(fmt::format("There are more than {} problem sizes to tune for. Use fewer.", most_sizes));
    RunOptions& options = space_.options = with_launch_of(usual_, space_.options);
    options.sweeps = sizes;
    for (const Axis& axis : sizes) options.set.erase(axis.name);
    for (const Axis& left : listed_axes(*experiment_, options)) {
      if (std::ranges::count(sizes, left.name, &Axis::name) == 0) options.set[left.name] = left.values.front();
    }
    for (std::size_t point = 0; point < space_.sizes; ++point) at_sizes_.push_back(options_at(options, sizes, point));
  }

  [[nodiscard]] bool is_changed_by(const VariantSpec& variant, const Axis& axis) const {
    if (variant.reference) return false;
    if (axis.name == "grid" || axis.name == "block") {
      const LaunchSpec launch = setup_of(*experiment_, variant).launch;
      const LaunchSpec& fixed = experiment_->setup.launch.fixed ? launch : variant.overrides.launch;
      const bool is_machine_code = !variant.replay.empty() && !launch.grid;
      return !is_machine_code && !(launch.fixed && (axis.name == "grid" ? fixed.grid : fixed.block));
    }
    return std::ranges::count(variant.overrides.params, axis.name, &Param::name) == 0 &&
           names_used(*experiment_, variant).contains(axis.name);
  }

  [[nodiscard]] bool is_tunable(const VariantSpec& variant) const {
    return (tune_->variant.empty() || variant.name == tune_->variant) &&
           std::ranges::any_of(space_.axes, [&](const Axis& axis) { return is_changed_by(variant, axis); });
  }

  [[noreturn]] void refuse() const {
    std::vector<std::string> names;
    names.reserve(variants_.size());
    for (const VariantSpec* variant : variants_) names.push_back(variant->name);
    if (!tune_->variant.empty() && std::ranges::count(names, tune_->variant) == 0)
      throw InputError(
          fmt::format("There is no variant {}. {}", in_quotes(tune_->variant), suggestion(tune_->variant, names)));
    throw InputError(
        "There is nothing to tune. Give a list of values to the block or to a parameter that the kernel uses, as in "
        "--sweep block=64,128,256 or --sweep TILE=8,16,32. A problem size, a reference and a fixed launch are not "
        "tuned.");
  }

  std::vector<const VariantSpec*> choose_variants() {
    const auto first = std::ranges::find_if(variants_, [this](const VariantSpec* each) { return is_tunable(*each); });
    if (first == variants_.end()) refuse();
    if (group_named(*experiment_, (*first)->group).kind == GroupKind::steps) return {*first};
    std::vector<const VariantSpec*> tuned;
    for (const VariantSpec* variant : variants_) {
      if (variant->group != (*first)->group) continue;
      if (is_tunable(*variant)) {
        tuned.push_back(variant);
      } else if (variant->reference) {
        space_.reference = Configuration{key_of(*variant)};
      } else {
        space_.rivals.push_back({key_of(*variant)});
      }
    }
    return tuned;
  }

  [[nodiscard]] std::vector<Axis> axes_of_variant(const VariantSpec& variant) const {
    std::vector<Axis> own;
    std::ranges::copy_if(space_.axes, std::back_inserter(own),
                         [&](const Axis& axis) { return is_changed_by(variant, axis); });
    return own;
  }

  /// Values that give no launch are left to the run, which marks them with the reason.
  [[nodiscard]] bool is_allowed(const VariantSpec& variant, const RunOptions& options) const {
    const auto all_hold = [&](const Names& names) {
      return std::ranges::all_of(tune_->where,
                                 [&](const Expression& each) { return evaluate(each, names, "--where") != 0; });
    };
    try {
      return all_hold(evaluate_shape(*experiment_, variant, options, sm_count_).names);
    } catch (const BadValue&) {
      try {
        return all_hold(evaluate_params(*experiment_, variant, options, sm_count_));
      } catch (const InputError&) {
        return true;
      }
    }
  }

  void add_configurations(VariantSpec variant) {
    const std::vector<Axis> axes = axes_of_variant(variant);
    std::size_t count = 1;
    for (const Axis& axis : axes) count = std::min(count * axis.values.size(), most_combinations + 1);
    space_.combinations += count;
    if (space_.combinations > most_combinations)
      throw InputError(fmt::format("There are more than {} configurations. Use fewer values or fewer axes.",
                                   grouped(most_combinations)));
    for (std::size_t index = 0; index < count; ++index) {
      const std::vector<std::size_t> at = coordinates(axes, index);
      for (std::size_t i = 0; i < axes.size(); ++i) variant.choice[axes[i].name] = axes[i].values[at[i]];
      if (tune_->where.empty() ||
          std::ranges::all_of(at_sizes_, [&](const RunOptions& each) { return is_allowed(variant, each); }))
        space_.allowed.push_back({key_of(variant), variant.choice});
    }
  }

  [[nodiscard]] std::optional<Names> names_of(VariantSpec variant, const Choice& choice) const try {
    variant.choice = choice;
    return evaluate_shape(*experiment_, variant, at_sizes_.front(), sm_count_).names;
  } catch (const InputError&) {
    return std::nullopt;
  }

  [[nodiscard]] Configuration start_of(const VariantSpec& variant) const {
    const std::optional<Names> own = names_of(variant, {});
    if (!own) return space_.allowed.front();
    Configuration start{key_of(variant)};
    for (const Axis& axis : axes_of_variant(variant)) {
      const auto same = std::ranges::find_if(
          axis.values, [&](const Expression& value) { return names_of(variant, {{axis.name, value}}) == own; });
      if (same == axis.values.end()) return {key_of(variant)};
      start.choice[axis.name] = *same;
    }
    return std::ranges::count(space_.allowed, start) > 0 ? start : space_.allowed.front();
  }

  const Experiment* experiment_;
  const TuneOptions* tune_;
  std::vector<Axis> all_;
  std::vector<const VariantSpec*> variants_;
  RunOptions usual_;
  std::vector<RunOptions> at_sizes_;
  std::uint32_t sm_count_ = 100;  ///< Any number serves where nothing that matters depends on it.
  Space space_;
};

}  // namespace

Space space_of(const Experiment& experiment, const RunOptions& options, const TuneOptions& tune,
               const std::function<std::uint32_t()>& sm_count) {
  return SpaceBuilder(experiment, options, tune).build(sm_count);
}

}  // namespace warpmeter::plan
