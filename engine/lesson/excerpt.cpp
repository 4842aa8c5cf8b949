#include "lesson/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.hpp"

namespace warpmeter::lesson {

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
  bool found = false;
  for (const TextFile& source : bundle.sources) {
    const std::vector<std::string_view> texts = split(source.text, '\n');
    for (ShownLine& line : lines) {
      if (line.file == source.path && contains(texts.at(line.number - 1), words)) line.marked = found = true;
    }
  }
  if (!found) {
    throw InputError(fmt::format("no line that this step shows holds {}. Copy a few words from one, or add to code.",
                                 in_quotes(words)));
  }
}

}  // namespace warpmeter::lesson
