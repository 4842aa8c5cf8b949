#include "lesson/step_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/experiment_file.hpp"
#include "formats/toml_patch.hpp"
#include "formats/toml_values.hpp"
#include "lesson/listing.hpp"
#include "lesson/quantities.hpp"
#include "text/strings.hpp"

namespace warpmeter::lesson {
namespace {

/// The lesson's reader finds the same mistakes, but places them by a line of a file that is not yet written.
void check_fields(const StepText& step, const Experiment& experiment) {
  for (const auto& [field, text] :
       {std::pair("a title", &step.title), {"a question", &step.question}, {"an explanation", &step.why}}) {
    if (trimmed(*text).empty()) throw InputError(fmt::format("The step needs {}.", field));
  }
  for (const auto& [field, text] :
       {std::pair("Set-up", &step.setup), {"Question", &step.question}, {"Explanation", &step.why}}) {
    try {
      parse_template(*text, {&experiment, step.group});
    } catch (const BadWords& error) {
      throw InputError(fmt::format("{}: {} For a brace or a backquote as text, type it twice.", field, error.what()));
    }
  }
  if ((step.choices.empty() ? step.variants : step.choices).size() > most_choices)
    throw InputError(fmt::format("The class can pick from {0} at most. Give up to {0} choices.", most_choices));
}

std::string point_value(const PointChoice& point) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : point) entries.push_back(toml_key(name) + " = " + toml_values::expression(value));
  return "{ " + joined(entries, ", ") + " }";
}

std::vector<std::pair<std::string, std::string>> picture_entries(const sheets::PictureChoice& picture) {
  std::vector<std::pair<std::string, std::string>> entries{{"picture", toml_string(name_of(picture.kind))}};
  if (picture.warp > 0) entries.emplace_back("warp", std::to_string(picture.warp + 1));
  if (picture.trip) entries.emplace_back("trip", std::to_string(*picture.trip + 1));
  std::vector<std::string> accesses;
  for (const std::optional<std::size_t>& access : picture.accesses) {
    if (access) accesses.push_back(std::to_string(*access + 1));
  }
  if (!accesses.empty()) entries.emplace_back("accesses", '[' + joined(accesses, ", ") + ']');
  return entries;
}

/// The line that says most, among those that lead to this paragraph and to no earlier one.
std::string words_for(const Paragraph& paragraph, const Bundle& experiment) {
  std::vector<std::string> lines = paragraph.lines;
  std::ranges::stable_sort(lines, {}, [](const std::string& line) {
    return std::pair(line.starts_with("//") || line.starts_with("template"), !contains(line, "__global__"));
  });
  const auto found = std::ranges::find_if(lines, [&](const std::string& line) {
    const ShownLine first = paragraph_with(experiment, line).front();
    return first.file == paragraph.file && first.number == paragraph.first;
  });
  return found == lines.end() ? "" : *found;
}

}  // namespace

TextFile with_step(const TextFile& lesson, const StepText& step, const Bundle& experiment) {
  check_fields(step, experiment.parsed);
  TomlPatch patch(lesson, "step");
  std::size_t index = 0;
  while (patch.has({"step", index})) ++index;
  patch.append_item();
  const auto put = [&](const char* key, const auto& value, const auto& spell) {
    if (!value.empty()) patch.set({"step", index, key}, spell(value));
  };
  put("title", step.title, toml_string);
  put("setup", step.setup, toml_string);
  put("group", step.group, toml_string);
  put("variants", step.variants, toml_values::texts);
  put("point", step.point, point_value);
  put("code", step.code, toml_values::texts);
  put("mark", step.mark, toml_values::texts);
  put("question", step.question, toml_string);
  put("choices", step.choices, toml_values::texts);
  put("answer", step.answer, toml_string);
  if (step.chart != ChartKind::all) put("chart", name_of(step.chart), toml_string);
  if (step.picture) {
    for (const auto& [key, value] : picture_entries(*step.picture)) patch.set({"step", index, key}, value);
  }
  put("why", trimmed(step.why), toml_values::prose);
  return {lesson.path, patch.text()};
}

std::string figure_text(const Quantity& quantity, const std::string& variant, const std::string& over) {
  if (quantity.of_gpu) return '{' + quantity.name + '}';
  const auto term = [&](const std::string& name) { return fmt::format("{}[{}]", quantity.name, name); };
  return '{' + term(variant) + (over.empty() ? "" : " / " + term(over)) + '}';
}

std::vector<Paragraph> paragraphs_of(const Bundle& experiment) {
  std::vector<Paragraph> all;
  for (const TextFile& source : experiment.sources) {
    std::uint32_t number = 0;
    bool within = false;
    for (const std::string_view line : split(source.text, '\n')) {
      ++number;
      const bool follows = std::exchange(within, !trimmed(line).empty());
      if (within && !follows) all.push_back({.file = source.path, .first = number});
      if (within) all.back().lines.emplace_back(trimmed(line));
    }
  }
  for (Paragraph& paragraph : all) paragraph.words = words_for(paragraph, experiment);
  std::erase_if(all, [](const Paragraph& paragraph) { return paragraph.words.empty(); });
  return all;
}

}  // namespace warpmeter::lesson
