#include "report/findings.hpp"

#include <fmt/core.h>

#include <cmath>

#include "report/table.hpp"
#include "sheets/waterfall.hpp"
#include "text/strings.hpp"

namespace warpmeter::report {
namespace {

using explain::Finding;

std::string wrapped(const std::string& text) {
  constexpr std::size_t width = 112;
  const std::string indent(5, ' ');
  const std::string safe = printable(text);
  std::string lines = indent;
  std::size_t used = 0;
  for (const std::string_view word : split(safe, ' ')) {
    const bool fits = used + word.size() < width;
    if (used > 0) lines += fits ? " " : "\n" + indent;
    used = (fits ? used : 0) + word.size() + 1;
    lines += word;
  }
  return lines + "\n";
}

std::string evidence_text(const Finding& finding) {
  std::vector<std::string> parts;
  parts.reserve(finding.evidence.size());
  for (const explain::Evidence& each : finding.evidence)
    parts.push_back(fmt::format("{}: {}{}.", each.label, each.own, each.rival.empty() ? "" : " against " + each.rival));
  return joined(parts, " ");
}

/// The bars are drawn in characters, in their own column.
Table waterfall_table(const sheets::WaterfallSheet& sheet) {
  constexpr double width = 40;
  Table table{{{sheet.title}, {"Time", true}, {""}}};
  for (const sheets::WaterfallBar& bar : sheet.bars) {
    const auto column = [&](double ns) { return static_cast<std::size_t>(std::lround(width * ns / sheet.longest_ns)); };
    constexpr std::array marks{"█", "▓", "▒", "░"};
    std::string drawn(column(bar.low_ns()), ' ');
    for (std::size_t i = column(bar.low_ns()); i < std::max(column(bar.high_ns()), column(bar.low_ns()) + 1); ++i)
      drawn += marks.at(static_cast<std::size_t>(bar.kind));
    table.rows.push_back({(bar.kind == sheets::WaterfallBar::Kind::variant ? "" : "  ") + bar.label, bar.value, drawn});
  }
  return table;
}

}  // namespace

std::string waterfall_text(const Result& result, const explain::Comparison& comparison) {
  const sheets::WaterfallSheet sheet = sheets::waterfall_sheet(explain::ladder_of(result, comparison));
  return sheet.bars.empty() ? "" : "\n" + as_text(waterfall_table(sheet));
}

std::string waterfall_markdown(const Result& result, const explain::Comparison& comparison) {
  Table table = waterfall_table(sheets::waterfall_sheet(explain::ladder_of(result, comparison)));
  for (std::vector<std::string>& row : table.rows) row = {std::string(trimmed(row[0])), row[1], ""};
  table.drop_empty_columns();
  return table.rows.empty() ? "" : "\n" + as_markdown(table);
}

std::string findings_text(const Result& result, const explain::Comparison& comparison,
                          const std::vector<Finding>& findings) {
  std::string text;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Finding& finding = findings[i];
    const std::string lead = finding.kind == explain::FindingKind::headroom
                                 ? fmt::format("Next for {}: ", in_quotes(finding.variants.front()))
                                 : "";
    text += fmt::format("\n  {}. {} [{}]\n{}", i + 1, printable(lead + finding.title), name_of(finding.id),
                        wrapped(full_text(finding)));
    if (!finding.evidence.empty()) text += wrapped(evidence_text(finding));
    std::vector<std::string> places;
    places.reserve(finding.places.size());
    for (const explain::Place& place : finding.places) places.push_back(explain::place_text(result, place));
    if (!places.empty())
      text += wrapped(fmt::format("At {}, as in: {}", joined(places, ", "),
                                  instructions_at(comparison, finding, finding.places.front()).front()));
    text += wrapped("Try: " + finding.advice);
    if (finding.trial) {
      text += wrapped(finding.trial->text);
    } else if (finding.remedy && result.device) {
      text += wrapped(
          fmt::format("run --verify tests this: {} {}.", in_quotes(finding.variants.front()), finding.remedy->label));
    }
  }
  return text;
}

std::string findings_markdown(const std::vector<Finding>& findings) {
  std::string text = findings.empty() ? "" : "\n";
  for (const Finding& finding : findings)
    text +=
        fmt::format("- **{}.** {}\n", markdown_text(finding.title),
                    markdown_text(full_text(finding) + " " + (finding.trial ? finding.trial->text : finding.advice)));
  return text;
}

}  // namespace warpmeter::report
