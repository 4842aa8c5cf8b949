#include "plan/fitting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "plan/shape.hpp"
#include "source/declarations.hpp"
#include "text/strings.hpp"

namespace warpmeter::plan {
namespace {

/// "(n + 15) / 16" becomes "(n + (TILE - 1)) / TILE".
Expression with_variable(const Expression& stated, const std::string& variable, Number own) {
  Expression text = stated;
  const std::vector<Token> tokens = code_tokens(stated);
  for (const Token& token : std::views::reverse(tokens)) {
    if (token.text == literal(own)) text.replace(token.at, token.text.size(), variable);
    if (token.text == literal(own - 1)) text.replace(token.at, token.text.size(), fmt::format("({} - 1)", variable));
  }
  return text;
}

std::vector<Expression> candidates(const Expression& stated, const std::string& variable,
                                   std::span<const Observation> seen) {
  const Number own = seen.front().names.at(variable);
  const std::string term = stated.find_first_of("+-<>") == std::string::npos ? stated : "(" + stated + ")";
  std::vector<Expression> all{stated, with_variable(stated, variable, own)};
  for (const std::string& name : std::views::keys(seen.front().names)) {
    if (is_free_name(name) && name != variable) all.push_back(fmt::format("ceil({} / {})", name, variable));
  }
  for (const char* form : {"ceil({0} * {1} / {2})", "ceil({0} * {2} / {1})", "ceil({0} * {1} * {1} / {3})",
                           "ceil({0} * {3} / ({1} * {1}))"})
    all.push_back(fmt::format(fmt::runtime(form), term, variable, literal(own), literal(own * own)));
  // Two points are always on a line.
  if (seen.size() < 3) return all;
  const Number slope = (seen[1].value - seen[0].value) / (seen[1].names.at(variable) - own);
  all.push_back(fmt::format("{} + {} * ({} - {})", term, literal(slope), variable, literal(own)));
  return all;
}

Expression table_of(const Expression& stated, const std::string& variable, std::span<const Observation> seen) {
  std::vector<std::string> terms;
  terms.reserve(seen.size());
  for (const Observation& each : seen)
    terms.push_back(fmt::format("({} == {}) * {}", variable, literal(each.names.at(variable)), literal(each.value)));
  // As a factor, it leaves other macros their effect.
  const Number own = seen.front().value;
  return own == 0 || stated == literal(own)
             ? joined(terms, " + ")
             : fmt::format("ceil(({}) * ({}) / {})", stated, joined(terms, " + "), literal(own));
}

}  // namespace

std::optional<Expression> fit(const Expression& stated, const std::string& variable, std::span<const Observation> seen,
                              bool exhaustive) {
  const auto gives_all = [&](const Expression& candidate) {
    try {
      return std::ranges::all_of(
          seen, [&](const Observation& each) { return evaluate(candidate, each.names, variable) == each.value; });
    } catch (const InputError&) {
      return false;
    }
  };
  std::vector<Expression> all = candidates(stated, variable, seen);
  if (exhaustive) all.push_back(table_of(stated, variable, seen));
  const auto found = std::ranges::find_if(all, gives_all);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

}  // namespace warpmeter::plan
