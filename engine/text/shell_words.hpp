#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpmeter {

using Words = std::vector<std::string>;

/// Splits at blanks, with a shell's quotes and backslashes and nothing else of a shell. Throws InputError.
Words split_words(std::string_view text);

/// The word as a shell must be given it, to read it as it is.
std::string shell_quoted(std::string_view word);

/// For showing: the line that split_words would turn into these.
std::string command_line(std::span<const std::string> words);

}  // namespace warpmeter
