#include "lesson/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "model/text.hpp"

namespace warpmeter::lesson {
namespace {

std::vector<std::size_t> lines_with(const std::vector<ShownLine>& lines, const Bundle& bundle, std::string_view words) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const TextFile& source = *std::ranges::find(bundle.sources, lines[i].file, &TextFile::path);
    if (contains(split(source.text, '\n').at(lines[i].number - 1), words)) found.push_back(i);
  }
  if (!found.empty()) return found;
  throw InputError(fmt::format("no line that this step shows holds {}. Copy a few words from one, or add to code.",
                               in_quotes(words)));
}

}  // namespace

std::vector<ShownLine> paragraph_with(const Bundle& bundle, std::string_view words) {
  const auto blank = [](std::string_view line) { return trimmed(line).empty(); };
  for (const TextFile& source : bundle.sources) {
    const std::vector<std::string_view> lines = split(source.text, '\n');
    auto line =
        std::ranges::find_if(lines, [&](std::string_view each) { return !blank(each) && contains(each, words); });
    if (line == lines.end()) continue;
    while (line != lines.begin() && !blank(line[-1])) --line;
    std::vector<ShownLine> shown;
    for (; line != lines.end() && !blank(*line); ++line)
      shown.push_back({source.path, static_cast<std::uint32_t>(line - lines.begin() + 1)});
    return shown;
  }
  throw InputError(
      fmt::format("no line of the source holds {}. Copy a few words from one line of the code.", in_quotes(words)));
}

void mark_lines(std::vector<ShownLine>& lines, const Bundle& bundle, std::string_view words) {
  for (const std::size_t index : lines_with(lines, bundle, words)) lines[index].marked = true;
}

void hide_lines(std::vector<ShownLine>& lines, const Bundle& bundle, std::string_view words) {
  const std::vector<std::size_t> hidden = lines_with(lines, bundle, words);
  for (const std::size_t index : hidden | std::views::reverse)
    lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(index));
}

}  // namespace warpmeter::lesson
