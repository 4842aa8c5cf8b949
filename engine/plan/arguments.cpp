#include "plan/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/experiment.hpp"
#include "text/strings.hpp"

namespace warpmeter::plan {
namespace {

class ArgumentPlanner {
 public:
  ArgumentPlanner(const Experiment& experiment, const VariantSpec& variant, const Names& names, BufferPlanner& buffers)
      : scope_{experiment.file, setup_of(experiment, variant).args, &names},
        kernel_(variant.kernel),
        buffers_(&buffers) {}

  [[nodiscard]] ArgumentPlan argument(const Parameter& parameter, std::size_t position) const {
    const std::string index = std::to_string(position);
    const auto find = [&](const std::string& path) {
      const ArgSpec* named = entry(parameter.name + path);
      return named != nullptr ? named : entry(index + path);
    };
    ArgumentPlan plan{.bytes = std::vector<std::byte>(parameter.type.size)};
    for (const PointerField& pointer : parameter.pointers) {
      const std::string name = parameter.name + pointer.path;
      const ArgSpec& spec =
          required(find(pointer.path), name, pointer.pointee.name + "*", R"({ count = 1024, fill = "zero" })");
      if (!is_null(spec)) plan.pointers.push_back(pointer_plan(name, spec, pointer));
    }
    if (const ArgSpec* whole = find(""); whole != nullptr && parameter.pointers.empty()) {
      fill_numbers(parameter.name, *whole, parameter.type.fields, plan);
      return plan;
    }
    for (const Field& field : parameter.type.fields) {
      const std::string name = parameter.name + field.path;
      fill_numbers(name, required(find(field.path), name, std::string(name_of(field.scalar)), "1"), {&field, 1}, plan);
    }
    return plan;
  }

  [[nodiscard]] SymbolPlan symbol(const Symbol& symbol) const {
    SymbolPlan plan{symbol.linkage_name, {.name = symbol.name, .element = symbol.element, .count = symbol.count}};
    const ArgSpec* found = entry(symbol.name);
    if (found == nullptr) return plan;
    const auto* values = std::get_if<ValueSpec>(&found->content);
    if (values != nullptr && values->size() > 1)
      scope_.fail(*found, fmt::format("the variable {} takes one number or a fill, not a list.", symbol.name));
    BufferSpec spec = values != nullptr ? BufferSpec{.fill = Fill::constant, .value = values->front()}
                                        : std::get<BufferSpec>(found->content);
    spec.count = std::to_string(symbol.count);
    return {symbol.linkage_name, buffers_->plan(scope_, symbol.name, {spec, found->line}, symbol.element), true};
  }

 private:
  [[nodiscard]] const ArgSpec* entry(const std::string& name) const {
    const auto found = scope_.args.find(name);
    return found == scope_.args.end() ? nullptr : &found->second;
  }

  const ArgSpec& required(const ArgSpec* spec, const std::string& name, const std::string& type,
                          std::string_view example) const {
    if (spec != nullptr) return *spec;
    throw InputError(fmt::format("{0}: {1} takes {2} ({3}), and [args] does not give it. Add a line such as: {2} = {4}",
                                 scope_.file, kernel_, name, type, example));
  }

  static bool is_null(const ArgSpec& spec) {
    const auto* values = std::get_if<ValueSpec>(&spec.content);
    return values != nullptr && *values == ValueSpec{"0"};
  }

  void fill_numbers(const std::string& name, const ArgSpec& spec, std::span<const Field> fields,
                    ArgumentPlan& plan) const {
    const auto* values = std::get_if<ValueSpec>(&spec.content);
    if (values == nullptr)
      scope_.fail(spec, fmt::format("{} takes {} by value, so it cannot be a buffer. Give a number.", kernel_, name));
    const std::uint64_t wanted = numbers_in({.fields = {fields.begin(), fields.end()}});
    if (values->size() != wanted) {
      scope_.fail(spec, fmt::format("{} holds {} number(s), and {} are given. To sweep it, put the list in [params].",
                                    name, wanted, values->size()));
    }
    auto next = values->begin();
    for (const Field& field : fields) {
      for (std::uint64_t i = 0; i < field.count; ++i) {
        store(field.scalar, scope_.number_for(field.scalar, *next++, name),
              &plan.bytes.at(field.offset + (i * size_of(field.scalar))));
      }
    }
  }

