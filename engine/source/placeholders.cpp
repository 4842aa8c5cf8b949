#include "source/placeholders.hpp"

#include <algorithm>
#include <ranges>

#include "source/lexer.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

std::string braced(const std::string& name) { return "{" + name + "}"; }

/// "TILE" of "-DTILE={n}" and of "-DA=1,TILE={n}", for each placeholder that stands in a definition.
void add_macros_set_by(std::string_view flag, const std::string& placeholder, std::vector<std::string>& macros) {
  for (auto at = flag.find(placeholder); at != std::string_view::npos; at = flag.find(placeholder, at + 1)) {
    const auto equals = flag.rfind('=', at);
    if (equals == std::string_view::npos) continue;
    std::string_view name = flag.substr(0, equals);
    name.remove_prefix(name.find_last_of(" ,") + 1);
    if (name.starts_with("-D")) name.remove_prefix(2);
    if (is_identifier(name)) macros.emplace_back(name);
  }
}

/// Where the value of each definition starts, and its length with any continued lines.
std::vector<std::pair<std::size_t, std::size_t>> macro_values(std::string_view source, const std::string& macro) {
  std::vector<std::pair<std::size_t, std::size_t>> values;
  if (!contains(source, macro)) return values;
  const std::string code = code_only(source);
  for (const std::string_view line : split(code, '\n')) {
    const std::optional<Directive> directive = directive_of(line);
    if (!directive || directive->word != "define" || until(directive->rest, " \t\\") != macro) continue;
    const auto start = static_cast<std::size_t>(directive->rest.data() - code.data()) + macro.size();
    std::size_t end = std::min(code.find('\n', start), code.size());
    while (end < code.size() && code[end - 1] == '\\') end = std::min(code.find('\n', end + 1), code.size());
    // A comment after the value stays, since it may go on in the next line.
    values.emplace_back(start, code.find_last_not_of(" \t", end - 1) + 1 - start);
  }
  return values;
}

}  // namespace

std::set<std::string> placeholders_of(const Experiment& experiment, const VariantSpec& variant) {
  std::string text = variant.kernel + " " + joined(variant.flags, " ");
  for (const LaterLaunch& later : variant.then) text += " " + later.kernel;
  std::set<std::string> names;
  for (const Setup* setup : {&experiment.setup, &variant.overrides}) {
    for (const Param& param : setup->params) {
      if (contains(text, braced(param.name))) names.insert(param.name);
    }
  }
  return names;
}

VariantSpec with_placeholders_filled(const Experiment& experiment, VariantSpec variant,
                                     const std::function<std::string(const std::string& name)>& value_of) {
  for (const std::string& name : placeholders_of(experiment, variant)) {
    if (!variant.specialised) variant.specialised.emplace();
    const auto fill = [placeholder = braced(name), value = value_of(name)](std::string& text) {
      text = replaced(std::move(text), placeholder, value);
    };
    for (const std::string& flag : variant.flags) add_macros_set_by(flag, braced(name), *variant.specialised);
    fill(variant.kernel);
    std::ranges::for_each(variant.flags, fill);
    std::ranges::for_each(variant.then, fill, &LaterLaunch::kernel);
  }
  return variant;
}

bool defines_macro(std::string_view source, const std::string& macro) { return !macro_values(source, macro).empty(); }

std::string with_macro_value(std::string source, const std::string& macro, std::string_view value) {
  const auto values = macro_values(source, macro);
  for (const auto& [start, length] : std::views::reverse(values)) {
    const auto lines = std::ranges::count(std::string_view(source).substr(start, length), '\n');
    source.replace(start, length, " " + std::string(value) + std::string(static_cast<std::size_t>(lines), '\n'));
  }
  return source;
}

}  // namespace warpmeter
