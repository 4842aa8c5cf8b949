#include "plan/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <vector>

#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::plan {
namespace {

/// Decimal factors such as 0.1 * n miss a whole number by a rounding error, which ceil would make a whole step.
Number snapped(Number value) {
  const Number nearest = std::round(value);
  return std::abs(value - nearest) <= 4 * std::numeric_limits<Number>::epsilon() * std::abs(value) ? nearest : value;
}

struct Function {
  std::string_view name;
  std::size_t arity;
  Number (*apply)(Number, Number);
};

constexpr std::array functions{
    Function{"ceil", 1, [](Number a, Number) { return std::ceil(snapped(a)); }},
    Function{"floor", 1, [](Number a, Number) { return std::floor(snapped(a)); }},
    Function{"round", 1, [](Number a, Number) { return std::round(a); }},
    Function{"sqrt", 1, [](Number a, Number) { return std::sqrt(a); }},
    Function{"log2", 1, [](Number a, Number) { return std::log2(a); }},
    Function{"min", 2, [](Number a, Number b) { return std::min(a, b); }},
    Function{"max", 2, [](Number a, Number b) { return std::max(a, b); }},
    Function{"pow", 2, [](Number a, Number b) { return std::pow(a, b); }},
};

class Parser {
 public:
  Parser(std::string_view text, const Names& names, std::string_view what) : text_(text), names_(&names), what_(what) {}

  Number whole() {
    const Number value = either();
    if (peek() == '=') fail("= does not compare. Write ==");
    if (peek() == ',') fail("it has a comma. Write decimals with a point, and thousands with no separator");
    if (peek() == '^') fail("^ is not a power here. Write pow(2, 20) or 1 << 20");
    if (at_ < text_.size())
      fail(fmt::format("{} is not expected. Put an operator before it, or remove it", in_quotes(text_.substr(at_))));
    return value;
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(fmt::format("Cannot read {} = {}: {}{}", what_, in_quotes(text_.substr(0, 200)), problem,
                                 problem.ends_with('.') || problem.ends_with('?') ? "" : "."));
  }

  char peek() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool accept(std::string_view token) {
    peek();
    if (text_.compare(at_, token.size(), token) != 0) return false;
    at_ += token.size();
    return true;
  }

  void close_bracket() {
    if (!accept(")")) fail("a bracket is not closed. Add )");
  }

  static Number truth(bool holds) { return holds ? 1 : 0; }

  bool accept_word(std::string_view word) {
    peek();
    const bool ends = at_ + word.size() >= text_.size() || !is_word_character(text_[at_ + word.size()]);
    return ends && accept(word);
  }

  Number either() {
    Number value = both();
    while (accept("||") || accept_word("or")) value = truth(both() != 0 || value != 0);
    return value;
  }

  Number both() {
    Number value = relation();
    while (accept("&&") || accept_word("and")) value = truth(relation() != 0 && value != 0);
    return value;
  }

  /// As in mathematics and unlike in C, 32 <= n <= 1024 says that both hold.
  Number relation() {
    constexpr std::array<std::string_view, 6> signs{"==", "!=", "<=", ">=", "<", ">"};
    std::optional<bool> all;
    for (Number left = shift();;) {
      const auto* sign = std::ranges::find_if(signs, [this](std::string_view each) { return accept(each); });
      if (sign == signs.end()) return all ? truth(*all) : left;
      const Number right = shift();
      const std::array holds{left == right, left != right,  left <= right,
                             left >= right, (left < right), (left > right)};
      all = all.value_or(true) && holds.at(static_cast<std::size_t>(sign - signs.begin()));
      left = right;
    }
  }

  Number shift() {
    for (Number value = sum();;) {
      if (accept("<<")) {
        value *= std::exp2(sum());
      } else if (accept(">>")) {
        value = std::floor(value / std::exp2(sum()));
      } else {
        return value;
      }
    }
  }

