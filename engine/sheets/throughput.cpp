#include "sheets/throughput.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "sheets/mix.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::sheets {
namespace {

double share_of(const explain::Row& row, Throughput kind) {
  return rate_of(row, kind).value_or(explain::Rate{}).share_of_peak.value_or(0);
}

const explain::Row* nearest_peak(const explain::Comparison& comparison, Throughput kind) {
  const auto best = std::ranges::max_element(comparison.rows, {}, [&](const explain::Row& row) {
    return std::pair(!row.output.is_wrong(), share_of(row, kind));
  });
  return best == comparison.rows.end() || share_of(*best, kind) == 0 ? nullptr : &*best;
}

double best_share(const explain::Comparison& comparison, Throughput kind) {
  const explain::Row* best = nearest_peak(comparison, kind);
  return best == nullptr ? 0 : share_of(*best, kind);
}

/// Useful work has no peak, and caches can serve loads faster than DRAM's.
Throughput held_against_peak(const explain::Comparison& comparison, Throughput kind) {
  if (kind != Throughput::items) return kind == Throughput::ops ? kind : Throughput::dram_bytes;
  return best_share(comparison, Throughput::dram_bytes) > best_share(comparison, Throughput::ops)
             ? Throughput::dram_bytes
             : Throughput::ops;
}

std::optional<OpsType> ops_type_of(const explain::Row& row) {
  return row.point->ptx_executed ? explain::main_ops_type(*row.point->ptx_executed) : row.figures.ops_type;
}

double ptx_amount(const Executed& executed, Throughput kind) {
  if (kind == Throughput::bytes) return static_cast<double>(executed.bytes_loaded + executed.bytes_stored);
  const auto type = explain::main_ops_type(executed);
  return type ? static_cast<double>(executed.ops.at(*type)) : 0;
}

/// It has no share of a peak: ptxas drops some of these operations, and turns others into dozens.
std::optional<explain::Rate> ptx_rate(const explain::Row& row, Throughput kind) {
  if (!row.figures.time_ns) return std::nullopt;
  return explain::Rate{ptx_amount(*row.point->ptx_executed, kind) / (row.figures.time_ns->value * 1e-9)};
}

/// Every GPU can do some ten operations in the time that its memory takes for a byte.
bool mostly_moves_bytes(const explain::Row& row) {
  const auto& executed = row.point->ptx_executed;
  return !executed || ptx_amount(*executed, Throughput::ops) < 2 * ptx_amount(*executed, Throughput::bytes);
}

/// A bulk copy, as through a tensor map, does not say in its instruction how much it moves.
bool moves_bytes_uncounted(const explain::Row& row) {
  return row.figures.bytes && row.figures.bytes->per_second == 0 && share_of(row, Throughput::dram_bytes) > 0.1;
}

}  // namespace

Throughput fitting_throughput(const explain::Comparison& comparison) {
  const auto states_work = [](const explain::Row& row) { return !row.variant->work_unit.empty(); };
  if (!comparison.rows.empty() && std::ranges::all_of(comparison.rows, states_work)) return Throughput::items;
  if (counts_ptx(comparison))
    return std::ranges::all_of(comparison.rows, mostly_moves_bytes) ? Throughput::bytes : Throughput::ops;
  if (std::ranges::any_of(comparison.rows, &explain::Figures::is_tensor_work, &explain::Row::figures))
    return Throughput::ops;
  if (std::ranges::any_of(comparison.rows, moves_bytes_uncounted)) return Throughput::dram_bytes;
  const auto only_addresses = [](const explain::Row& row) {
    return row.figures.ops_type == OpsType::int32 &&
           share_of(row, Throughput::bytes) > 10 * share_of(row, Throughput::ops);
  };
  if (std::ranges::all_of(comparison.rows, only_addresses)) return Throughput::bytes;
  // Loads that the caches serve do not make a kernel memory-bound, so the smaller of the two byte rates counts.
  const double memory =
      std::min(best_share(comparison, Throughput::bytes), 2 * best_share(comparison, Throughput::dram_bytes));
  return memory > best_share(comparison, Throughput::ops) ? Throughput::bytes : Throughput::ops;
}

std::optional<explain::Rate> rate_of(const explain::Row& row, Throughput kind) {
  if (kind == Throughput::ops && row.figures.ops) return row.figures.ops;
  if (row.point->ptx_executed && follows_from_counts(kind)) return ptx_rate(row, kind);
  switch (kind) {
    case Throughput::ops: return row.figures.ops;
    case Throughput::bytes: return row.figures.bytes;
    case Throughput::dram_bytes: return row.figures.dram_bytes;
    default: return row.figures.items;
  }
}

std::optional<stats::Interval> rate_interval(const explain::Row& row, Throughput kind) {
  const auto rate = rate_of(row, kind);
  if (!rate) return std::nullopt;
  const stats::Interval& time = *row.figures.time_ns;
  return stats::Interval{rate->per_second, rate->per_second * time.value / time.high,
                         rate->per_second * time.value / time.low};
}

std::string rate_text(const explain::Row& row, Throughput kind) {
  const auto rate = rate_of(row, kind);
  if (!rate) return {};
  if (kind == Throughput::bytes || kind == Throughput::dram_bytes) return with_prefix(rate->per_second, "B/s");
  if (kind == Throughput::ops && !ops_type_of(row)) return "no arithmetic";
  if (kind == Throughput::ops) return with_prefix(rate->per_second, is_integer(*ops_type_of(row)) ? "op/s" : "FLOP/s");
  const std::string& unit = row.variant->work_unit;
  return unit.size() <= 4 ? with_prefix(rate->per_second, unit + "/s")
                          : fmt::format("{} {}/s", with_prefix(rate->per_second), unit);
}

std::string throughput_caption(const explain::Comparison& comparison, Throughput kind) {
  if (kind == Throughput::bytes) return "loads and stores";
  if (kind == Throughput::dram_bytes) return "DRAM traffic";
  if (kind == Throughput::items) return "useful work";
  std::vector<std::string> types;
  for (const explain::Row& row : comparison.rows) {
    const auto type = ops_type_of(row);
    if (type && std::ranges::count(types, explain::type_label(*type)) == 0) types.push_back(explain::type_label(*type));
  }
  return types.empty() ? "arithmetic" : joined(types, ", ");
}

std::string peak_text(const explain::Comparison& comparison, const explain::Row& row, Throughput kind) {
  kind = held_against_peak(comparison, kind);
  if (share_of(row, kind) == 0) return {};
  return fmt::format("{} {}", explain::share_text(*rate_of(row, kind)),
                     kind == Throughput::ops ? explain::type_label(*row.figures.ops_type) : "DRAM");
}

std::string peak_note(const explain::Comparison& comparison, Throughput kind) {
  const bool from_ptx = counts_ptx(comparison) && follows_from_counts(kind);
  kind = held_against_peak(comparison, kind);
  const explain::Row* best = nearest_peak(comparison, kind);
  if (best == nullptr) return from_ptx ? "From PTX counts, so no peak" : "";
  return fmt::format(
      "{} at best {} of peak",
      kind == Throughput::ops ? explain::type_label(*best->figures.ops_type) + " executed:" : "DRAM traffic:",
      explain::share_text(*rate_of(*best, kind)));
}

}  // namespace warpmeter::sheets
