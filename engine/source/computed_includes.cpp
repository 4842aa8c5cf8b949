#include "source/computed_includes.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "source/lexer.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

using MacroBodies = std::multimap<std::string, std::string, std::less<>>;

/// Adds what each operand becomes when one macro after another is replaced by its body.
void add_expansions(std::vector<std::string>& operands, const MacroBodies& macros) {
  // A macro may name itself.
  constexpr std::size_t most = 256;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::string operand = operands[i];
    Lexer lexer(operand);
    while (const std::optional<Token> token = lexer.next()) {
      for (auto [macro, end] = macros.equal_range(token->text); macro != end; ++macro) {
        if (operands.size() >= most) return;
        std::string expanded = std::string(operand).replace(token->at, token->text.size(), macro->second);
        if (std::ranges::find(operands, expanded) == operands.end()) operands.push_back(std::move(expanded));
      }
    }
  }
}

void add_pieces(std::string_view text, std::string_view separators, std::set<std::string>& pieces) {
  while (!text.empty()) {
    const std::string_view piece = until(text, separators);
    if (!trimmed(piece).empty()) pieces.emplace(trimmed(piece));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
}

}  // namespace

std::set<std::string> computed_include_names(std::span<const std::string> texts) {
  MacroBodies macros;
  std::vector<std::string> operands;
  for (const std::string& text : texts) {
    const std::string unbroken = replaced(text, "\\\n", "");
    for (const std::string_view line : split(unbroken, '\n')) {
      const auto [word, rest] = directive_of(line).value_or(Directive{});
      const std::string_view name = until(rest, " \t(\"<");
      if (word == "define") macros.emplace(name, trimmed(rest.substr(name.size())));
      if (word == "include" && is_identifier(name)) operands.emplace_back(rest);
    }
  }
  add_expansions(operands, macros);
  std::set<std::string> names;
  for (const std::string& operand : operands) {
    add_pieces(operand, "\"<>", names);
    // The argument of a macro that puts it in quotes.
    add_pieces(operand, "\"<>(),", names);
  }
  return names;
}

}  // namespace warpmeter
