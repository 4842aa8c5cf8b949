// The cut of math functions. They are inlined, so it must first find which of a line's instructions are theirs.
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "ptx/cuts.hpp"
#include "text/strings.hpp"

namespace warpmeter::ptx {
namespace {

/// A value that is computed from a real literal or from a real's bits, as all inside a math function are.
struct Inner {
  std::set<std::string> inputs;     ///< The other registers that went into it.
  std::set<std::size_t> functions;  ///< The sites that mark a math function on the way to it.
  bool real = false;

  void merge(const Inner& other) {
    inputs.insert(other.inputs.begin(), other.inputs.end());
    functions.insert(other.functions.begin(), other.functions.end());
  }
};

class MathCutter {
 public:
  MathCutter(const Program& program, std::span<const Executions> counts, std::size_t function, SourceLine line)
      : program_(&program), counts_(counts), function_(function), line_(line) {
    std::set<std::size_t> loop_edges;
    for (std::size_t site = 0; site < counts.size(); ++site) {
      const std::optional<std::size_t> target = program.target_of(site);
      if (counts[site].warps > 0 && target && *target <= site) loop_edges.insert({*target, site + 1});
    }
    for (std::size_t site = 0; site < counts.size(); ++site) {
      // No math function that runs reaches into a loop or out of it.
      if (loop_edges.contains(site)) values_.clear();
      if (program.sites()[site].function == function && counts[site].warps > 0) read(site);
    }
  }

  std::vector<Rewrite> rewrites() {
    std::vector<Rewrite> all = fixed_;
    // A value's uses come after it, so they have been decided.
    for (const auto& [site, inner] : std::views::reverse(inner_sites_)) {
      const Statement& instruction = program_->at(site);
      const bool needed =
          std::ranges::any_of(results_of(instruction), [&](const std::string& name) { return needed_.contains(name); });
      if (!needed) {
        all.push_back({site, instruction.is("ld") ? std::optional("") : std::nullopt});
      } else if (inner.real && !inner.functions.empty()) {
        all.push_back({site, stand_in(site, inner)});
        needed_.insert(inner.inputs.begin(), inner.inputs.end());
      } else {
        need_sources(site);
      }
    }
    return all;
  }

 private:
  [[nodiscard]] bool is_on_line(std::size_t site) const {
    const Site& own = program_->sites()[site];
    return own.function == function_ && (own.source == line_ || own.source.line == 0);
  }

  /// Whether what it skips is on the line and has no effect, or never ran.
  [[nodiscard]] bool is_inner_branch(std::size_t site) const {
    const std::size_t target = program_->target_of(site).value_or(0);
    if (target <= site || !is_on_line(site)) return false;
    for (std::size_t skipped = site + 1; skipped < target; ++skipped) {
      const Statement& instruction = program_->at(skipped);
      if (counts_[skipped].warps > 0 && !(is_on_line(skipped) && (is_pure(instruction) || instruction.is("bra call") ||
                                                                  instruction.has("param local"))))
        return false;
    }
    return true;
  }

  void read(std::size_t site) {
    const Statement& instruction = program_->at(site);
    if (!instruction.guard.empty() && values_.contains(std::string(name_in(instruction.guard))) &&
        is_inner_branch(site)) {
      const bool taken = 2 * counts_[site + 1].threads < counts_[site].threads;
      fixed_.push_back({site, taken ? fmt::format("bra.uni {};", instruction.operands.front()) : ""});
    } else if (!is_on_line(site) || !read_call(site)) {
      is_on_line(site) && is_pure(instruction) ? read_arithmetic(site) : need_sources(site);
    }
  }

  /// The longer functions of doubles are called. Says whether the site is part of such a call.
  bool read_call(std::size_t site) {
    const Statement& instruction = program_->at(site);
    if (instruction.is("st") && instruction.has("param")) {
      std::size_t call = site;
      while (call + 1 < counts_.size() && !program_->at(call).is("call")) ++call;
      if (!marks_math_function(program_->at(call))) return false;
      call_.merge(sources_at(site));
    } else if (instruction.is("call") && marks_math_function(instruction)) {
      call_.functions.insert(site);
    } else if (instruction.is("ld") && instruction.has("param") && !call_.functions.empty()) {
      call_.real = true;
      define(site, std::exchange(call_, {}));
      return true;
    } else {
      return false;
    }
    fixed_.push_back({site, ""});
    return true;
  }

