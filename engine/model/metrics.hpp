#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace warpmeter {

enum class MetricUnit : std::uint8_t { count, bytes, percent, cycles, per_clock };

/// A hardware counter, described once for the collector and for every output.
struct Metric {
  std::string_view id;
  std::string_view cupti_names;  ///< Alternatives, apart by |: names differ by chip.
  MetricUnit unit;
  std::string_view label;
  std::string_view meaning;
  bool every_point = false;  ///< False: collected at detailed points only, since it costs further passes.
  bool tensor = false;       ///< Collected only for code that may use tensor cores or bulk copies. A chip may lack it.
};

/// Which rows of the table a run collects.
struct MetricSet {
  bool detailed = false;
  bool tensor = false;

  [[nodiscard]] bool has(const Metric& metric) const { return metric.tensor ? tensor : detailed || metric.every_point; }
  auto operator<=>(const MetricSet&) const = default;
};

std::span<const Metric> metric_table();
const Metric* find_metric(std::string_view id);

/// "64.0 MiB", "35%", "4.1 cycles".
std::string metric_text(double value, MetricUnit unit);

}  // namespace warpmeter
