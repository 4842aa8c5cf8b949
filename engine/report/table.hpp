#pragma once

#include <string>
#include <vector>

#include "text/printable.hpp"

namespace warpmeter::report {

struct Column {
  std::string title;
  bool numeric = false;  ///< Aligned to the right.
};

/// Cells of plain text. Each format escapes them in its own way.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;

  /// Removes the columns in which every cell is empty.
  void drop_empty_columns();
};

/// Aligned for a terminal, indented by two.
std::string as_text(const Table& table);

/// RFC 4180, without control characters. A text cell that a spreadsheet would take for a formula gets a leading
/// apostrophe.
std::string as_csv(const Table& table);

std::string as_markdown(const Table& table);
std::string as_html(const Table& table);

using warpmeter::printable;

/// With every character that Markdown or HTML would interpret escaped.
std::string markdown_text(std::string_view text);
/// Safe between tags, and in an attribute in double quotes. Line ends stay.
std::string html_text(std::string_view text);

}  // namespace warpmeter::report
