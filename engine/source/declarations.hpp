#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/lexer.hpp"

/// The coarse structure of C++, read from its tokens without a compiler. Any text gives some answer.
namespace warpmeter {

using TokenSpan = std::span<const Token>;

/// Without comments and preprocessor lines.
std::vector<Token> code_tokens(std::string_view source);

/// Where the (, [ or { at `open` is closed; the size of `tokens` if it is not.
std::size_t closing_bracket(TokenSpan tokens, std::size_t open);

/// The parts between the commas that are in no bracket and no template's arguments.
std::vector<TokenSpan> comma_separated(TokenSpan tokens);

/// With a space only between two words, so that equal code is equal text.
std::string spelled_out(TokenSpan tokens);
/// The same of each of the parts between commas.
std::vector<std::string> spelled_list(TokenSpan tokens);

/// Whether one of the tokens is among the words, which have spaces between them.
bool has_token(TokenSpan tokens, std::string_view words);

/// Something declared at namespace scope, or a macro that is used there.
struct Declaration {
  TokenSpan tokens;
  TokenSpan template_parameters;
  TokenSpan head;             ///< What follows those, up to a function's body.
  TokenSpan body;             ///< With its braces. Empty unless it defines a function.
  std::string_view function;  ///< The name of that function.
  std::string scope;          ///< "ns::inner::"
};

std::vector<Declaration> declarations_in(TokenSpan tokens);

}  // namespace warpmeter
