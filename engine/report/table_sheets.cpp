#include "report/table_sheets.hpp"

#include <algorithm>

#include "isa/peaks.hpp"
#include "sheets/table_wording.hpp"
#include "text/units.hpp"

namespace warpmeter::report {
namespace {

using sheets::InstructionTable;
using sheets::TableRow;
using Cells = std::vector<std::string>;
using Part = std::vector<TableRow> InstructionTable::*;

/// The first table's rows, then those that only the other has.
std::vector<VariantKey> keys_of(const InstructionTable& table, const InstructionTable* other, Part part) {
  std::vector<VariantKey> keys;
  for (const InstructionTable* side : {&table, other}) {
    if (side == nullptr) continue;
    for (const TableRow& row : side->*part) {
      if (std::ranges::count(keys, row.spec.variant) == 0) keys.push_back(row.spec.variant);
    }
  }
  return keys;
}

std::string ratio_text(std::optional<double> a, std::optional<double> b) {
  return a && b ? three_digits(*b / *a) + "×" : "–";
}

/// What a reader must know before trusting the ratio.
std::string doubts_text(const TableRow* a, const TableRow* b) {
  std::string text;
  for (const auto& [side, row] : {std::pair{"A", a}, std::pair{"B", b}}) {
    const std::string word = row == nullptr ? "absent" : check_word(*row);
    if (word == "confirmed" || word.starts_with("sequence")) continue;
    text += (text.empty() ? "" : ", ") + std::string(side) + " " + word;
  }
  return text;
}

std::vector<Column> side_by_side_columns(const std::string& amount) {
  return {{"A " + amount + "/clock/SM", true},
          {"B", true},
          {"A rate", true},
          {"B", true},
          {"B/A", true},
          {"A cycles", true},
          {"B", true},
          {"Check"}};
}

Cells side_by_side_cells(const TableRow* a, const TableRow* b) {
  return {sheets::a_clock_text(a),
          sheets::a_clock_text(b),
          sheets::a_second_text(a),
          sheets::a_second_text(b),
          a != nullptr && b != nullptr ? ratio_text(a->a_second(), b->a_second()) : "–",
          sheets::latency_text(a),
          sheets::latency_text(b),
          doubts_text(a, b)};
}

template <class T>
std::vector<T> operator+(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string row_yardstick_text(const InstructionTable& table, const TableRow& row) {
  if (const auto share = table.share_of_memcpy(row)) return percent_text(*share) + " of cudaMemcpy";
  const auto peak = table.result->device ? isa::peak_dram_bytes(*table.result->device) : std::nullopt;
  const bool global = std::ranges::any_of(row.check.mix, [](const sheets::MixEntry& each) {
    return each.mnemonic.starts_with("LDG") || each.mnemonic.starts_with("STG");
  });
  return global && peak && row.a_second() ? percent_text(*row.a_second() / *peak) + " of peak" : "";
}

std::string memcpy_text(const InstructionTable& table) {
  return table.memcpy_bytes_a_second ? with_prefix(*table.memcpy_bytes_a_second, "B/s") : "–";
}

RowSheet bandwidths_beside(const InstructionTable& a, const InstructionTable& b) {
  RowSheet sheet{{std::vector<Column>{{"Memory"}} + side_by_side_columns("bytes")},
                 keys_of(a, &b, &InstructionTable::bandwidths)};
  for (const VariantKey& key : sheet.keys)
    sheet.table.rows.push_back(Cells{key.name} + side_by_side_cells(a.find(key), b.find(key)));
  if (a.memcpy_bytes_a_second || b.memcpy_bytes_a_second) {
    sheet.table.rows.push_back({"cudaMemcpy", "", "", memcpy_text(a), memcpy_text(b),
                                ratio_text(a.memcpy_bytes_a_second, b.memcpy_bytes_a_second), "", "", ""});
    sheet.keys.emplace_back();
  }
  return sheet;
}

}  // namespace

RowSheet operations_sheet(const InstructionTable& table, const InstructionTable* other, bool with_sass) {
  const std::vector<Column> alone{{"Results/clock/SM", true}, {"Rate", true}, {"Of peak", true},
                                  {"Latency, cycles", true},  {"Check"},      {"SASS of a step"}};
  RowSheet sheet{
      {std::vector<Column>{{"Type"}, {"Operation"}} + (other != nullptr ? side_by_side_columns("results") : alone)},
      keys_of(table, other, &InstructionTable::operations)};
  const std::string* last_group = nullptr;
  for (const VariantKey& key : sheet.keys) {
    const TableRow* row = table.find(key);
    const Cells names{last_group != nullptr && *last_group == key.group ? "" : key.group, key.name};
    last_group = &key.group;
    sheet.table.rows.push_back(
        names + (other != nullptr ? side_by_side_cells(row, other->find(key))
                                  : Cells{a_clock_text(row), a_second_text(row), explain::share_text(row->against_peak),
                                          latency_text(row), check_word(*row), with_sass ? mix_text(row->check) : ""}));
  }
  sheet.table.drop_empty_columns();
  return sheet;
}

RowSheet bandwidth_sheet(const InstructionTable& table, const InstructionTable* other, bool with_sass) {
  RowSheet sheet{{{{"Memory"},
                   {"Bytes/clock/SM", true},
                   {"Rate", true},
                   {"Latency, cycles", true},
                   {"Share"},
                   {"Check"},
                   {"SASS of a step"}}}};
  for (const TableRow& row : table.bandwidths) {
    sheets::RowCheck accesses = row.check;
    std::erase_if(accesses.mix, [](const sheets::MixEntry& each) {
      return !each.mnemonic.starts_with("LDG") && !each.mnemonic.starts_with("LDS") && !each.mnemonic.starts_with("ST");
    });
    sheet.table.rows.push_back({row.spec.variant.name, a_clock_text(&row), a_second_text(&row), latency_text(&row),
                                row_yardstick_text(table, row), check_word(row), with_sass ? mix_text(accesses) : ""});
    sheet.keys.push_back(row.spec.variant);
  }
  if (table.memcpy_bytes_a_second) {
    sheet.table.rows.push_back({"cudaMemcpy", "", memcpy_text(table), "", "", "", ""});
    sheet.keys.emplace_back();
  }
  if (other != nullptr) sheet = bandwidths_beside(table, *other);
  sheet.table.drop_empty_columns();
  return sheet;
}

Table matrix_sheet(const InstructionTable& table) {
  Table matrix{{{"At once"}}};
  if (table.pairs.empty()) return matrix;
  for (const std::string& type : table.types) {
    matrix.columns.push_back({type});
    Cells& cells = matrix.rows.emplace_back(Cells{type});
    for (const std::string& second : table.types) {
      const sheets::TablePair* pair = table.pair_of(type, second);
      cells.push_back(pair != nullptr ? overlap_text(*pair) : "");
    }
  }
  return matrix;
}

RowSheet pairs_sheet(const InstructionTable& table, const InstructionTable& other) {
  RowSheet sheet{{{{"At once"}, {"A"}, {"B"}}}};
  for (const sheets::TablePair& pair : table.pairs) {
    const sheets::TablePair* twin = other.pair_of(pair.row.spec.together[0], pair.row.spec.together[1]);
    sheet.table.rows.push_back(
        {pair.row.spec.variant.name, overlap_text(pair), twin != nullptr ? overlap_text(*twin) : "–"});
    sheet.keys.push_back(pair.row.spec.variant);
  }
  return sheet;
}

}  // namespace warpmeter::report
