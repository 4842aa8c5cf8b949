#include "sheets/counter_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "explain/absence.hpp"
#include "model/metrics.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::sheets {
namespace {

/// One counter over another, which says more than either. Each of them reaches 32 at the most.
struct Quotient {
  const char* dividend;
  const char* divisor;
  const char* label;
  const char* meaning;
};

constexpr std::array quotients{
    Quotient{"load_sectors", "load_requests", "Sectors a load request",
             "The 32-byte pieces that one warp's load touched. Neighbouring floats need 4; scattered ones, 32."},
    Quotient{"store_sectors", "store_requests", "Sectors a store request",
             "The 32-byte pieces that one warp's store touched. Neighbouring floats need 4; scattered ones, 32."},
    Quotient{"thread_instructions", "warp_instructions", "Active lanes, of 32",
             "The threads of a warp that took part in the average instruction. Divergence and part-filled warps "
             "lower it."}};

/// Counts that mean little alone, or that the charts already show.
constexpr std::array<std::string_view, 8> raw_counts{"warp_instructions", "thread_instructions", "load_requests",
                                                     "load_sectors",      "store_requests",      "store_sectors",
                                                     "shared_wavefronts", "l2_sectors"};

double largest(const CounterLine& line) {
  double most = 0;
  for (const auto& reading : line.readings) most = std::max(most, reading ? reading->value : 0);
  return most;
}

bool has_reading(const CounterLine& line) {
  return std::ranges::any_of(line.readings, [](const auto& reading) { return reading.has_value(); });
}

void scale(CounterLine& line, double whole) {
  whole = std::max(whole, largest(line));
  for (auto& reading : line.readings) {
    if (reading && whole > 0) reading->fill = std::max(reading->value / whole, 0.0);
  }
}

CounterLine line_of(const explain::Comparison& comparison, const Quotient& quotient) {
  CounterLine line{quotient.label, quotient.meaning};
  for (const explain::Row& row : comparison.rows) {
    const auto dividend = explain::counter(*row.point, quotient.dividend);
    const double divisor = explain::counter(*row.point, quotient.divisor).value_or(0);
    auto& reading = line.readings.emplace_back();
    if (dividend && divisor > 0) reading = Reading{*dividend / divisor, three_digits(*dividend / divisor)};
  }
  scale(line, 32);
  return line;
}

CounterLine line_of(const explain::Comparison& comparison, const Metric& metric) {
  CounterLine line{std::string(metric.label), std::string(metric.meaning)};
  for (const explain::Row& row : comparison.rows) {
    auto& reading = line.readings.emplace_back();
    if (const auto value = explain::counter(*row.point, std::string(metric.id)))
      reading = Reading{*value, metric_text(*value, metric.unit)};
  }
  scale(line, metric.unit == MetricUnit::percent ? 100 : 0);
  return line;
}

bool executes(const explain::Comparison& comparison, InstructionClass kind) {
  return std::ranges::any_of(comparison.rows, [&](const explain::Row& row) {
    return row.point->executed && row.point->executed->classes.contains(kind);
  });
}

bool touches_caches(const explain::Comparison& comparison) {
  using enum InstructionClass;
  const bool known =
      std::ranges::all_of(comparison.rows, [](const explain::Row& row) { return row.point->executed.has_value(); });
  return !known ||
         std::ranges::any_of(std::array{global, local, atomic}, [&](auto kind) { return executes(comparison, kind); });
}

/// A unit that a kernel leaves alone still counts a trickle, from the launch itself.
bool applies(const explain::Comparison& comparison, const Metric& metric, const CounterLine& line) {
  if (!has_reading(line)) return false;
  if (metric.tensor) return metric.unit != MetricUnit::per_clock && largest(line) > 0;
  if (metric.id == "bank_conflicts") return largest(line) > 0 || executes(comparison, InstructionClass::shared);
  if (metric.id.ends_with("hit_rate")) return touches_caches(comparison);
  if (metric.id.starts_with("pipe_") || metric.id.starts_with("stall_")) return largest(line) >= 0.1;
  return true;
}

void note_gaps(const Result& result, const explain::Comparison& comparison, CounterSheet& sheet) {
  const auto uncounted = [](const explain::Row& row) { return row.point->counters.empty(); };
  const auto first = std::ranges::find_if(comparison.rows, uncounted);
  if (first != comparison.rows.end()) {
    const auto count = std::ranges::count_if(comparison.rows, uncounted);
    const bool some = count > 1 && count < std::ssize(comparison.rows);
    sheet.notes.push_back((some ? fmt::format("{} variants have no counters. ", count) : "") +
                          explain::why_not_counted(result, *first));
  }
  if (!sheet.lines.empty())
    sheet.notes.push_back(explain::why_no_details(result, comparison.point, "sectors, hit rates, pipes and stalls"));
}

std::string note_on_added(const Result& result, const std::string& name) {
  if (std::ranges::count(result.method.unknown_metrics, name) > 0) {
    return fmt::format(
        "This GPU has no metric {}. Remove it, or check its spelling and its ending, such as .sum or .avg, against: "
        "ncu --query-metrics-mode all",
        in_quotes(name));
  }
  const bool asked = std::ranges::count(result.options.extra_metrics, name) > 0;
  return asked ? "" : fmt::format("Run again to read {}.", in_quotes(name));
}

}  // namespace

CounterSheet counter_sheet(const Result* result, const explain::Comparison& comparison,
                           const std::vector<std::string>& added) {
  if (std::string reason = explain::why_nothing_ran(result, comparison); !reason.empty())
    return {{}, {std::move(reason)}};
  CounterSheet sheet;
  for (const Quotient& quotient : quotients) {
    if (CounterLine line = line_of(comparison, quotient); has_reading(line)) sheet.lines.push_back(std::move(line));
  }
  for (const Metric& metric : metric_table()) {
    if (std::ranges::count(raw_counts, metric.id) > 0) continue;
    CounterLine line = line_of(comparison, metric);
    if (!applies(comparison, metric, line)) continue;
    if (metric.id.ends_with("hit_rate") && largest(line) > 100)
      line.meaning += " With little traffic it can pass 100%, since it is made from the counts of separate launches.";
    sheet.lines.push_back(std::move(line));
  }
  note_gaps(*result, comparison, sheet);
  for (std::size_t i = 0; i < added.size() && !sheet.lines.empty(); ++i) {
    const std::string& name = added[i];
    const CounterLine line =
        line_of(comparison, Metric{name, name, MetricUnit::count, name, "A metric that you added."});
    if (!has_reading(line)) sheet.notes.push_back(note_on_added(*result, name));
    sheet.lines.insert(sheet.lines.begin() + static_cast<std::ptrdiff_t>(i), line);
  }
  std::erase(sheet.notes, "");
  return sheet;
}

std::string metric_name_problem(const std::string& name, const std::vector<std::string>& added) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  if (!contains(name, "__") || !std::ranges::all_of(name, fits))
    return fmt::format("{} is not a CUPTI metric's name. Write one such as sm__cycles_active.avg.", in_quotes(name));
  return std::ranges::count(added, name) > 0 ? in_quotes(name) + " has been added already." : "";
}

}  // namespace warpmeter::sheets
