#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/comparison.hpp"
#include "isa/occupancy.hpp"
#include "sheets/throughput.hpp"

namespace warpmeter::sheets {

/// One group at every point. All of them have the same rows.
std::vector<explain::Comparison> compare_points(const Result& result, const std::string& group,
                                                const explain::Choices& choices = {});

/// The point at which a row took the least time, among those where its output is not wrong.
std::optional<std::size_t> best_point(const std::vector<explain::Comparison>& points, std::size_t row);

/// What a sweep can be plotted by.
enum class Measure : std::uint8_t { time, throughput, instructions };
constexpr auto enum_names(Measure) { return spelled("GPU time", "Throughput", "Instructions executed"); }

/// A search's axes are problem sizes, over which only throughput can be compared. Otherwise it is time.
Measure usual_measure(const Result& result, const std::string& group);

/// Reads one measure from the rows of a sweep, in one unit throughout.
class Gauge {
 public:
  Gauge(const std::vector<explain::Comparison>& points, Measure measure);

  [[nodiscard]] std::optional<stats::Interval> read(const explain::Row& row) const;
  [[nodiscard]] std::string text(double value) const;
  /// "GPU time, lower is better".
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool better(double a, double b) const { return measure_ == Measure::throughput ? a > b : a < b; }

 private:
  Measure measure_;
  bool ptx_;
  Throughput throughput_ = Throughput::ops;
  std::string unit_;
};

/// The point that differs from `point` only in one axis, where it has the value at `index`.
std::size_t moved_along(const std::vector<Axis>& axes, std::size_t point, std::size_t axis, std::size_t index);

struct OccupancyReading {
  isa::Occupancy theoretical;
  std::optional<double> achieved;

  /// "limited by registers", "not limited".
  [[nodiscard]] std::string limit_text() const;
  /// A whole sentence, with both figures.
  [[nodiscard]] std::string text() const;
};

std::optional<OccupancyReading> occupancy_reading(const Result& result, const explain::Row& row);

/// Whether the block size changes within these comparisons.
bool block_varies(const std::vector<explain::Comparison>& points);

}  // namespace warpmeter::sheets
