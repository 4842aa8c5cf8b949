#include "formats/figure_style.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/experiment_file.hpp"
#include "formats/toml_patch.hpp"
#include "formats/toml_reader.hpp"
#include "formats/toml_values.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

int pixels_at(const toml::table& figure, std::string_view key, FigureStyle::Range range) {
  const toml::node* node = figure.get(key);
  if (node == nullptr) return 0;
  const std::int64_t pixels = node->value_exact<std::int64_t>().value_or(-1);
  if (pixels < range.least || pixels > range.most)
    toml_reader::fail(*node,
                      fmt::format("{} must be a whole number of pixels, from {} to {}.", key, range.least, range.most));
  return static_cast<int>(pixels);
}

std::vector<FigureStyle::Panel> panels_at(const toml::table& figure) {
  std::vector<FigureStyle::Panel> panels;
  for (const std::string& name : toml_reader::texts_at(figure, "panels")) {
    const auto panel = enum_named<FigureStyle::Panel>(name);
    if (!panel || std::ranges::count(panels, *panel) > 0)
      toml_reader::fail(*figure.get("panels"),
                        R"(panels may name each of "time", "instructions" and "throughput" once.)");
    panels.push_back(*panel);
  }
  return panels;
}

/// Each key with its value as TOML, which is empty for the usual.
std::vector<std::pair<std::string, std::string>> figure_entries(const FigureStyle& style) {
  const auto list = [](const std::vector<std::string>& names) {
    return names.empty() ? "" : toml_values::texts(names);
  };
  const auto number = [](int pixels) { return pixels == 0 ? "" : std::to_string(pixels); };
  std::vector<std::string> labels;
  labels.reserve(style.labels.size());
  for (const auto& [name, label] : style.labels) labels.push_back(toml_key(name) + " = " + toml_string(label));
  std::vector<std::string> panels;
  panels.reserve(style.panels.size());
  for (const FigureStyle::Panel panel : style.panels) panels.emplace_back(name_of(panel));
  return {{"title", style.title.empty() ? "" : toml_string(style.title)},
          {"labels", labels.empty() ? "" : "{ " + joined(labels, ", ") + " }"},
          {"order", list(style.order)},
          {"hidden", list(style.hidden)},
          {"panels", list(panels)},
          {"width", number(style.width)},
          {"height", number(style.height)},
          {"font_size", number(style.font_size)},
          {"grey", style.grey ? "true" : ""}};
}

}  // namespace

FigureStyle figure_style_of(const TextFile& toml) {
  const toml::table root = toml_reader::parse(toml.text, toml.path);
  const toml::table* figure = toml_reader::table_at(root, "figure");
  if (figure == nullptr) return {};
  toml_reader::allow_only(*figure,
                          {"title", "labels", "order", "hidden", "panels", "width", "height", "font_size", "grey"});
  FigureStyle style{.title = toml_reader::text_at(*figure, "title"),
                    .order = toml_reader::texts_at(*figure, "order"),
                    .hidden = toml_reader::texts_at(*figure, "hidden"),
                    .panels = panels_at(*figure),
                    .width = pixels_at(*figure, "width", FigureStyle::width_range),
                    .height = pixels_at(*figure, "height", FigureStyle::height_range),
                    .font_size = pixels_at(*figure, "font_size", FigureStyle::font_range),
                    .grey = toml_reader::flag_at(*figure, "grey")};
  if (const toml::table* labels = toml_reader::table_at(*figure, "labels")) {
    for (const auto& [name, node] : toml_reader::entries(*labels))
      style.labels[name] = toml_reader::text_at(*labels, name);
  }
  return style;
}

FigureStyle figure_style_of(const Bundle& bundle) {
  return bundle.problem ? FigureStyle{} : figure_style_of(bundle.toml);
}

TextFile with_figure_style(const TextFile& toml, const FigureStyle& style) {
  const auto before = figure_entries(figure_style_of(toml));
  const auto after = figure_entries(style);
  if (before == after) return toml;
  TomlPatch patch(toml, "variant");
  for (std::size_t i = 0; i < after.size(); ++i) {
    const auto& [key, value] = after[i];
    if (after[i] == before[i]) continue;
    if (value.empty()) {
      patch.erase({"figure", key});
    } else {
      patch.set({"figure", key}, value);
    }
  }
  if (!patch.has_members({"figure"})) patch.erase({"figure"});
  return {toml.path, patch.text()};
}

Bundle without_figure_style(Bundle bundle) {
  if (bundle.problem) return bundle;
  const std::string text = with_figure_style(bundle.toml, {}).text;
  // The table comes and goes with a blank line.
  bundle.toml.text.clear();
  std::ranges::unique_copy(text, std::back_inserter(bundle.toml.text),
                           [](char a, char b) { return a == '\n' && b == '\n'; });
  return bundle;
}

}  // namespace warpmeter
