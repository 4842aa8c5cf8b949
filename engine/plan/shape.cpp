#include "plan/shape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/result.hpp"
#include "plan/extent.hpp"
#include "plan/sweep.hpp"
#include "source/placeholders.hpp"
#include "text/strings.hpp"

namespace warpmeter::plan {
namespace {

class ShapeBuilder {
 public:
  ShapeBuilder(const Experiment& experiment, const VariantSpec& variant, const RunOptions& options,
               std::uint32_t sm_count)
      : file_(experiment.file),
        setup_(setup_of(experiment, variant)),
        options_(&options),
        own_(&variant.overrides.params),
        choice_(&variant.choice) {
    scope_.names["sm_count"] = sm_count;
    if (setup_.launch.fixed) fixed_ = experiment.setup.launch.fixed ? setup_.launch : variant.overrides.launch;
  }

  Scope build() {
    evaluate_params();
    Shape& shape = scope_.shape;

    shape.block = extent("block", chosen_block(), setup_.launch.block);
    shape.grid = extent("grid", chosen_grid(), setup_.launch.grid);
    scope_.names.emplace("thread_count", volume(shape.grid) * volume(shape.block));
    shape.shared_bytes = evaluate_count(setup_.launch.shared_bytes.value_or("0"), scope_.names, "shared_bytes", 0);
    if (setup_.work) shape.work_items = static_cast<double>(evaluate(setup_.work->items, scope_.names, "work.items"));
    for (const Param& param : setup_.params)
      shape.params[param.name] = static_cast<double>(scope_.names.at(param.name));
    return scope_;
  }

  /// Only a chosen grid or block can move them, so the launch need not be stated.
  Names params() {
    evaluate_params();
    if (chosen_block() || (chosen_grid() && setup_.launch.block)) extent("block", chosen_block(), setup_.launch.block);
    if (chosen_grid()) extent("grid", chosen_grid(), setup_.launch.grid);
    return scope_.names;
  }

 private:
  [[nodiscard]] std::optional<Expression> chosen_block() const {
    if (choice_->contains("block")) return choice_->at("block");
    return fixed_.block ? std::nullopt : options_->block;
  }

  [[nodiscard]] std::optional<Expression> chosen_grid() const {
    if (choice_->contains("grid")) return choice_->at("grid");
    return fixed_.grid ? std::nullopt : options_->grid;
  }

  /// A variant's own value is what sets it apart, so it outranks a value chosen for the whole run.
  [[nodiscard]] const Expression& expression_of(const Param& param) const {
    if (choice_->contains(param.name)) return choice_->at(param.name);
    const auto chosen = options_->set.find(param.name);
    const bool own = std::ranges::find(*own_, param.name, &Param::name) != own_->end();
    return chosen == options_->set.end() || own ? param.values.front() : chosen->second;
  }

  void evaluate_params() {
    for (const Param& param : setup_.params) {
      const auto bound = bound_.find(param.name);
      scope_.names[param.name] =
          bound != bound_.end() ? bound->second : evaluate(expression_of(param), scope_.names, param.name);
    }
  }

  Dim3 extent(const std::string& what, const std::optional<Expression>& chosen,
              const std::optional<Expression>& stated) {
    const std::optional<Expression>& text = chosen ? chosen : stated;
    if (!text)
      throw InputError(
          fmt::format("{0} gives no {1} size. Choose one (--{1}), or set {1} under [launch].", file_, what));
    Dim3 sizes{1, 1, 1};
    const std::vector<Expression> sides = sides_of(*text, what);
    for (std::size_t i = 0; i < sides.size(); ++i) sizes.at(i) = evaluate_count(sides[i], scope_.names, what, 1);
    if (chosen && stated) bind_params(sides_of(*stated, what), sizes);
    scope_.names.emplace(what + "_x", sizes[0]);
    scope_.names.emplace(what + "_y", sizes[1]);
    scope_.names.emplace(what + "_z", sizes[2]);
    scope_.names.emplace(what + "_size", volume(sizes));
    return sizes;
  }

  /// With block = "threads" and grid = "ceil(n / threads)", a chosen block must move `threads`, or the grid would no
  /// longer cover n. A lone parameter stands for the whole size.
  void bind_params(const std::vector<Expression>& stated, const Dim3& sizes) {
    for (std::size_t i = 0; i < stated.size(); ++i) {
      if (std::ranges::find(setup_.params, stated[i], &Param::name) == setup_.params.end()) continue;
      bound_[stated[i]] = stated.size() == 1 ? static_cast<Number>(volume(sizes)) : static_cast<Number>(sizes.at(i));
    }
    evaluate_params();
  }