  Number sum() {
    for (Number value = product();;) {
      if (accept("+")) {
        value += product();
      } else if (accept("-")) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  Number product() {
    for (Number value = factor();;) {
      if (accept("*")) {
        value *= factor();
      } else if (accept("/")) {
        value /= factor();
      } else if (accept("%")) {
        value = std::fmod(value, factor());
      } else {
        return value;
      }
    }
  }

  Number factor() {
    constexpr int deepest = 64;
    if (++depth_ > deepest) fail(fmt::format("it nests more than {} deep. Name its parts in [params]", deepest));
    const Number value = signed_atom();
    --depth_;
    return value;
  }

  Number signed_atom() {
    if (accept("-")) return -factor();
    if (accept("+")) return factor();
    if (accept("!")) return truth(factor() == 0);
    if (accept("(")) {
      const Number value = either();
      close_bracket();
      return value;
    }
    const char next = peek();
    if (std::isdigit(static_cast<unsigned char>(next)) != 0 || next == '.') return number();
    if (!is_word_character(next)) fail("a number or a name is missing. Write something like 256, 1e6 or n / 2");
    const std::size_t start = at_;
    while (at_ < text_.size() && is_word_character(text_[at_])) ++at_;
    const std::string_view word = std::string_view(text_).substr(start, at_ - start);
    return accept("(") ? call(word) : named(word);
  }

  Number number() {
    // Qt adopts the user's locale, in which the decimal mark may be a comma.
    static const locale_t plain = ::newlocale(LC_ALL_MASK, "C", nullptr);
    const char* start = text_.c_str() + at_;
    char* end = nullptr;
    const Number value = ::strtold_l(start, &end, plain);
    if (end == start) fail("a point stands alone. Write a number such as 0.5");
    at_ += static_cast<std::size_t>(end - start);
    while (at_ < text_.size() && contains("fFuUlL", text_.substr(at_, 1))) ++at_;  // C's suffixes, as in 2.0f
    return value;
  }

  [[nodiscard]] Number named(std::string_view name) const {
    if (const auto found = names_->find(name); found != names_->end()) return found->second;
    if (name == "true" || name == "false") return name == "true" ? 1 : 0;
    std::vector<std::string> known;
    known.reserve(names_->size());
    for (const auto& entry : *names_) known.push_back(entry.first);
    fail(fmt::format("{} is not a number or a known name. {}", in_quotes(name), suggestion(name, known)));
  }

  Number call(std::string_view name) {
    const auto* function = std::ranges::find(functions, name, &Function::name);
    if (function == functions.end()) {
      std::vector<std::string> known;
      known.reserve(functions.size());
      for (const Function& each : functions) known.emplace_back(each.name);
      fail(fmt::format("there is no function {}. {}", in_quotes(name), suggestion(name, known)));
    }
    std::vector<Number> arguments{either()};
    while (accept(",")) arguments.push_back(either());
    close_bracket();
    if (arguments.size() != function->arity)
      fail(fmt::format("{} takes {}", name, function->arity == 1 ? "one value" : "two values"));
    return function->apply(arguments.front(), arguments.back());
  }

  std::string text_;
  const Names* names_;
  std::string_view what_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

Number evaluate(std::string_view expression, const Names& names, std::string_view what) {
  const Number value = Parser(expression, names, what).whole();
  if (!std::isfinite(static_cast<double>(value))) {
    throw BadValue(
        fmt::format("{} = {} is not a finite number. Look for a division by zero.", what, in_quotes(expression)));
  }
  return value;
}

std::string literal(Number value) {
  const Number whole = snapped(value);
  return whole == std::round(whole) && std::abs(whole) < 0x1p64L ? fmt::format("{:.0f}", whole + 0)
                                                                 : fmt::format("{}", static_cast<double>(value));
}

std::uint64_t evaluate_count(std::string_view expression, const Names& names, std::string_view what,
                             std::uint64_t least) {
  const Number value = evaluate(expression, names, what);
  const auto refuse = [&](std::string_view remedy) {
    const std::string number = number_text(static_cast<double>(value));
    const std::string shown = trimmed(expression) == number ? number : in_quotes(expression) + " = " + number;
    return BadValue(fmt::format("{} is {}, {}", what, shown, remedy));
  };
  // Decimal factors such as 0.1 * n miss a whole number by a rounding error.
  const Number nearest = std::round(value);
  if (std::abs(value - nearest) > 1e-15L * std::abs(value))
    throw refuse("which is not a whole number. Round it up with ceil(...).");
  if (nearest < static_cast<Number>(least)) throw refuse(fmt::format("and must be at least {}.", least));
  if (nearest > 1e15L) throw refuse("which is beyond any GPU. Make it smaller.");
  return static_cast<std::uint64_t>(nearest);
}

}  // namespace warpmeter::plan
