#include "formats/toml_patch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "formats/experiment_file.hpp"
#include "text/printable.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

using Entry = TomlOutline::Entry;
using Form = TomlOutline::Form;
using Table = TomlOutline::Table;

/// Places in arrays are left out: a header means the array's latest table.
std::string dotted(std::span<const TomlStep> path) {
  std::vector<std::string> keys;
  for (const TomlStep& step : path) {
    if (const auto* key = std::get_if<std::string>(&step)) keys.push_back(toml_key(*key));
  }
  return joined(keys, ".");
}

}  // namespace

std::string toml_key(std::string_view key) {
  const auto is_bare = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) != 0 || c == '_' || c == '-'); };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? std::string(key) : toml_string(key);
}

TomlPatch::TomlPatch(TextFile file, std::string list) : file_(std::move(file)), list_(std::move(list)) {
  if (!file_.text.empty() && !file_.text.ends_with('\n')) file_.text += '\n';
  outline_ = outline_of(file_.text, file_.path);
}

bool TomlPatch::has(const TomlPath& path) const {
  const auto within = [&](const auto& part) { return is_within(part.path, path); };
  return std::ranges::any_of(outline_.entries, within) || std::ranges::any_of(outline_.tables, within);
}

bool TomlPatch::has_members(const TomlPath& path) const {
  const auto below = [&](const auto& part) { return part.path != path && is_within(part.path, path); };
  return std::ranges::any_of(outline_.entries, below) || std::ranges::any_of(outline_.tables, below);
}

void TomlPatch::set(const TomlPath& path, const std::string& value) {
  if (const Entry* entry = entry_at(path)) {
    apply({{entry->value, value}});
    return;
  }
  erase(path);
  apply({insertion(path, value)});
}

void TomlPatch::set_comment(const TomlPath& path, const std::string& comment) {
  const Entry* entry = entry_at(path);
  if (entry == nullptr || outline_.tables[entry->table].form == Form::braces) return;
  apply({{{entry->value.end, start_of_next_line(text(), entry->value.end) - 1}, "  # " + without_controls(comment)}});
}

void TomlPatch::comment_above(const TomlPath& path, const std::string& comment) {
  const Entry* entry = entry_at(path);
  if (entry == nullptr) return;
  std::string lines;
  for (const std::string_view line : split(comment, '\n')) lines += "# " + without_controls(std::string(line)) + "\n";
  const std::size_t at = start_of_line(text(), entry->begin);
  apply({{{at, at}, lines}});
}

std::string TomlPatch::value_text(const TomlPath& path) const {
  const Entry* entry = entry_at(path);
  return entry == nullptr ? "" : text_at(entry->value);
}

void TomlPatch::erase(const TomlPath& path) {
  while (true) {
    const auto section = std::ranges::find_if(
        outline_.tables, [&](const Table& table) { return table.form == Form::header && is_within(table.path, path); });
    const auto entry = std::ranges::find_if(outline_.entries, [&](const Entry& e) { return is_within(e.path, path); });
    if (section == outline_.tables.end() && entry == outline_.entries.end()) return;
    apply({section != outline_.tables.end() ? removal(section->span) : removal(*entry)});
  }
}

bool TomlPatch::rename(const TomlPath& path, const std::string& key) {
  const Entry* entry = entry_at(path);
  if (entry != nullptr) apply({{entry->last_key, toml_key(key)}});
  return entry != nullptr;
}

void TomlPatch::apply(std::vector<Splice> splices) {
  std::ranges::sort(splices, std::greater{}, [](const Splice& splice) { return splice.span.begin; });
  std::string text = file_.text;
  for (const auto& [span, replacement] : splices) text.replace(span.begin, span.end - span.begin, replacement);
  outline_ = outline_of(text, file_.path);
  file_.text = std::move(text);
}

std::string TomlPatch::text_at(TextSpan span) const { return file_.text.substr(span.begin, span.end - span.begin); }

const Entry* TomlPatch::entry_at(const TomlPath& path) const {
  const auto found = std::ranges::find(outline_.entries, path, &Entry::path);
  return found == outline_.entries.end() ? nullptr : &*found;
}

TomlPatch::Splice TomlPatch::insertion(const TomlPath& path, const std::string& value) const {
  std::size_t home = 0;
  for (std::size_t i = 0; i < outline_.tables.size(); ++i) {
    const TomlPath& candidate = outline_.tables[i].path;
    if (is_within(path, candidate) && candidate.size() > outline_.tables[home].path.size()) home = i;
  }
  const auto rest = std::span(path).subspan(outline_.tables[home].path.size());
  const TomlPath branch = outline_.tables[home].path / rest.front();
  const bool has_dotted_keys = std::ranges::any_of(
      outline_.entries, [&](const Entry& entry) { return entry.table == home && is_within(entry.path, branch); });
  // TOML forbids dotted keys into a table that a header has made.
  if (rest.size() > 1 && !has_dotted_keys && (home == 0 || has(branch))) {
    const auto parent = std::span(path).first(path.size() - 1);
    return new_section(has(branch) ? branch : TomlPath{list_},
                       fmt::format("[{}]\n{} = {}\n", dotted(parent), dotted(rest.last(1)), value));
  }
  return insertion_into(home, fmt::format("{} = {}", dotted(rest), value));
}

TomlPatch::Splice TomlPatch::insertion_into(std::size_t table, const std::string& line) const {
  const Table& home = outline_.tables[table];
  const auto backwards = std::views::reverse(outline_.entries);
  const auto last = std::ranges::find(backwards, table, &Entry::table);
  const bool braces = home.form == Form::braces;
  if (last == backwards.end()) {
    return braces ? Splice{home.span, "{ " + line + " }"} : Splice{{home.opening_end, home.opening_end}, line + '\n'};
  }
  if (braces) return {{last->value.end, last->value.end}, ", " + line};
  const std::size_t at = start_of_next_line(text(), last->value.end);
  const std::string indent = text_at({std::max(start_of_line(text(), last->begin), home.opening_end), last->begin});
  return {{at, at}, indent + line + '\n'};
}

TomlPatch::Splice TomlPatch::new_section(const TomlPath& above, const std::string& lines) const {
  for (const Table& table : outline_.tables) {
    if (table.form == Form::header && is_within(table.path, above)) {
      return {{table.span.begin, table.span.begin}, lines + '\n'};
    }
  }
  return {{text().size(), text().size()}, (text().empty() || text().ends_with("\n\n") ? "" : "\n") + lines};
}

TomlPatch::Splice TomlPatch::removal(const Entry& entry) const {
  if (outline_.tables[entry.table].form != Form::braces) {
    return {{start_of_line(text(), entry.begin), start_of_next_line(text(), entry.value.end)}, ""};
  }
  const std::size_t after = text().find_first_not_of(" \t", entry.value.end);
  if (text()[after] == ',') return {{entry.begin, text().find_first_not_of(" \t", after + 1)}, ""};
  return {{text().find_last_not_of(" \t,", entry.begin - 1) + 1, entry.value.end}, ""};
}

/// One of the blank lines around the section goes with it.
TomlPatch::Splice TomlPatch::removal(TextSpan section) const {
  const bool blank_above = std::string_view(text()).substr(0, section.begin).ends_with("\n\n");
  if (blank_above && (section.end == text().size() || text()[section.end] == '\n')) --section.begin;
  return {section, ""};
}

}  // namespace warpmeter
