#include "lesson/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "ptx/syntax.hpp"
#include "text/strings.hpp"

namespace warpmeter::lesson {
namespace {

struct Entry {
  std::string opcode;
  std::string text;
};

using Marks = std::vector<SourceLine>;

std::vector<Entry> ptx_entries(const Code& code, const Marks& marks) {
  std::vector<Entry> entries;
  for (const ptx::Statement& statement : ptx::parse(code.ptx)) {
    if (statement.is_instruction() && std::ranges::count(marks, code.ptx[statement.line].source) > 0)
      entries.push_back({statement.opcode, replaced(replaced(statement.text, "\n  ", " "), "\n", " ")});
  }
  return entries;
}

std::vector<Entry> sass_entries(const Code& code, const Point& point, const Marks& marks) {
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < code.instructions.size(); ++i) {
    const Instruction& instruction = code.instructions[i];
    const bool idle =
        point.executed && i < point.executed->instructions.size() && point.executed->instructions[i].warps == 0;
    if (std::ranges::count(marks, instruction.source) > 0 && !idle)
      entries.push_back({instruction.opcode, instruction.text()});
  }
  return entries;
}

std::vector<std::string> folded(const std::vector<Entry>& entries) {
  constexpr std::ptrdiff_t longest_run = 5;
  constexpr std::size_t most_lines = 8;
  std::vector<std::string> lines;
  for (auto next = entries.begin(); next != entries.end();) {
    const auto run =
        std::find_if(next, entries.end(), [&](const Entry& each) { return each.opcode != next->opcode; }) - next;
    const bool folds = run > longest_run;
    const std::ptrdiff_t left = entries.end() - next;
    const std::size_t needed = (folds ? 2 : 1) + (left > (folds ? run : 1) ? 1 : 0);
    if (lines.size() + needed > most_lines) {
      lines.push_back(fmt::format("// and {} more", left));
      break;
    }
    lines.push_back(next->text);
    if (folds) lines.push_back(fmt::format("// and {} more {}", run - 1, next->opcode));
    next += folds ? run : 1;
  }
  return lines;
}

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

ListingSpec parse_listing(std::string_view text) {
  const std::size_t open = text.find('[');
  const std::size_t close = text.rfind(']');
  if ((!text.starts_with("ptx[") && !text.starts_with("sass[")) || close == std::string_view::npos)
    throw InputError(fmt::format("{} is no listing. Write sass[VARIANT] or ptx[VARIANT].", in_quotes(text)));
  ListingSpec spec{text.starts_with("ptx"), std::string(trimmed(text.substr(open + 1, close - open - 1)))};
  for (const std::string_view opcode : split(text.substr(close + 1), ' ')) {
    if (!opcode.empty()) spec.opcodes.emplace_back(opcode);
  }
  return spec;
}

Listing listing_of(const ListingSpec& spec, const Step& step, const Result* result, std::size_t point) {
  Listing listing{fmt::format("{} of {}", spec.ptx ? "PTX" : "SASS", in_quotes(spec.variant)),
                  {"// unavailable: not compiled"}};
  if (result == nullptr) return listing;
  const Marks marks = marked_lines(step, result->experiment);
  for (const explain::Row& row : explain::compare(*result, step.group, point).rows) {
    const CodePtr& code = row.code();
    if (row.variant->name != spec.variant || !code) continue;
    std::vector<Entry> entries = spec.ptx ? ptx_entries(*code, marks) : sass_entries(*code, *row.point, marks);
    const auto unwanted = [&](const Entry& entry) { return std::ranges::count(spec.opcodes, entry.opcode) == 0; };
    if (!spec.opcodes.empty() && std::erase_if(entries, unwanted) > 0) listing.title += ", in part";
    listing.lines = folded(entries);
    if (listing.lines.empty())
      listing.lines = {!spec.ptx && code->sass_missing ? "// unavailable: not disassembled" : "// no instructions"};
  }
  return listing;
}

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
