#include "lesson/formula.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "lesson/names.hpp"
#include "lesson/quantities.hpp"
#include "text/strings.hpp"

namespace warpmeter::lesson {
namespace {

constexpr auto none = std::string_view::npos;

/// "threads=256, group=fair".
void read_place(std::string_view text, Term& term) {
  for (const std::string_view setting : split(text, ',')) {
    const std::size_t equals = setting.find('=');
    if (equals == none) throw InputError("after @ comes NAME=VALUE, such as @ threads=256.");
    const std::string name(trimmed(setting.substr(0, equals)));
    (name == "group" ? term.group : term.at[name]) = trimmed(setting.substr(equals + 1));
  }
}

void read_subject(std::string_view text, const Scope& scope, Term& term) {
  const std::size_t at = text.rfind('@');
  term.variant = trimmed(text.substr(0, at));
  if (at != none) read_place(text.substr(at + 1), term);
  const Scope own{scope.experiment, term.group};
  check_group(own);
  check_variant(own, term.variant);
  check_point(*scope.experiment, term.at);
}

/// Takes one term from the front of `rest`.
Term take_term(std::string_view& rest, const Scope& scope) {
  const std::size_t end = std::min(rest.find_first_of("[/<>="), rest.size());
  const std::string name(trimmed(rest.substr(0, end)));
  Term term{.quantity = find_quantity(name), .group = scope.group};
  if (term.quantity == nullptr)
    throw InputError(fmt::format("there is no figure {}. {}", in_quotes(name), suggestion(name, quantity_names())));
  rest.remove_prefix(end);
  if (rest.starts_with('[') == term.quantity->of_gpu) {
    throw InputError(term.quantity->of_gpu ? fmt::format("{} belongs to the GPU. Leave out the brackets.", name)
                                           : fmt::format("{0} needs a variant. Write {0}[NAME].", name));
  }
  if (term.quantity->of_gpu) return term;
  // A name such as "a[i]" holds the marks that would otherwise end it.
  for (const std::string& variant : variants_in(scope)) {
    if (!rest.starts_with('[' + variant + ']')) continue;
    term.variant = variant;
    rest = trimmed(rest.substr(variant.size() + 2));
    return term;
  }
  const std::size_t close = rest.find(']');
  if (close == none) throw InputError("a [ is not closed. Add the ].");
  read_subject(rest.substr(1, close - 1), scope, term);
  rest = trimmed(rest.substr(close + 1));
  return term;
}

Formula take_formula(std::string_view& rest, const Scope& scope) {
  Formula formula{take_term(rest, scope)};
  if (rest.starts_with('/')) {
    rest.remove_prefix(1);
    formula.bottom = take_term(rest, scope);
  }
  return formula;
}

Piece placeholder(std::string_view text, const Scope& scope) try {
  std::string_view rest = text.substr(1, text.size() - 2);
  Formula formula = take_formula(rest, scope);
  if (!rest.empty())
    throw InputError(fmt::format("{} is too much. Write one figure, or one divided by another.", in_quotes(rest)));
  return {Style::figure, {}, std::move(formula)};
} catch (const InputError& error) {
  throw BadWords(fmt::format("in {}, {}", text, error.what()), text);
}

/// The text from an opening mark up to and with its closing one.
std::string_view enclosed(std::string_view text, char close, std::string_view remedy) {
  const std::size_t end = text.find(close, 1);
  if (end != none) return text.substr(0, end + 1);
  const std::string_view start = text.substr(0, text.find_first_of(" \n"));
  throw BadWords(fmt::format("the {} of {} is not closed. {}", text.front(), in_quotes(start), remedy), start);
}

}  // namespace

Claim parse_claim(std::string_view text, const Scope& scope) try {
  std::string_view rest = text;
  Claim claim{.formula = take_formula(rest, scope), .at_least = rest.starts_with(">="), .text = std::string(text)};
  if (claim.at_least || rest.starts_with("<=")) {
    const std::string_view bound = trimmed(rest.substr(2));
    const auto [end, error] = std::from_chars(bound.data(), bound.data() + bound.size(), claim.bound);
    if (error == std::errc() && end == bound.data() + bound.size() && std::isfinite(claim.bound)) return claim;
  }
  throw InputError("the bound is missing. End it with >= or <= and a number.");
} catch (const InputError& error) {
  throw BadWords(fmt::format("in the claim {}, {}", in_quotes(text), error.what()), text);
}

Template parse_template(std::string_view text, const Scope& scope) {
  Template pieces;
  while (!text.empty()) {
    std::string_view taken = text.substr(0, text.find_first_of("{}`", 1));
    if (text.starts_with("{{") || text.starts_with("}}") || text.starts_with("``")) {
      taken = text.substr(0, 2);
      pieces.push_back({Style::plain, std::string(1, text.front())});
    } else if (text.starts_with('`')) {
      taken = enclosed(text, '`', "End the code with another.");
      pieces.push_back({Style::code, std::string(taken.substr(1, taken.size() - 2))});
    } else if (text.starts_with('{')) {
      taken = enclosed(text, '}', "Add the }, or put code between backquotes.");
      pieces.push_back(placeholder(taken, scope));
    } else {
      pieces.push_back({Style::plain, std::string(taken)});
    }
    text.remove_prefix(taken.size());
  }
  return pieces;
}

std::string escaped(std::string text) {
  return replaced(replaced(replaced(std::move(text), "{", "{{"), "}", "}}"), "`", "``");
}

}  // namespace warpmeter::lesson
