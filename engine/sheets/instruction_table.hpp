#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/figures.hpp"
#include "sheets/row_check.hpp"

namespace warpmeter::sheets {

/// A figure that cannot be had is absent, as are all those of a folded row.
struct TableRow {
  RowSpec spec;
  const Variant* variant = nullptr;
  std::size_t point = 0;                ///< The launch of the best throughput.
  std::optional<double> steps_a_clock;  ///< On one SM, at the measured clock.
  std::optional<double> steps_a_second;
  std::optional<double> latency_cycles;  ///< Of a step, in a launch of one warp.
  bool starved = false;  ///< An SM holds too few threads to hide the latency, so the throughput is a lower bound.
  RowCheck check;
  explain::Rate against_peak;  ///< Where the row names a peak.
  std::optional<std::string> error;

  /// Results, or bytes in a row of bandwidth.
  [[nodiscard]] std::optional<double> a_clock() const;
  /// Operations, or bytes in a row of bandwidth.
  [[nodiscard]] std::optional<double> a_second() const;
};

enum class Overlap : std::uint8_t { unknown, at_once, partly, in_turns, too_unequal };
constexpr auto enum_names(Overlap) { return spelled("unknown", "at once", "partly", "in turns", "too unequal"); }

/// Two types, interleaved one for one.
struct TablePair {
  TableRow row;
  std::optional<double> hidden;  ///< The share of the quicker type's time that vanished behind the slower's.
  Overlap overlap = Overlap::unknown;
};

/// It points into the Result.
struct InstructionTable {
  const Result* result = nullptr;
  std::vector<TableRow> operations;
  std::vector<TableRow> bandwidths;
  std::vector<std::string> types;  ///< The sides of the matrix.
  std::vector<TablePair> pairs;
  std::optional<double> clock_hz;
  std::optional<double> memcpy_bytes_a_second;  ///< Read and written together, as a copy kernel's are.

  [[nodiscard]] std::vector<const TableRow*> rows() const;
  [[nodiscard]] const TableRow* find(const VariantKey& key) const;
  /// In either order.
  [[nodiscard]] const TablePair* pair_of(const std::string& first, const std::string& second) const;
  [[nodiscard]] std::optional<double> share_of_memcpy(const TableRow& row) const;
};

/// Nothing unless the result's experiment is an instruction table.
std::optional<InstructionTable> instruction_table(const Result& result);

}  // namespace warpmeter::sheets
