#include "guess/host_arithmetic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "plan/expression.hpp"
#include "source/declarations.hpp"
#include "text/strings.hpp"

namespace warpmeter::guess {
namespace {

constexpr std::string_view integer_types =
    "int unsigned signed long short size_t uint int32_t uint32_t int64_t uint64_t std :: const";

const std::string* definition_of(std::string_view name, const LaunchSite& site) {
  for (const Definitions* known : {&site.template_parameters, &site.variables}) {
    if (const auto found = known->find(name); found != known->end()) return &found->second;
  }
  return nullptr;
}

/// Throws InputError, as plan::evaluate does, for whatever it cannot follow.
class TermReader {
 public:
  TermReader(const LaunchSite& site, const Definitions& bound) : site_(&site), bound_(&bound) {}

  Term read(const std::string& code) {
    const std::vector<Token> tokens = code_tokens(code);
    return whole(tokens);
  }

 private:
  static void insist(bool condition) {
    if (!condition) throw InputError("This is no arithmetic.");
  }

  static bool take(TokenSpan& tokens, std::string_view text) {
    if (tokens.empty() || tokens.front().text != text) return false;
    tokens = tokens.subspan(1);
    return true;
  }

  static TokenSpan take_bracketed(TokenSpan& tokens) {
    const std::size_t end = closing_bracket(tokens, 0);
    insist(end > 0 && end < tokens.size());
    return std::exchange(tokens, tokens.subspan(end + 1)).subspan(1, end - 1);
  }

  static Term folded(Term term) {
    if (contains(term.text, "{") || contains(term.text, "block_")) return term;
    const Number value = plan::evaluate(term.text, {}, "a constant");
    return {fmt::format("{}", static_cast<double>(value)), value, term.real, value < 0 ? 0 : 3};
  }

  static std::string operand(const Term& term, int binding) {
    return term.binding < binding ? "(" + term.text + ")" : term.text;
  }

  static Term combined(const Term& left, std::string_view operation, const Term& right, int binding) {
    const Term exact{fmt::format("{} {} {}", operand(left, binding), operation, operand(right, binding + 1)),
                     std::nullopt, left.real || right.real, binding};
    return folded(operation == "/" && !exact.real ? Term{"floor(" + exact.text + ")"} : exact);
  }

  static Term cast(Term term, TokenSpan type) {
    if (has_token(type, "float double")) {
      term.real = true;
      return term;
    }
    insist(!type.empty() && std::ranges::all_of(type, [](const Token& t) { return is_among(t.text, integer_types); }));
    return term.real ? folded({"floor(" + term.text + ")"}) : term;
  }

  Term whole(TokenSpan tokens) {
    const Term term = binary(tokens, 0);
    insist(tokens.empty());
    return term;
  }

  Term binary(TokenSpan& tokens, int binding) {
    constexpr std::array<std::string_view, 3> operators{"< >", "+ -", "* / %"};
    if (binding == std::ssize(operators)) return unary(tokens);
    Term term = binary(tokens, binding + 1);
    while (!tokens.empty() && is_among(tokens.front().text, operators.at(static_cast<std::size_t>(binding)))) {
      std::string operation(tokens.front().text);
      tokens = tokens.subspan(1);
      if (binding == 0) insist(take(tokens, std::exchange(operation, operation + operation)));
      term = combined(term, operation, binary(tokens, binding + 1), binding);
    }
    return term;
  }

  Term unary(TokenSpan& tokens) {
    // A variable may be defined by itself.
    constexpr int most_steps = 400;
    insist(!tokens.empty() && ++steps_ < most_steps);
    if (take(tokens, "-")) return combined({"0"}, "-", unary(tokens), 1);
    if (tokens.front().kind == Token::Kind::number) return literal(std::exchange(tokens, tokens.subspan(1)).front());
    if (take(tokens, "static_cast") && take(tokens, "<")) {
      const TokenSpan type(tokens.begin(), std::ranges::find(tokens, ">", &Token::text));
      tokens = tokens.subspan(type.size());
      insist(take(tokens, ">"));
      return cast(whole(take_bracketed(tokens)), type);
    }
    if (tokens.empty() || tokens.front().text != "(") return named(tokens);
    const TokenSpan inner = take_bracketed(tokens);
    const auto is_type = [](const Token& t) {
      return is_among(t.text, integer_types) || is_among(t.text, "float double");
    };
    return std::ranges::all_of(inner, is_type) ? cast(unary(tokens), inner) : whole(inner);
  }

  static Term literal(const Token& token) {
    const std::string digits = replaced(std::string(token.text), "'", "");
    const bool real = !digits.starts_with("0x") && digits.find_first_of(".eE") != std::string::npos;
    return folded({digits, std::nullopt, real});
  }

