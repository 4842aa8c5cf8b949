#include "report/table_report.hpp"

#include <fmt/core.h>

#include "report/table_sheets.hpp"
#include "sheets/table_wording.hpp"

namespace warpmeter::report {
namespace {

using sheets::InstructionTable;

struct Format {
  std::string (*table)(const Table&);
  std::string (*line)(std::string_view);
};

constexpr Format terminal{as_text, [](std::string_view text) { return printable(text, true) + "\n"; }};
constexpr Format markdown{as_markdown, [](std::string_view text) { return "\n" + markdown_text(text) + "\n"; }};
constexpr Format web_page{as_html, [](std::string_view text) { return "<p>" + html_text(text) + "</p>\n"; }};

std::string part(const Format& format, const Table& table, std::string_view legend = {}) {
  if (table.rows.empty()) return {};
  return "\n" + format.table(table) + (legend.empty() ? "" : format.line(legend));
}

std::string caveats_text(const Format& format, const InstructionTable& table, const std::string& lead = {}) {
  std::string text;
  for (const std::string& caveat : table_caveats(table)) text += format.line(lead + caveat);
  return text.empty() ? text : "\n" + text;
}

std::string whole(const Format& format, const InstructionTable& table) {
  return format.line(table_headline(table)) + format.line(table_conditions(table)) +
         part(format, operations_sheet(table, nullptr, true).table) + part(format, matrix_sheet(table), matrix_legend) +
         part(format, bandwidth_sheet(table, nullptr, true).table) + caveats_text(format, table);
}

}  // namespace

std::string table_text(const InstructionTable& table) { return whole(terminal, table); }

std::string table_markdown(const InstructionTable& table) { return whole(markdown, table); }

std::string table_html(const InstructionTable& table) { return whole(web_page, table); }

std::string side_by_side_text(const InstructionTable& a, const InstructionTable& b) {
  return terminal.line(fmt::format("A is {} · {}", table_headline(a), table_conditions(a))) +
         terminal.line(fmt::format("B is {} · {}", table_headline(b), table_conditions(b))) +
         part(terminal, operations_sheet(a, &b, false).table) + part(terminal, pairs_sheet(a, b).table, matrix_legend) +
         part(terminal, bandwidth_sheet(a, &b, false).table) + caveats_text(terminal, a, "A: ") +
         caveats_text(terminal, b, "B: ");
}

}  // namespace warpmeter::report