  [[nodiscard]] Inner sources_at(std::size_t site) const {
    Inner inner;
    for (const std::string& source : sources_of(program_->at(site))) {
      if (const auto known = values_.find(source); known != values_.end()) {
        inner.merge(known->second);
      } else if (program_->is_lasting(site, source) && program_->bits_of(site, source) >= 32) {
        inner.inputs.insert(source);
      }
    }
    return inner;
  }

  void read_arithmetic(std::size_t site) {
    const Statement& instruction = program_->at(site);
    const bool takes_bits = instruction.is("mov") && instruction.has("b32 b64");
    const auto is_inner = [&](const std::string& name) { return is_real_literal(name) || values_.contains(name); };
    if (!takes_bits && !marks_math_function(instruction) && std::ranges::none_of(sources_of(instruction), is_inner)) {
      need_sources(site);
      return;
    }
    Inner inner = sources_at(site);
    if (marks_math_function(instruction)) inner.functions.insert(site);
    const std::string& result = instruction.operands.front();
    inner.real = results_of(instruction).size() == 1 && program_->bits_of(site, result) >= 32 &&
                 (result.starts_with("%f") || (instruction.has("f32 f64") && !instruction.is("cvt set")));
    define(site, std::move(inner));
  }

  void define(std::size_t site, Inner inner) {
    for (const std::string& result : results_of(program_->at(site))) {
      // What was read before it is written comes round a loop.
      if (inner.inputs.contains(result) || read_early_.contains(result)) needed_.insert(result);
      if (const auto known = values_.find(result); known != values_.end()) inner.merge(known->second);
      values_[result] = inner;
    }
    read_early_.insert(inner.inputs.begin(), inner.inputs.end());
    inner_sites_.emplace_back(site, std::move(inner));
  }

  void need_sources(std::size_t site) {
    needed_.emplace(name_in(program_->at(site).guard));
    for (const std::string& source : sources_of(program_->at(site))) needed_.emplace(name_in(source));
  }

  /// The sum of its inputs, through one instruction for each function, which leaves it between 0 and 1.
  [[nodiscard]] std::string stand_in(std::size_t site, const Inner& inner) const {
    std::string code = "{ .reg .b32 %wm_sum, %wm_a, %wm_low; mov.b32 %wm_sum, 0;\n";
    for (const std::string& input : inner.inputs) {
      code += program_->bits_of(site, input) == 64 ? fmt::format("mov.b64 {{%wm_low, %wm_a}}, {};", input)
                                                   : fmt::format("mov.b32 %wm_a, {};", input);
      code += " add.f32 %wm_sum, %wm_sum, %wm_a;\n";
    }
    for (std::size_t i = 0; i < inner.functions.size(); ++i)
      code += "abs.f32 %wm_sum, %wm_sum; neg.f32 %wm_sum, %wm_sum; ex2.approx.ftz.f32 %wm_sum, %wm_sum;\n";
    const std::string& result = program_->at(site).operands.front();
    return code + (program_->bits_of(site, result) == 64 ? fmt::format("mov.b64 {}, {{0, %wm_sum}}; }}", result)
                                                         : fmt::format("mov.b32 {}, %wm_sum; }}", result));
  }

  const Program* program_;
  std::span<const Executions> counts_;
  std::size_t function_;
  SourceLine line_;
  std::map<std::string, Inner> values_;  ///< By register.
  std::vector<std::pair<std::size_t, Inner>> inner_sites_;
  std::set<std::string> needed_;  ///< By an instruction that stays.
  std::set<std::string> read_early_;
  Inner call_;
  std::vector<Rewrite> fixed_;
};

}  // namespace

std::vector<Rewrite> without_math(const Program& program, std::span<const Executions> counts, std::size_t function,
                                  SourceLine line) {
  return MathCutter(program, counts, function, line).rewrites();
}

}  // namespace warpmeter::ptx