  std::string file_;
  Setup setup_;
  const RunOptions* options_;
  const std::vector<Param>* own_;
  const Choice* choice_;
  LaunchSpec fixed_;  ///< The sizes that no choice for the whole run may change.
  Names bound_;
  Scope scope_;
};

std::optional<std::string> bad_value(const Experiment& experiment, const VariantSpec& variant,
                                     const RunOptions& options, std::uint32_t sm_count) {
  try {
    evaluate_shape(experiment, variant, options, sm_count);
    return std::nullopt;
  } catch (const BadValue& error) {
    return error.what();
  }
}

void check_argument_expressions(const Experiment& experiment, const VariantSpec& launch) try {
  constexpr std::uint32_t any_sm_count = 120;
  const Names names = evaluate_shape(experiment, launch, {}, any_sm_count).names;
  for (const auto& [name, arg] : setup_of(experiment, launch).args) {
    for (const Expression& expression : expressions_of(arg)) {
      if (!is_among(expression, "inf -inf nan -nan")) evaluate(expression, names, name);
    }
  }
} catch (const BadValue&) {
  return;  // It may depend on the GPU, or spoil only one point of a sweep.
}

}  // namespace

Scope evaluate_shape(const Experiment& experiment, const VariantSpec& variant, const RunOptions& options,
                     std::uint32_t sm_count) {
  return ShapeBuilder(experiment, variant, options, sm_count).build();
}

Names evaluate_params(const Experiment& experiment, const VariantSpec& variant, const RunOptions& options,
                      std::uint32_t sm_count) {
  return ShapeBuilder(experiment, variant, options, sm_count).params();
}

VariantSpec specialised(const Experiment& experiment, const VariantSpec& variant, const RunOptions& options,
                        std::uint32_t sm_count) {
  if (placeholders_of(experiment, variant).empty()) return variant;
  const Names names = evaluate_params(experiment, variant, options, sm_count);
  return with_placeholders_filled(experiment, variant,
                                  [&](const std::string& name) { return literal(names.at(name)); });
}

std::vector<Expression> expressions_of(const ArgSpec& arg) {
  const auto* buffer = std::get_if<BufferSpec>(&arg.content);
  if (buffer == nullptr) return std::get<ValueSpec>(arg.content);
  std::vector<Expression> expressions;
  if (buffer->fill == Fill::constant) expressions.push_back(buffer->value);
  for (const auto& member : {buffer->count, buffer->min, buffer->max, buffer->seed, buffer->mean, buffer->stddev,
                             buffer->below, buffer->offset_bytes}) {
    if (member) expressions.push_back(*member);
  }
  return expressions;
}

bool is_free_name(std::string_view name) {
  const bool taken =
      is_among(name, "sm_count thread_count block") || name.starts_with("grid") || name.starts_with("block_");
  return is_identifier(name) && !taken;
}

void check_shapes(const Experiment& experiment, const RunOptions& options) {
  const std::vector<Axis> axes = axes_of(experiment, options);
  if (!options.configurations.empty()) return;
  std::vector<VariantSpec> variants(experiment.variants.empty() ? 1 : 0);
  for (const VariantSpec& variant : experiment.variants) {
    // Its capture may give it a shape.
    if (variant.replay.empty()) std::ranges::move(launches_of(variant), std::back_inserter(variants));
  }
  for (std::size_t point = 0; point < point_count(axes); ++point) {
    const RunOptions fixed = options_at(options, axes, point);
    for (const VariantSpec& variant : variants) {
      // The same complaint on two very different GPUs does not depend on the GPU.
      const auto complaint = bad_value(experiment, variant, fixed, 1);
      if (axes.empty() && complaint && complaint == bad_value(experiment, variant, fixed, 120))
        throw BadValue(*complaint);
    }
  }
}

void check_expressions(Experiment experiment) {
  LaunchSpec& sizes = experiment.setup.launch;
  const bool sizes_stated = sizes.block && sizes.grid;
  sizes.block = sizes.block.value_or("256");
  sizes.grid = sizes.grid.value_or("256");
  try {
    check_shapes(experiment, {});
  } catch (const BadValue&) {
    if (sizes_stated) throw;
  }
  if (experiment.variants.empty()) experiment.variants.emplace_back();
  for (const VariantSpec& variant : experiment.variants) {
    for (const VariantSpec& launch : launches_of(variant)) check_argument_expressions(experiment, launch);
  }
}

}  // namespace warpmeter::plan
