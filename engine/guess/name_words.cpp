#include "guess/name_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "text/strings.hpp"

namespace warpmeter::guess {
namespace {

std::string lower_words(std::string_view name) {
  std::string words = "_";
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto c = static_cast<unsigned char>(name[i]);
    if (i > 0 && std::isupper(c) != 0 && std::islower(static_cast<unsigned char>(name[i - 1])) != 0) words += '_';
    words += std::isalpha(c) != 0 ? static_cast<char>(std::tolower(c)) : '_';
  }
  return words + "_";
}

}  // namespace

bool has_word(std::string_view name, std::string_view words) {
  const std::string own = lower_words(name);
  return std::ranges::any_of(split(words, ' '),
                             [&](std::string_view word) { return contains(own, fmt::format("_{}_", word)); });
}

bool is_set_up_name(std::string_view name) {
  return has_word(
      name, "init initialize setup set_up fill clear reset zero memset rand random distribution arange generate iota");
}

}  // namespace warpmeter::guess
