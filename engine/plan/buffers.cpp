#include "plan/buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::plan {
namespace {

/// FNV-1a, so that two buffers get different random numbers, and the same ones everywhere.
std::uint64_t default_seed(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

bool only_names_a_buffer(const BufferSpec& spec) { return !spec.count && spec.fill == Fill::zero; }

/// The entry that says what the buffer of this name holds. `asking` names it.
const ArgSpec& definition_of(const ArgScope& scope, const std::string& name, const ArgSpec& asking) {
  std::vector<std::string> known;
  for (const auto& [key, arg] : scope.args) {
    const auto* spec = std::get_if<BufferSpec>(&arg.content);
    if (spec == nullptr || only_names_a_buffer(*spec) || &arg == &asking) continue;
    known.push_back(spec->buffer.empty() ? key : spec->buffer);
    if (known.back() == name) return arg;
  }
  scope.fail(asking, fmt::format("there is no other buffer {}. Give it a count under [args]. {}", in_quotes(name),
                                 suggestion(name, known)));
}

std::optional<Number> bound(const ArgScope& scope, const std::optional<Expression>& expression, const std::string& name,
                            const Layout& element) {
  if (!expression) return std::nullopt;
  return element.fields.size() == 1 ? scope.number_for(element.fields.front().scalar, *expression, name)
                                    : evaluate(*expression, *scope.names, name);
}

/// Indices are uniform whole numbers, which must fit the type.
void plan_indices(const ArgScope& scope, const BufferSpec& spec, BufferPlan& plan) {
  const std::uint64_t below =
      spec.below ? evaluate_count(*spec.below, *scope.names, plan.name + ".below", 1) : plan.count;
  for (const Field& field : plan.element.fields) {
    if (is_real(field.scalar) || static_cast<Number>(below - 1) > highest(field.scalar)) {
      throw BadValue(fmt::format("{} holds {}, which cannot be indices below {}. Lower below, or use a wider integer.",
                                 plan.name, name_of(field.scalar), grouped(below)));
    }
  }
  plan.fill = Fill::uniform;
  plan.min = 0;
  plan.max = static_cast<Number>(below - 1);
}

void plan_numbers(const ArgScope& scope, const BufferSpec& spec, BufferPlan& plan) {
  const std::string& name = plan.name;
  plan.min = spec.fill == Fill::constant ? bound(scope, spec.value, name + ".fill", plan.element)
                                         : bound(scope, spec.min, name + ".min", plan.element);
  plan.max = bound(scope, spec.max, name + ".max", plan.element);
  if (plan.min && plan.max && *plan.min > *plan.max) throw BadValue(name + ".min is above its max. Swap them.");
  plan.seed = spec.seed ? evaluate_count(*spec.seed, *scope.names, name + ".seed", 0) : default_seed(name);
  plan.mean = evaluate(spec.mean.value_or("0"), *scope.names, name + ".mean");
  plan.stddev = evaluate(spec.stddev.value_or("1"), *scope.names, name + ".stddev");
  if (plan.stddev < 0) throw BadValue(name + ".stddev is negative. Give 0 or more.");
  if (spec.fill == Fill::indices) plan_indices(scope, spec, plan);
}

}  // namespace

void ArgScope::fail(const ArgSpec& spec, std::string_view message) const {
  throw InputError(fmt::format("{}:{}: {}", file, spec.line, message));
}

Number ArgScope::number_for(Scalar scalar, const Expression& expression, const std::string& name) const {
  const bool special = expression == "inf" || expression == "-inf" || expression == "nan" || expression == "-nan";
  if (special && is_real(scalar)) return std::stold(expression);
  const Number value = evaluate(expression, *names, name);
  const std::string shown = fmt::format("{} is {}", name, number_text(static_cast<double>(value)));
  if (!is_real(scalar) && value != std::floor(value)) {
    throw BadValue(
        fmt::format("{}, and its type is {}. Make it whole with ceil(...) or floor(...).", shown, name_of(scalar)));
  }
  // The shortest spelling of FLT_MAX is a hair above it, and rounds back.
  const Number slack = is_real(scalar) ? 1 + 0x1p-25L * (scalar == Scalar::f64 ? 0x1p-29L : 1) : 1;
  if (value < slack * lowest(scalar) || value > slack * highest(scalar)) {
    throw BadValue(fmt::format("{}, which does not fit its type, {}. Change the value, or widen the type.", shown,
                               name_of(scalar)));
  }
  return value;
}

BufferPlan BufferPlanner::plan(const ArgScope& scope, const std::string& name, const ArgSpec& arg,
                               const Layout& element) {
  const auto* spec = std::get_if<BufferSpec>(&arg.content);
  if (spec == nullptr || (only_names_a_buffer(*spec) && spec->buffer.empty())) {
    scope.fail(
        arg,
        fmt::format(R"({0} is a pointer, so it needs a count. Write {0} = {{ count = 1024, fill = "zero" }}.)", name));
  }
  if (element.holds_pointers) {
    scope.fail(arg, fmt::format("{} points to {}, which holds pointers that Warpmeter cannot fill. Pass flat arrays.",
                                name, element.name));
  }
  const std::string& own_name = spec->buffer.empty() ? name : spec->buffer;
  const auto known = known_.find(own_name);
  if (known == known_.end()) {
    const ArgSpec& defining = only_names_a_buffer(*spec) ? definition_of(scope, own_name, arg) : arg;
    return known_.emplace(own_name, Known{fresh(scope, own_name, defining, element), defining.line}).first->second.plan;
  }
  if (only_names_a_buffer(*spec) || known->second.line == arg.line ||
      fresh(scope, own_name, arg, known->second.plan.element) == known->second.plan)
    return known->second.plan;
  scope.fail(arg,
             fmt::format(R"(line {0} already says what {1} holds in this variant. To go on with that memory, write )"
                         R"({{ buffer = "{1}" }}; for another, add buffer = "NEW_NAME".)",
                         known->second.line, own_name));
}

BufferPlan BufferPlanner::fresh(const ArgScope& scope, const std::string& name, const ArgSpec& arg,
                                const Layout& element) const {
  const auto& spec = std::get<BufferSpec>(arg.content);
  if (spec.fill == Fill::copy) return copy(scope, name, arg, element);
  if (!spec.count && spec.fill != Fill::file)
    scope.fail(arg, fmt::format("{} is a pointer, so it needs a count. Add count = 1024, say.", name));
  BufferPlan plan{.name = name, .element = element, .fill = spec.fill, .left_over = spec.left_over};
  if (spec.count) plan.count = evaluate_count(*spec.count, *scope.names, name + ".count", 1);
  if (static_cast<double>(plan.count) * static_cast<double>(element.size) > 1e15)
    throw BadValue(name + " takes more than 1 PB, which is beyond any GPU. Lower its count.");
  if (spec.fill == Fill::file || spec.fill == Fill::captured) {
    attach_contents(scope, arg, plan);
  } else {
    plan_numbers(scope, spec, plan);
  }
  return plan;
}

BufferPlan BufferPlanner::copy(const ArgScope& scope, const std::string& name, const ArgSpec& arg,
                               const Layout& element) const {
  const auto& spec = std::get<BufferSpec>(arg.content);
  const ArgSpec& original = definition_of(scope, spec.from, arg);
  if (std::get<BufferSpec>(original.content).fill == Fill::copy)
    scope.fail(arg, fmt::format("{} is itself a copy. Name the buffer that it copies.", spec.from));
  BufferPlan plan = fresh(scope, spec.from, original, element);
  if (spec.count && evaluate_count(*spec.count, *scope.names, name + ".count", 1) != plan.count) {
    throw BadValue(fmt::format("{} is a copy of {}, which has {} elements. Give it that count, or none.", name,
                               spec.from, grouped(plan.count)));
  }
  plan.name = name;
  plan.left_over = spec.left_over;
  return plan;
}

void BufferPlanner::attach_contents(const ArgScope& scope, const ArgSpec& arg, BufferPlan& plan) const {
  const auto& spec = std::get<BufferSpec>(arg.content);
  StoredContents contents;
  try {
    contents = finder_(spec);
  } catch (const InputError& error) {
    scope.fail(arg, error.what());
  }
  plan.file = contents.path;
  plan.saved = contents.saved;
  if (contents.bytes == 0 || (spec.fill == Fill::file && contents.bytes % plan.element.size != 0)) {
    scope.fail(arg, fmt::format("{} has {} bytes, which is no whole number of {} ({} bytes each). It must hold raw "
                                "values, with no header.",
                                spec.from, grouped(contents.bytes), plan.element.name, plan.element.size));
  }
  if (!spec.count) plan.count = contents.bytes / plan.element.size;
  if (spec.fill == Fill::file && plan.bytes() > contents.bytes) {
    throw BadValue(fmt::format("{} needs {} elements, and {} holds {}. Lower its count, or use a longer file.",
                               plan.name, grouped(plan.count), spec.from, grouped(contents.bytes / plan.element.size)));
  }
}

}  // namespace warpmeter::plan
