#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "report/table.hpp"
#include "sheets/instruction_table.hpp"

/// A whole instruction table, in each format.
namespace warpmeter::report {

std::string table_text(const sheets::InstructionTable& table);
std::string table_markdown(const sheets::InstructionTable& table);
std::string table_html(const sheets::InstructionTable& table);
std::string side_by_side_text(const sheets::InstructionTable& a, const sheets::InstructionTable& b);

/// These two have one record for each row, with the same fields, in base units.
nlohmann::json table_json(const sheets::InstructionTable& table);
Table table_records(const sheets::InstructionTable& table);

}  // namespace warpmeter::report