  /// A name, with its members and calls.
  Term named(TokenSpan& tokens) {
    const TokenSpan start = tokens;
    if (take(tokens, "std")) insist(take(tokens, "::"));
    insist(!tokens.empty() && tokens.front().kind == Token::Kind::word);
    const std::string_view name = tokens.front().text;
    tokens = tokens.subspan(1);
    std::optional<TokenSpan> arguments;
    std::string_view member;
    while (tokens.size() > 1 && is_among(tokens.front().text, "( . ->")) {
      if (tokens.front().text == "(") {
        arguments = take_bracketed(tokens);
      } else {
        member = std::exchange(tokens, tokens.subspan(2))[1].text;
      }
    }
    const std::string spelled = spelled_out(start.first(start.size() - tokens.size()));
    if (const auto found = bound_->find(spelled); found != bound_->end()) return folded({found->second});
    if (is_among(spelled, "true false")) return folded({spelled});
    if (arguments && member.empty()) return call(start.first(1), name, *arguments);
    if (!arguments && is_among(member, "x y z")) {
      const std::vector<std::string> sides = host_sides(std::string(name), *site_);
      const auto axis = static_cast<std::size_t>(member.front() - 'x');
      return read(axis < sides.size() ? sides[axis] : "1");
    }
    const std::string* definition = definition_of(spelled, *site_);
    insist(definition != nullptr);
    return read(*definition);
  }

  Term call(TokenSpan first, std::string_view name, TokenSpan list) {
    if (name == "sizeof") return size_of_type(spelled_out(list));
    std::vector<Term> terms;
    for (const TokenSpan argument : comma_separated(list)) terms.push_back(whole(argument));
    std::string plain = replaced(std::string(name), "_", "");
    std::ranges::transform(plain, plain.begin(), [](unsigned char c) { return std::tolower(c); });
    if (terms.size() == 2 && is_among(plain, "cdiv ceildiv divceil divup idivup divroundup dividedup"))
      return folded({fmt::format("ceil({} / {})", operand(terms[0], 2), operand(terms[1], 3))});
    if (terms.size() == 2 && is_among(plain, "min max"))
      return folded({fmt::format("{}({}, {})", plain, terms[0].text, terms[1].text), std::nullopt, terms[0].real});
    insist(terms.size() == 1);
    if (!is_among(plain, "ceil ceilf floor floorf sqrt sqrtf")) return cast(terms[0], first);
    if (plain.ends_with('f')) plain.pop_back();
    return folded({fmt::format("{}({})", plain, terms[0].text), std::nullopt, plain == "sqrt"});
  }

  Term size_of_type(const std::string& type) {
    constexpr std::array<std::string_view, 5> by_size{"char bool int8_t uint8_t", "short half __half __nv_bfloat16",
                                                      "int float unsigned int32_t uint32_t half2",
                                                      "double long size_t int64_t uint64_t float2", "float4 int4"};
    const std::string* alias = definition_of(type, *site_);
    const std::string_view name = split(alias == nullptr ? type : *alias, ' ').back();
    const auto* found = std::ranges::find_if(by_size, [&](std::string_view names) { return is_among(name, names); });
    insist(found != by_size.end());
    return folded({std::to_string(1 << (found - by_size.begin()))});
  }

  const LaunchSite* site_;
  const Definitions* bound_;
  int steps_ = 0;
};

}  // namespace

std::optional<Term> host_term(const std::string& code, const LaunchSite& site, const Definitions& bound) try {
  return TermReader(site, bound).read(code);
} catch (const InputError&) {
  return std::nullopt;
}

std::vector<std::string> host_sides(const std::string& code, const LaunchSite& site) {
  const std::string* definition = definition_of(code, site);
  const std::vector<Token> tokens = code_tokens(definition == nullptr ? code : *definition);
  const std::size_t open = !tokens.empty() && tokens.front().text == "dim3" ? 1 : 0;
  const bool listed = tokens.size() > open && (open == 1 || tokens.front().text == "{");
  if (!listed || closing_bracket(tokens, open) != tokens.size() - 1 || tokens.size() < open + 2) return {code};
  std::vector<std::string> sides = spelled_list(TokenSpan(tokens).subspan(open + 1, tokens.size() - open - 2));
  sides.resize(3, "1");
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    if (const std::string* member = definition_of(fmt::format("{}.{}", code, "xyz"[axis]), site)) sides[axis] = *member;
  }
  while (sides.size() > 1 && is_among(sides.back(), "1 1u 1U")) sides.pop_back();
  return sides;
}

}  // namespace warpmeter::guess
