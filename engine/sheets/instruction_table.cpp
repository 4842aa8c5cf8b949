#include "sheets/instruction_table.hpp"

#include <algorithm>

#include "stats/interval.hpp"

namespace warpmeter::sheets {
namespace {

constexpr double warp_threads = 32;

double threads_of(const Shape& shape) { return volume(shape.grid) * volume(shape.block); }

double seconds_of(const Result& result, const Timing& timing) {
  return 1e-9 * stats::median_interval(timing.samples_ns, result.method.timer_step_ns).value;
}

void add_point(const Result& result, std::size_t index, TableRow& row) {
  const Point& point = row.variant->points[index];
  if (!row.error && !point.illegal) row.error = point.error;
  if (!point.timing || point.timing->sm_clock_hz <= 0 || point.shape.work_items.value_or(0) <= 0) return;
  const double per_second = *point.shape.work_items / seconds_of(result, *point.timing);
  const double per_clock = per_second / point.timing->sm_clock_hz;
  if (threads_of(point.shape) <= warp_threads) {
    if (row.spec.latency) row.latency_cycles = threads_of(point.shape) / per_clock;
  } else if (per_second > row.steps_a_second.value_or(0)) {
    row.point = index;
    row.steps_a_second = per_second;
    row.steps_a_clock = per_clock / result.device->sm_count;
  }
}

/// By Little's law, the rate times the latency is the number of steps under way, and a thread has only one.
bool is_starved(const Device& device, const TableRow& row) {
  constexpr double nearly_all = 0.85;
  if (!row.steps_a_clock || !row.latency_cycles) return false;
  const double resident =
      std::min<double>(device.threads_per_sm, threads_of(row.variant->points[row.point].shape) / device.sm_count);
  return *row.steps_a_clock * *row.latency_cycles > nearly_all * resident;
}

TableRow row_of(const Result& result, const RowSpec& spec, const Variant& variant) {
  TableRow row{.spec = spec, .variant = &variant, .check = check_row(spec, variant), .error = variant.error};
  if (!result.device || result.device->sm_count == 0 || row.check.verdict == RowVerdict::folded) return row;
  for (std::size_t i = 0; i < variant.points.size(); ++i) add_point(result, i, row);
  row.starved = is_starved(*result.device, row);
  if (spec.peak && row.a_second() && row.check.verdict != RowVerdict::replaced)
    row.against_peak = explain::ops_rate(*result.device, variant.points[row.point], *spec.peak, *row.a_second());
  return row;
}

void judge_overlap(const std::vector<TableRow>& operations, TablePair& pair) {
  // Beyond this, the quicker type's whole time is within the error of the slower's.
  constexpr double widest_ratio = 20;
  std::vector<double> clocks;
  for (const TableRow& row : operations) {
    if (row.steps_a_clock && std::ranges::count(pair.row.spec.together, row.spec.stands_for) > 0)
      clocks.push_back(1 / *row.steps_a_clock);
  }
  if (clocks.size() != 2 || !pair.row.steps_a_clock) return;
  const auto [quick, slow] = std::ranges::minmax(clocks);
  if (slow > widest_ratio * quick) {
    pair.overlap = Overlap::too_unequal;
    return;
  }
  pair.hidden = std::clamp((quick + slow - (1 / *pair.row.steps_a_clock)) / quick, 0.0, 1.0);
  pair.overlap = Overlap::partly;
  if (*pair.hidden >= 0.75) pair.overlap = Overlap::at_once;
  if (*pair.hidden <= 0.25) pair.overlap = Overlap::in_turns;
}

std::optional<double> median_clock(const Result& result) {
  std::vector<double> clocks;
  for (const Variant& variant : result.variants) {
    for (const Point& point : variant.points) {
      if (point.timing) clocks.push_back(point.timing->sm_clock_hz);
    }
  }
  return clocks.empty() ? std::nullopt : std::optional(stats::median(clocks));
}

std::optional<double> times(std::optional<double> value, double factor) {
  return value ? std::optional(*value * factor) : std::nullopt;
}

}  // namespace

std::optional<double> TableRow::a_clock() const {
  return times(steps_a_clock, spec.bytes > 0 ? spec.bytes : spec.lanes);
}

std::optional<double> TableRow::a_second() const {
  return times(steps_a_second, spec.bytes > 0 ? spec.bytes : static_cast<double>(spec.lanes) * spec.ops);
}

std::vector<const TableRow*> InstructionTable::rows() const {
  std::vector<const TableRow*> all;
  all.reserve(operations.size() + pairs.size() + bandwidths.size());
  for (const TableRow& row : operations) all.push_back(&row);
  for (const TablePair& pair : pairs) all.push_back(&pair.row);
  for (const TableRow& row : bandwidths) all.push_back(&row);
  return all;
}

const TableRow* InstructionTable::find(const VariantKey& key) const {
  const std::vector<const TableRow*> all = rows();
  const auto found = std::ranges::find(all, key, [](const TableRow* row) { return row->spec.variant; });
  return found == all.end() ? nullptr : *found;
}

const TablePair* InstructionTable::pair_of(const std::string& first, const std::string& second) const {
  const auto found = std::ranges::find_if(pairs, [&](const TablePair& pair) {
    return std::ranges::is_permutation(pair.row.spec.together, std::vector{first, second});
  });
  return found == pairs.end() ? nullptr : &*found;
}

std::optional<double> InstructionTable::share_of_memcpy(const TableRow& row) const {
  if (!row.spec.against_memcpy || !memcpy_bytes_a_second) return std::nullopt;
  return times(row.a_second(), 1 / *memcpy_bytes_a_second);
}

std::optional<InstructionTable> instruction_table(const Result& result) {
  const std::vector<RowSpec>& specs = result.experiment.parsed.rows;
  if (specs.empty()) return std::nullopt;
  InstructionTable table{.result = &result, .clock_hz = median_clock(result)};
  for (const RowSpec& spec : specs) {
    const auto variant = std::ranges::find(result.variants, spec.variant, &Variant::key);
    if (variant == result.variants.end()) continue;
    TableRow row = row_of(result, spec, *variant);
    if (!spec.stands_for.empty()) table.types.push_back(spec.stands_for);
    if (!spec.together.empty()) {
      table.pairs.push_back({std::move(row)});
    } else {
      (spec.bytes > 0 ? table.bandwidths : table.operations).push_back(std::move(row));
    }
  }
  for (TablePair& pair : table.pairs) judge_overlap(table.operations, pair);
  if (const auto& copy = result.device_copy; copy && copy->bytes > 0 && !copy->timing.samples_ns.empty())
    table.memcpy_bytes_a_second = 2 * static_cast<double>(copy->bytes) / seconds_of(result, copy->timing);
  return table;
}

}  // namespace warpmeter::sheets
