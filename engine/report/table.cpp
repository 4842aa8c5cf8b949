#include "report/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/strings.hpp"

namespace warpmeter::report {
namespace {

std::vector<std::vector<std::string>> with_titles(const Table& table) {
  std::vector<std::vector<std::string>> rows(1);
  for (const Column& column : table.columns) rows.front().push_back(column.title);
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  return rows;
}

std::string csv_cell(std::string_view cell, bool numeric) {
  std::string text = without_controls(cell, true);
  if (!numeric && trimmed(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  return '"' + replaced(text, "\"", "\"\"") + '"';
}

}  // namespace

void Table::drop_empty_columns() {
  for (auto i = std::ssize(columns); i-- > 0;) {
    if (!std::ranges::all_of(rows, [&](const auto& row) { return row.begin()[i].empty(); })) continue;
    columns.erase(columns.begin() + i);
    for (auto& row : rows) row.erase(row.begin() + i);
  }
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (contains("\\`*_[]<>|~&$#", {&c, 1})) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string as_text(const Table& table) {
  auto rows = with_titles(table);
  std::vector<std::size_t> widths(table.columns.size());
  for (auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], terminal_width(row[i]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - terminal_width(row[i]), ' ');
      line += "  " + (table.columns[i].numeric ? padding + row[i] : row[i] + padding);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string as_csv(const Table& table) {
  std::string text;
  for (auto row : with_titles(table)) {
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = csv_cell(row[i], table.columns[i].numeric);
    text += joined(row, ",") + "\r\n";
  }
  return text;
}

std::string html_text(std::string_view text) {
  std::string safe;
  for (const char c : printable(text, true)) {
    if (contains("&<>\"'", {&c, 1})) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += c;
    }
  }
  return safe;
}

std::string as_html(const Table& table) {
  const auto cell = [&](const char* tag, std::size_t column, const std::string& text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, table.columns[column].numeric ? " class=\"number\"" : "",
                       html_text(text));
  };
  std::string html = "<div class=\"scroll\"><table>\n<tr>";
  for (std::size_t i = 0; i < table.columns.size(); ++i) html += cell("th", i, table.columns[i].title);
  for (const std::vector<std::string>& row : table.rows) {
    html += "</tr>\n<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) html += cell("td", i, row[i]);
  }
  return html + "</tr>\n</table></div>\n";
}

std::string as_markdown(const Table& table) {
  auto rows = with_titles(table);
  for (auto& row : rows) std::ranges::transform(row, row.begin(), markdown_text);
  auto& rule = *rows.emplace(rows.begin() + 1);
  for (const Column& column : table.columns) rule.emplace_back(column.numeric ? "--:" : ":--");
  std::string text;
  for (const auto& row : rows) text += "| " + joined(row, " | ") + " |\n";
  return text;
}

}  // namespace warpmeter::report
