#include "formats/toml_values.hpp"

#include <fmt/core.h>

#include "formats/experiment_file.hpp"
#include "formats/toml_reader.hpp"
#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::toml_values {
namespace {

bool is_bare_value(std::string_view text) {
  if (text == "true" || text == "false") return true;
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) return false;
  try {
    return toml_reader::parse(fmt::format("x = {}\n", text), "")["x"].is_number();
  } catch (const InputError&) {
    return false;
  }
}

std::string list_of(std::span<const std::string> values, std::string (*spell)(std::string_view)) {
  std::vector<std::string> items;
  for (const std::string& value : values) items.push_back(spell(value));
  return '[' + joined(items, ", ") + ']';
}

std::string fill(const BufferSpec& buffer) {
  if (buffer.fill != Fill::constant) return toml_string(name_of(buffer.fill));
  if (!is_bare_value(trimmed(buffer.value))) {
    throw InputError(fmt::format("A constant fill is a plain number, and {} is not one. Write 1 or 0.5, say.",
                                 in_quotes(buffer.value)));
  }
  return expression(buffer.value);
}

}  // namespace

std::string expression(std::string_view text) {
  text = trimmed(text);
  return is_bare_value(text) ? std::string(text) : toml_string(text);
}

std::string expressions(std::span<const Expression> values) {
  return values.size() == 1 ? expression(values.front()) : list_of(values, expression);
}

std::string texts(std::span<const std::string> values) { return list_of(values, toml_string); }

std::string prose(std::string_view text) {
  if (!contains(text, "\n")) return toml_string(text);
  std::string block = "\"\"\"\n";
  for (const std::string_view line : split(text, '\n')) {
    const std::string quoted = toml_string(line);
    block += quoted.substr(1, quoted.size() - 2) + '\n';
  }
  return block + R"(""")";
}

std::vector<std::pair<std::string, std::string>> buffer_members(const BufferSpec& buffer) {
  const auto spelled_or_empty = [](const std::optional<Expression>& value) { return value ? expression(*value) : ""; };
  const auto text_or_empty = [](const std::string& text) { return text.empty() ? "" : toml_string(text); };
  const bool only_names_a_buffer = !buffer.buffer.empty() && !buffer.count && buffer.fill == Fill::zero;
  return {{"buffer", text_or_empty(buffer.buffer)},
          {"count", spelled_or_empty(buffer.count)},
          {"fill", only_names_a_buffer ? "" : fill(buffer)},
          {"from", text_or_empty(buffer.from)},
          {"mean", spelled_or_empty(buffer.mean)},
          {"stddev", spelled_or_empty(buffer.stddev)},
          {"below", spelled_or_empty(buffer.below)},
          {"min", spelled_or_empty(buffer.min)},
          {"max", spelled_or_empty(buffer.max)},
          {"seed", spelled_or_empty(buffer.seed)},
          {"offset_bytes", spelled_or_empty(buffer.offset_bytes)},
          {"left_over", buffer.left_over ? "true" : ""}};
}

std::string program(const ProgramSpec& spec) {
  std::string text;
  if (!spec.commands.empty()) text += "commands = " + texts(spec.commands) + "\n";
  if (!spec.folder.empty()) text += "folder = " + toml_string(spec.folder) + "\n";
  if (!spec.kernel.empty()) text += "kernel = " + toml_string(spec.kernel) + "\n";
  if (!spec.sources.empty()) text += "sources = " + texts(spec.sources) + "\n";
  if (!spec.flags.empty()) text += "flags = " + texts(spec.flags) + "\n";
  return text.empty() ? text : "\n[program]\n" + text;
}

std::string argument(const ArgSpec& arg) {
  if (const auto* values = std::get_if<ValueSpec>(&arg.content)) return expressions(*values);
  std::vector<std::string> members;
  for (const auto& [key, value] : buffer_members(std::get<BufferSpec>(arg.content))) {
    if (!value.empty()) members.push_back(fmt::format("{} = {}", key, value));
  }
  return "{ " + joined(members, ", ") + " }";
}

}  // namespace warpmeter::toml_values
