#include "compile/sass.hpp"

#include <algorithm>
#include <utility>

#include "compile/names.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

std::string label_in(const Instruction& instruction) {
  return std::string(until(after(instruction.operands, "`("), ")"));
}

/// A routine inside a kernel's section is called $KERNEL$ROUTINE.
std::string routine_name(std::string_view label) { return short_name(std::string(label.substr(label.rfind('$') + 1))); }

class SassReader {
 public:
  explicit SassReader(const SourceMap& sources) : sources_(&sources) {}

  Listing read(std::string_view text) {
    for (const std::string_view raw : split(text, '\n')) {
      const std::string_view line = trimmed(raw);
      if (until(line, " \t") == ".section") {
        start_section(std::string(until(after(line, ".text."), ",")));
      } else if (section_ == nullptr) {
        continue;
      } else if (line.starts_with("//## File")) {
        follow_location(line);
      } else if (line.starts_with("/*")) {
        add_instruction(line);
      } else if (line.ends_with(':')) {
        add_label(line.substr(0, line.size() - 1));
      }
    }
    for (auto& entry : listing_.sections) drop_padding(entry.second);
    return std::move(listing_);
  }

 private:
  void start_section(const std::string& symbol) {
    section_ = symbol.empty() ? nullptr : &listing_.sections[symbol];
    routine_.clear();
    // nvdisasm does not repeat a line, even for the next instance of a template. The toolkit's own functions have none.
    if (symbol.starts_with("__") || symbol.starts_with('$')) source_ = {};
  }

  void add_label(std::string_view label) {
    section_->labels[std::string(label)] = static_cast<std::uint32_t>(section_->instructions.size());
    if (!label.starts_with('$')) return;
    routine_ = routine_name(label);
    source_ = {};
  }

  /// A run of these lines goes from the innermost inlined function outward. The first in the user's files counts.
  void follow_location(std::string_view line) {
    if (!std::exchange(in_locations_, true)) source_ = {};
    if (source_.line != 0) return;
    source_ = sources_->locate(until(after(line, "\""), "\""), leading_number(after(line, "\", line")))
                  .value_or(SourceLine{});
  }

  void add_instruction(std::string_view line) {
    in_locations_ = false;
    std::string_view rest = trimmed(until(after(line, "*/"), ";"));
    // Before Volta, braces mark two instructions that issue together.
    if (rest.starts_with('{')) rest = trimmed(rest.substr(1));
    if (rest.ends_with('}')) rest = trimmed(rest.substr(0, rest.size() - 1));
    if (rest.empty()) return;
    Instruction instruction{.routine = routine_, .offset = leading_number(line.substr(2), 16), .source = source_};
    if (rest.starts_with('@')) {
      instruction.guard = until(rest, " ");
      rest = trimmed(after(rest, " "));
    }
    const std::string_view mnemonic = until(rest, " ");
    instruction.opcode = until(mnemonic, ".");
    instruction.modifiers = mnemonic.substr(instruction.opcode.size());
    instruction.operands = trimmed(rest.substr(mnemonic.size()));
    section_->instructions.push_back(std::move(instruction));
  }

  /// Each section ends in a branch to itself and NOPs up to its alignment. None of them ever runs.
  static void drop_padding(Listing::Section& section) {
    auto& all = section.instructions;
    while (!all.empty() && all.back().opcode == "NOP") all.pop_back();
    if (all.size() < 2 || all.back().opcode != "BRA") return;
    const auto label = section.labels.find(label_in(all.back()));
    const Instruction& before = all[all.size() - 2];
    const bool unreachable =
        before.guard.empty() && (before.opcode == "EXIT" || before.opcode == "RET" || before.opcode == "BRA");
    if (unreachable && label != section.labels.end() && label->second + 1 == all.size()) all.pop_back();
  }

  const SourceMap* sources_;
  Listing listing_;
  Listing::Section* section_ = nullptr;
  std::string routine_;
  SourceLine source_;
  bool in_locations_ = false;
};

/// Shows a branch's target as an offset, or a routine's name, in place of a label that the listing no longer has.
void resolve_target(Instruction& instruction, const std::map<std::string, std::uint32_t>& labels,
                    const std::vector<Instruction>& all) {
  const std::string label = label_in(instruction);
  if (label.empty()) return;
  std::string shown = routine_name(label);
  if (const auto found = labels.find(label); found != labels.end() && found->second < all.size()) {
    if (instruction.opcode != "RET" && instruction.opcode != "LEPC") instruction.target = found->second;
    if (label.starts_with(".L")) shown = offset_text(all[found->second].offset);
  }
  instruction.operands = replaced(instruction.operands, "`(" + label + ")", shown);
}

}  // namespace

Listing parse_sass(std::string_view text, const SourceMap& sources) { return SassReader(sources).read(text); }

std::vector<Instruction> instructions_of(const Listing& listing, const std::string& kernel) {
  std::vector<Instruction> all;
  std::map<std::string, std::uint32_t> labels;
  std::vector<std::string> reached;
  const auto reach = [&](const std::string& symbol) {
    if (listing.sections.contains(symbol) && std::ranges::find(reached, symbol) == reached.end())
      reached.push_back(symbol);
  };
  reach(kernel);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const auto& [symbol, section] = *listing.sections.find(reached[i]);
    for (const auto& [label, index] : section.labels) labels[label] = static_cast<std::uint32_t>(all.size()) + index;
    for (Instruction instruction : section.instructions) {
      if (i > 0) instruction.section = symbol;
      if (i > 0 && instruction.routine.empty()) instruction.routine = short_name(symbol);
      reach(label_in(instruction));
      all.push_back(std::move(instruction));
    }
  }
  for (Instruction& instruction : all) resolve_target(instruction, labels, all);
  return all;
}

}  // namespace warpmeter::compile
