#include "source/declarations.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace warpmeter {
namespace {

std::string_view text_at(TokenSpan tokens, std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; }

bool opens_bracket(const Token& token) { return is_among(token.text, "( [ {"); }

/// Where the < at `open` is closed. It is `open` itself where that is a comparison or a shift.
std::size_t closing_angle(TokenSpan tokens, std::size_t open) {
  constexpr std::size_t longest = 512;
  if (open == 0 || tokens[open - 1].kind != Token::Kind::word || is_among(text_at(tokens, open + 1), "< ="))
    return open;
  int depth = 0;
  for (std::size_t i = open; i < std::min(tokens.size(), open + longest) && tokens[i].text != ";"; ++i) {
    if (opens_bracket(tokens[i])) i = closing_bracket(tokens, i);
    depth += static_cast<int>(text_at(tokens, i) == "<") - static_cast<int>(text_at(tokens, i) == ">");
    if (depth == 0) return i;
  }
  return open;
}

bool is_attribute(std::string_view word) {
  return (word.starts_with("__") && word.ends_with("__")) || is_among(word, "alignas decltype");
}

/// `BIND(add, float)`, with no semicolon after it.
bool is_bare_macro_call(TokenSpan tokens) {
  const auto is_small = [](unsigned char c) { return std::islower(c) != 0; };
  return text_at(tokens, 1) == "(" && std::ranges::none_of(tokens.front().text, is_small) &&
         !is_among(text_at(tokens, closing_bracket(tokens, 1) + 1), "{ ;");
}

Declaration first_declaration(TokenSpan tokens) {
  Declaration found;
  std::size_t start = 0;
  if (text_at(tokens, 0) == "template" && text_at(tokens, 1) == "<") {
    start = closing_angle(tokens, 1) + 1;
    if (start > 2) found.template_parameters = tokens.subspan(2, start - 3);
  }
  std::size_t end = is_bare_macro_call(tokens) ? closing_bracket(tokens, 1) : start;
  std::string_view name;
  for (bool assigned = false; end < tokens.size() && !is_among(tokens[end].text, "; ) }"); ++end) {
    const std::string_view before = end > start ? tokens[end - 1].text : "";
    if (tokens[end].text == "{" && !name.empty()) {
      const std::size_t size = std::min(closing_bracket(tokens, end) + 1, tokens.size());
      return {tokens.first(size), found.template_parameters, tokens.subspan(start, end - start),
              tokens.subspan(end, size - end), name};
    }
    if (name.empty() && !assigned && !is_attribute(before) && (tokens[end].text == "(" || before == "operator"))
      name = before;
    assigned = assigned || tokens[end].text == "=";
    if (opens_bracket(tokens[end])) end = closing_bracket(tokens, end);
  }
  found.tokens = tokens.first(std::min(end + 1, tokens.size()));
  found.head = found.tokens.subspan(std::min(start, found.tokens.size()));
  return found;
}

/// How many tokens open a namespace or an extern "C" block; 0 for anything else.
std::size_t scope_opening(TokenSpan tokens) {
  if (text_at(tokens, 0) == "extern" && text_at(tokens, 2) == "{") return 3;
  if (text_at(tokens, text_at(tokens, 0) == "inline" ? 1 : 0) != "namespace") return 0;
  const auto end = std::ranges::find_if(tokens, [](const Token& token) { return is_among(token.text, "{ ;"); });
  return end != tokens.end() && end->text == "{" ? static_cast<std::size_t>(end - tokens.begin()) + 1 : 0;
}

}  // namespace

std::vector<Token> code_tokens(std::string_view source) {
  std::vector<Token> tokens;
  for (Lexer lexer(source); const auto token = lexer.next();) {
    if (!token->in_directive && token->kind != Token::Kind::comment) tokens.push_back(*token);
  }
  return tokens;
}

std::size_t closing_bracket(TokenSpan tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    if (tokens[i].kind != Token::Kind::punctuation) continue;
    depth += static_cast<int>(opens_bracket(tokens[i])) - static_cast<int>(is_among(tokens[i].text, ") ] }"));
    if (depth == 0) return i;
  }
  return tokens.size();
}

std::vector<TokenSpan> comma_separated(TokenSpan tokens) {
  std::vector<TokenSpan> parts;
  std::size_t start = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (opens_bracket(tokens[i])) {
      i = closing_bracket(tokens, i);
    } else if (tokens[i].text == "<") {
      i = closing_angle(tokens, i);
    } else if (tokens[i].text == ",") {
      parts.push_back(tokens.subspan(start, i - start));
      start = i + 1;
    }
  }
  if (!tokens.empty()) parts.push_back(tokens.subspan(start));
  return parts;
}

std::string spelled_out(TokenSpan tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (!text.empty() && is_word_character(text.back()) && is_word_character(token.text.front())) text += ' ';
    text += token.text;
  }
  return text;
}

std::vector<std::string> spelled_list(TokenSpan tokens) {
  std::vector<std::string> parts;
  for (const TokenSpan part : comma_separated(tokens)) parts.push_back(spelled_out(part));
  return parts;
}

bool has_token(TokenSpan tokens, std::string_view words) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return is_among(token.text, words); });
}

std::vector<Declaration> declarations_in(TokenSpan tokens) {
  constexpr std::size_t deepest = 64;
  std::vector<Declaration> declarations;
  std::vector<std::string> scopes(1);
  while (!tokens.empty() && scopes.size() < deepest) {
    std::size_t size = scope_opening(tokens);
    if (size > 0) {
      std::string name;
      for (const Token& token : tokens.first(size - 1)) {
        if (token.kind != Token::Kind::literal && !is_among(token.text, "inline namespace extern")) name += token.text;
      }
      scopes.push_back(scopes.back() + name + (name.empty() ? "" : "::"));
    } else if (is_among(tokens.front().text, "} ;")) {
      if (tokens.front().text == "}" && scopes.size() > 1) scopes.pop_back();
      size = 1;
    } else {
      declarations.push_back(first_declaration(tokens));
      declarations.back().scope = scopes.back();
      size = declarations.back().tokens.size();
    }
    tokens = tokens.subspan(size);
  }
  return declarations;
}

}  // namespace warpmeter