  [[nodiscard]] PointerPlan pointer_plan(const std::string& name, const ArgSpec& spec,
                                         const PointerField& pointer) const {
    PointerPlan plan{pointer.offset, buffers_->plan(scope_, name, spec, pointer.pointee)};
    const auto& offset = std::get<BufferSpec>(spec.content).offset_bytes;
    plan.into_buffer = evaluate_count(offset.value_or("0"), *scope_.names, name + ".offset_bytes", 0);
    if (plan.into_buffer <= plan.buffer.bytes()) return plan;
    throw BadValue(fmt::format("{}.offset_bytes is past the end of its buffer. Lower it, or raise the count.", name));
  }

  ArgScope scope_;
  std::string kernel_;
  BufferPlanner* buffers_;
};

/// Every key that [args] may use for this kernel; by position too, or by name only.
void add_names(const Code& code, bool positions, std::vector<std::string>& names) {
  const auto add = [&](std::string name) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  };
  for (std::size_t i = 0; i < code.parameters.size(); ++i) {
    const Parameter& parameter = code.parameters[i];
    const std::string stem = positions ? std::to_string(i) : parameter.name;
    add(stem);
    for (const Field& field : parameter.type.fields) add(stem + field.path);
    for (const PointerField& pointer : parameter.pointers) add(stem + pointer.path);
  }
  for (const Symbol& symbol : code.symbols) add(symbol.name);
}

/// The opcode starts a word, unlike the "red." of "ld.shared.f32" or "bar.red.or".
bool has_opcode(std::string_view line, std::string_view opcode) {
  for (auto at = line.find(opcode); at != std::string_view::npos; at = line.find(opcode, at + 1)) {
    if (at == 0 || (!is_word_character(line[at - 1]) && line[at - 1] != '.')) return true;
  }
  return false;
}

/// The driver passes the grid's barrier in %envreg1 and %envreg2, and only to a cooperative launch. This runs at each
/// point of a sweep, so for most kernels it looks only at how each line ends.
bool syncs_grid(const Code& code) {
  return std::ranges::any_of(code.ptx, [](const PtxLine& line) { return line.text.ends_with("%envreg1;"); }) &&
         std::ranges::any_of(code.ptx, [](const PtxLine& line) {
           return has_opcode(line.text, "atom.") || has_opcode(line.text, "red.");
         });
}

}  // namespace

Launch plan_launch(const Experiment& experiment, const VariantSpec& variant, const Code& code, const Scope& scope,
                   BufferPlanner& buffers) {
  const ArgumentPlanner planner(experiment, variant, scope.names, buffers);
  Launch launch{.shape = scope.shape, .kernel = code.symbol, .cooperative = syncs_grid(code)};
  for (std::size_t i = 0; i < code.parameters.size(); ++i)
    launch.arguments.push_back(planner.argument(code.parameters[i], i));
  for (const Symbol& symbol : code.symbols) launch.symbols.push_back(planner.symbol(symbol));
  return launch;
}

void check_args_are_named(const Experiment& experiment, const Args& args, std::span<const Code* const> kernels) {
  std::vector<std::string> names;
  std::vector<std::string> positions;
  for (const Code* code : kernels) {
    add_names(*code, false, names);
    add_names(*code, true, positions);
  }
  for (const ArgSpec* entry : buffer_entries(experiment)) {
    const auto& buffer = std::get<BufferSpec>(entry->content);
    if (buffer.fill == Fill::copy) positions.push_back(buffer.from);
    if (!buffer.buffer.empty()) positions.push_back(buffer.buffer);
  }
  for (const auto& [name, spec] : args) {
    if (std::ranges::find(names, name) != names.end() || std::ranges::find(positions, name) != positions.end())
      continue;
    throw InputError(fmt::format("{}:{}: no kernel has a parameter {}. Remove it, or rename it. {}", experiment.file,
                                 spec.line, in_quotes(name), suggestion(name, names)));
  }
}

}  // namespace warpmeter::plan
