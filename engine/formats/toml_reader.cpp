#include "formats/toml_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/errors.hpp"
#include "os/files.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::toml_reader {
namespace {

std::string_view line_of(std::string_view text, std::size_t number) {
  const auto lines = split(text, '\n');
  return number >= 1 && number <= lines.size() ? trimmed(lines[number - 1]).substr(0, 160) : std::string_view{};
}

constexpr std::size_t largest = os::mebibyte;
constexpr int deepest_toml = 32;

/// The last byte of the string that opens at `start`.
std::size_t toml_string_end(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const std::size_t width = text.substr(start).starts_with(triple) ? 3 : 1;
  std::size_t at = start + width;
  while (at < text.size() && text.compare(at, width, triple, 0, width) != 0)
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  // Quotes may stand just inside the closing three.
  return width == 1 ? std::min(at, text.size()) : std::min(text.find_first_not_of(quote, at), text.size()) - 1;
}

}  // namespace

toml::table parse(std::string_view text, const std::string& file) {
  check_toml_limits(text, file);
  try {
    return toml::parse(text, std::string_view(file));
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw InputError(fmt::format(
        "{}:{}: this is not valid TOML ({}): {}\nText and expressions go in straight quotes, and lists in brackets.",
        file, line, error.description(), line_of(text, line)));
  }
}

void fail(const toml::node& where, std::string_view message) {
  const toml::source_region& source = where.source();
  throw InputError(fmt::format("{}:{}: {}", source.path ? *source.path : "", std::max(source.begin.line, 1U), message));
}

std::vector<std::pair<std::string, const toml::node*>> entries(const toml::table& table) {
  std::vector<std::pair<std::string, const toml::node*>> all;
  for (const auto& [key, node] : table) all.emplace_back(key.str(), &node);
  std::ranges::sort(all,
                    [](const auto& a, const auto& b) { return a.second->source().begin < b.second->source().begin; });
  return all;
}

void allow_only(const toml::table& table, std::initializer_list<std::string_view> keys) {
  const std::vector<std::string> known(keys.begin(), keys.end());
  for (const auto& [key, node] : entries(table)) {
    if (std::ranges::find(known, key) == known.end()) {
      fail(*node, fmt::format("unknown key {}. {}", in_quotes(key), suggestion(key, known)));
    }
  }
}

const toml::table* table_at(const toml::table& parent, std::string_view key) {
  const toml::node* node = parent.get(key);
  if (node == nullptr) return nullptr;
  if (!node->is_table()) fail(*node, fmt::format("{0} must be a table. Write [{0}] or {0} = {{ ... }}.", key));
  return node->as_table();
}

std::string text_at(const toml::table& parent, std::string_view key) {
  const toml::node* node = parent.get(key);
  if (node == nullptr) return {};
  if (!node->is_string()) fail(*node, fmt::format("{} must be text. Put it in quotes.", key));
  return node->as_string()->get();
}

std::vector<std::string> texts_at(const toml::table& parent, std::string_view key) {
  const toml::node* node = parent.get(key);
  if (node == nullptr) return {};
  if (!node->is_string() && !(node->is_array() && node->is_homogeneous<std::string>()))
    fail(*node, fmt::format("{} must be a text or a list of texts. Put each in quotes.", key));
  return expressions(*node, key);
}

bool flag_at(const toml::table& parent, std::string_view key) {
  const toml::node* node = parent.get(key);
  if (node == nullptr) return false;
  if (!node->is_boolean()) fail(*node, fmt::format("{} must be true or false, without quotes.", key));
  return node->as_boolean()->get();
}

std::optional<Expression> expression_at(const toml::table& parent, std::string_view key) {
  const toml::node* node = parent.get(key);
  if (node == nullptr) return std::nullopt;
  return expression(*node, key);
}

Expression expression(const toml::node& node, std::string_view key) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return number_text(real->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  fail(node, fmt::format("{} must be a number, or an expression in quotes such as \"n / 2\".", key));
}

std::vector<Expression> expressions(const toml::node& node, std::string_view key) {
  const toml::array* list = node.as_array();
  if (list == nullptr) return {expression(node, key)};
  if (list->empty()) fail(node, fmt::format("{} is an empty list. Give it at least one value.", key));
  std::vector<Expression> all;
  for (const toml::node& item : *list) all.push_back(expression(item, key));
  return all;
}

void check_toml_limits(std::string_view text, const std::string& file) {
  if (text.size() > largest) {
    throw InputError(fmt::format(
        R"({} is larger than 1 MiB, the limit for a .toml. Keep data in a file of its own, with fill = "file".)",
        file));
  }
  int brackets = 0;
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
      case '"':
      case '\'': at = toml_string_end(text, at); break;
      case '#': at = std::min(text.find('\n', at), text.size()) - 1; break;
      case '[':
      case '{': ++brackets; break;
      case ']':
      case '}': --brackets; break;
      case '.': ++dots; break;
      case '=':
      case ',':
      case '\n': dots = 0; break;
      default: break;
    }
    if (brackets > deepest_toml || dots >= deepest_toml) {
      throw InputError(
          fmt::format("{}:{}: this nests more than {} deep, the limit. Use fewer brackets, or a shorter key.", file,
                      1 + std::ranges::count(text.substr(0, at), '\n'), deepest_toml));
    }
  }
}

}  // namespace warpmeter::toml_reader
