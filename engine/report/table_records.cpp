#include <array>

#include "formats/json.hpp"
#include "report/table_report.hpp"
#include "sheets/table_wording.hpp"
#include "text/units.hpp"

namespace warpmeter::report {
namespace {

using sheets::InstructionTable;
using sheets::TableRow;

struct Field {
  const char* name;
  bool numeric;
};

constexpr std::array fields{Field{"kind", false},
                            Field{"group", false},
                            Field{"name", false},
                            Field{"results_per_clock_per_sm", true},
                            Field{"ops_per_second", true},
                            Field{"bytes_per_clock_per_sm", true},
                            Field{"bytes_per_second", true},
                            Field{"lower_bound", false},
                            Field{"latency_cycles", true},
                            Field{"share_of_memcpy", true},
                            Field{"overlap", false},
                            Field{"hidden_share", true},
                            Field{"check", false},
                            Field{"counted", false},
                            Field{"instructions_per_step", true},
                            Field{"text", false},
                            Field{"error", false},
                            Field{"share_of_peak", true}};

Json record(const char* kind, const VariantKey& key) {
  Json out;
  for (const Field& field : fields) out[field.name] = nullptr;
  out.update({{"kind", kind}, {"group", key.group}, {"name", key.name}});
  return out;
}

Json record(const char* kind, const TableRow& row) {
  Json out = record(kind, row.spec.variant);
  out.update({{"lower_bound", row.starved},
              {"check", row.check.verdict},
              {"counted", row.check.counted},
              {"text", check_text(row)},
              {"error", row.error}});
  if (row.check.counted) out["instructions_per_step"] = row.check.per_step();
  return out;
}

Json records(const InstructionTable& table) {
  Json all = Json::array();
  for (const TableRow& row : table.operations) {
    all.emplace_back(record("operation", row))
        .update({{"results_per_clock_per_sm", row.a_clock()},
                 {"ops_per_second", row.a_second()},
                 {"share_of_peak", row.against_peak.share_of_peak},
                 {"latency_cycles", row.latency_cycles}});
  }
  for (const sheets::TablePair& pair : table.pairs)
    all.emplace_back(record("pair", pair.row)).update({{"overlap", pair.overlap}, {"hidden_share", pair.hidden}});
  for (const TableRow& row : table.bandwidths) {
    all.emplace_back(record("bandwidth", row))
        .update({{"bytes_per_clock_per_sm", row.a_clock()},
                 {"bytes_per_second", row.a_second()},
                 {"latency_cycles", row.latency_cycles},
                 {"share_of_memcpy", table.share_of_memcpy(row)}});
  }
  if (table.memcpy_bytes_a_second)
    all.emplace_back(record("memcpy", VariantKey{"", "cudaMemcpy"}))["bytes_per_second"] = table.memcpy_bytes_a_second;
  return all;
}

std::string cell_of(const Json& value) {
  if (value.is_null()) return {};
  if (value.is_number()) return number_text(value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

Json table_json(const InstructionTable& table) { return {{"sm_clock_hz", table.clock_hz}, {"rows", records(table)}}; }

Table table_records(const InstructionTable& table) {
  Table sheet{{{"device"}}};
  for (const Field& field : fields) sheet.columns.push_back({field.name, field.numeric});
  for (const Json& each : records(table)) {
    auto& cells = sheet.rows.emplace_back(1, table.result->device ? table.result->device->name : "");
    for (const Field& field : fields) cells.push_back(cell_of(each[field.name]));
  }
  return sheet;
}

}  // namespace warpmeter::report
