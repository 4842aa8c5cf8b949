#include "text/shell_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

bool is_blank(char letter) { return std::isspace(static_cast<unsigned char>(letter)) != 0; }

/// Within double quotes, a backslash is special before these alone.
bool escapes(char quote, char next) { return quote == 0 || (quote == '"' && contains("\"\\$`", {&next, 1})); }

std::string take_word(std::string_view text, std::size_t& at) {
  std::string word;
  char quote = 0;
  for (; at < text.size() && (quote != 0 || !is_blank(text[at])); ++at) {
    const char letter = text[at];
    if (letter == '\\' && at + 1 < text.size() && escapes(quote, text[at + 1])) {
      word += text[++at];
    } else if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (letter == quote) {
      quote = 0;
    } else {
      word += letter;
    }
  }
  if (quote != 0)
    throw InputError(fmt::format("A {} is left open in {}. Close it, or write \\{}.", quote, in_quotes(text), quote));
  return word;
}

}  // namespace

Words split_words(std::string_view text) {
  Words words;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_blank(text[at])) words.push_back(take_word(text, at));
  }
  return words;
}

std::string shell_quoted(std::string_view word) {
  const bool plain = std::ranges::all_of(word, [](const char& letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || contains("%+,-./:=@_", {&letter, 1});
  });
  if (plain && !word.empty()) return std::string(word);
  return "'" + replaced(std::string(word), "'", R"('\'')") + "'";
}

std::string command_line(std::span<const std::string> words) {
  Words quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_quoted);
  return joined(quoted, " ");
}

}  // namespace warpmeter
