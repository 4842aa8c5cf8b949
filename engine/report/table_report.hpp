#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "explain/instruction_table.hpp"
#include "report/table.hpp"

/// A whole instruction table, in each format.
namespace warpmeter::report {

std::string table_text(const explain::InstructionTable& table);
std::string table_markdown(const explain::InstructionTable& table);
std::string side_by_side_text(const explain::InstructionTable& a, const explain::InstructionTable& b);

/// These two have one record for each row, with the same fields, in base units.
nlohmann::json table_json(const explain::InstructionTable& table);
Table table_records(const explain::InstructionTable& table);

}  // namespace warpmeter::report
