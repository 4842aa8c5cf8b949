#include "ptx/kernel_traits.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "ptx/operands.hpp"
#include "text/strings.hpp"

namespace warpmeter::ptx {
namespace {

/// The uses that a value can flow into, named as no register is.
namespace sink {
constexpr const char* loaded = "#load";
constexpr const char* stored = "#store";
constexpr const char* updated = "#atomic";
constexpr const char* escaped = "#escape";
constexpr const char* in_global = "#value";
constexpr const char* tested = "#test";
}  // namespace sink

class PointerTracer {
 public:
  explicit PointerTracer(const Code& code) : code_(&code) {
    for (std::size_t i = 0; i < code.parameters.size(); ++i) parameters_[parameter_name(i)] = i;
  }

  void add(const Statement& statement) {
    if (statement.operands.empty() || !statement.is_instruction()) return;
    if (std::ranges::any_of(statement.operands, is_bracketed)) {
      add_access(statement);
    } else {
      add_arithmetic(statement);
    }
  }

  void report(KernelTraits& traits) const {
    for (std::size_t i = 0; i < code_->parameters.size(); ++i) {
      // Through the parameter's own address, any of its pointers may be fetched.
      const bool exposed = flow_.is_used(parameter_name(i));
      for (const PointerField& pointer : code_->parameters[i].pointers)
        traits.memory[{i, pointer.offset}] = exposed ? anything : access_from(origin({i, pointer.offset}));
    }
    for (std::size_t i = 0; i < code_->symbols.size(); ++i)
      traits.memory[{code_->parameters.size() + i, 0}] = access_from(code_->symbols[i].linkage_name);
    traits.uses_atomic_results = std::ranges::any_of(tickets_, [&](const auto& name) { return flow_.is_used(name); });
    traits.stores_atomic_results = flow_.reached_from(tickets_).contains(sink::in_global);
  }

 private:
  static constexpr PointerAccess anything{true, true, false};

  [[nodiscard]] std::string parameter_name(std::size_t i) const {
    return code_->symbol + "_param_" + std::to_string(i);
  }

  static std::string origin(PointerSite site) {
    return "#" + std::to_string(site.parameter) + "+" + std::to_string(site.offset);
  }

  [[nodiscard]] PointerAccess access_from(const std::string& name) const {
    const std::set<std::string> reached = flow_.reached_from({name});
    if (reached.contains(sink::escaped)) return anything;
    return {reached.contains(sink::loaded), reached.contains(sink::stored), reached.contains(sink::updated)};
  }

  void add_arithmetic(const Statement& statement) {
    const auto& operands = statement.operands;
    // A mov may unpack into several registers, or pack several into one.
    const bool spreads = statement.is("mov") && operands.size() > 2;
    const bool ends = statement.is("setp call");
    for (std::size_t i = 1; i < operands.size(); ++i) {
      const char* end = statement.is("call") ? sink::escaped : sink::tested;
      flow_.add(name_in(operands[i]), ends ? end : operands.front());
      if (spreads && i + 1 < operands.size()) flow_.add(operands.back(), operands[i]);
    }
  }

  void add_parameter_load(const Statement& statement, std::size_t parameter) {
    auto at = static_cast<std::uint64_t>(integer_in(after(statement.operands.back(), "+")));
    const auto width = static_cast<std::uint64_t>(integer_in(statement.modifiers.back().substr(1)) / 8);
    for (const std::string& target : std::span(statement.operands).first(statement.operands.size() - 1)) {
      for (const PointerField& pointer : code_->parameters[parameter].pointers) {
        if (pointer.offset < at + width && at < pointer.offset + 8)
          flow_.add(origin({parameter, pointer.offset}), target);
      }
      at += width;
    }
  }

  static std::vector<const char*> sinks_of(const Statement& statement, bool first_address) {
    if (statement.is("prefetch prefetchu")) return {};
    if (statement.is("ld ldu") || statement.has("load")) return {sink::loaded};
    if (statement.is("st") || statement.has("store")) return {sink::stored};
    if (statement.is("atom red") || (statement.has("reduce") && first_address)) return {sink::updated};
    if (statement.is("cp") && !statement.has("tensor")) return {first_address ? sink::stored : sink::loaded};
    return {sink::escaped};
  }

  void add_access(const Statement& statement) {
    const auto& operands = statement.operands;
    const auto address = std::ranges::find_if(operands, is_bracketed);
    if (const auto parameter = parameters_.find(name_in(*address));
        parameter != parameters_.end() && statement.is("ld") && !statement.modifiers.empty()) {
      add_parameter_load(statement, parameter->second);
      return;
    }
    if (statement.is("atom")) tickets_.insert(tickets_.end(), operands.begin(), address);
    const bool global_store = statement.is("st") && !statement.has("local shared param");
    for (auto operand = address; operand != operands.end(); ++operand) {
      if (is_bracketed(*operand)) {
        for (const char* use : sinks_of(statement, operand == address)) flow_.add(name_in(*operand), use);
      } else {
        flow_.add(name_in(*operand), sink::escaped);
        if (global_store) flow_.add(name_in(*operand), sink::in_global);
      }
    }
  }

  const Code* code_;
  std::map<std::string, std::size_t, std::less<>> parameters_;
  DataFlow flow_;
  std::vector<std::string> tickets_;  ///< The registers that atomics return into.
};

std::optional<Precision> precision_named(std::string_view modifier) {
  if (modifier == "f64") return Precision::f64;
  if (modifier.starts_with("f32")) return Precision::f32;
  if (modifier.starts_with("f16") || modifier == "tf32") return Precision::f16;
  if (modifier.starts_with("bf16")) return Precision::bf16;
  if (modifier.starts_with("e4m3") || modifier.starts_with("e5m2")) return Precision::f8;
  return std::nullopt;
}

void note_arithmetic(const Statement& statement, KernelTraits& traits) {
  traits.shuffles = traits.shuffles || statement.is("shfl redux");
  traits.barriers = traits.barriers || statement.is("bar barrier");
  std::vector<Precision> types;
  for (const std::string& modifier : statement.modifiers) {
    if (const auto precision = precision_named(modifier)) types.push_back(*precision);
  }
  if (types.empty()) return;
  const auto [finest, coarsest] = std::ranges::minmax(types);
  const auto raise = [](Precision& so_far, Precision seen) { so_far = std::max(so_far, seen); };
  if (statement.is("add sub mul fma div atom red mma wmma wgmma") && !statement.has("load")) {
    raise(traits.adds_in, finest);
    raise(traits.takes, coarsest);
  }
  if (statement.is("cvt") && types.size() == 2)
    raise(types.front() == coarsest ? traits.rounds_to : traits.takes, coarsest);
  if (statement.is("tanh")) raise(traits.rounds_to, Precision::f16);
  traits.approximates = traits.approximates || statement.is("sin cos ex2 lg2");
  traits.real_atomics = traits.real_atomics || statement.is("atom red");
}

}  // namespace

KernelTraits traits_of(const Code& code) {
  KernelTraits traits;
  PointerTracer tracer(code);
  for (const Statement& statement : parse(code.ptx)) {
    tracer.add(statement);
    note_arithmetic(statement, traits);
  }
  tracer.report(traits);
  return traits;
}

}  // namespace warpmeter::ptx
