#include "sheets/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "sheets/mix.hpp"
#include "text/units.hpp"

namespace warpmeter::sheets {

std::vector<explain::Comparison> compare_points(const Result& result, const std::string& group,
                                                const explain::Choices& choices) {
  std::vector<explain::Comparison> points;
  points.reserve(point_count(result.axes));
  for (std::size_t point = 0; point < point_count(result.axes); ++point)
    points.push_back(explain::compare(result, group, point, choices));
  return points;
}

std::optional<std::size_t> best_point(const std::vector<explain::Comparison>& points, std::size_t row) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto& time = points[i].rows[row].figures.time_ns;
    if (time && !points[i].rows[row].output.is_wrong() &&
        (!best || time->value < points[*best].rows[row].figures.time_ns->value))
      best = i;
  }
  return best;
}

Gauge::Gauge(const std::vector<explain::Comparison>& points, Measure measure)
    : measure_(measure),
      ptx_(std::ranges::any_of(points, [](const explain::Comparison& point) { return counts_ptx(point); })) {
  const auto timed = [](const explain::Comparison& point) {
    return point.baseline && point.rows[*point.baseline].figures.time_ns;
  };
  const auto backwards = std::views::reverse(points);
  const auto last = std::ranges::find_if(backwards, timed);
  if (last == backwards.end()) return;
  // The longest launches of a sweep may have been too long to count.
  const auto counted =
      std::ranges::find_if(backwards, [](const explain::Comparison& point) { return counts_ptx(point); });
  throughput_ = fitting_throughput(ptx_ ? *counted : *last);
  unit_ = throughput_ == Throughput::ops ? "op/s" : "B/s";
  if (throughput_ == Throughput::items)
    unit_ = last->rows.front().variant->work_unit.size() <= 4 ? last->rows.front().variant->work_unit + "/s" : "/s";
}

std::optional<stats::Interval> Gauge::read(const explain::Row& row) const {
  if (measure_ == Measure::time) return row.figures.time_ns;
  if (measure_ == Measure::throughput) return rate_interval(row, throughput_);
  const auto& instructions = ptx_ ? row.figures.ptx_instructions : row.figures.warp_instructions;
  if (!instructions) return std::nullopt;
  const auto count = static_cast<double>(*instructions);
  return stats::Interval{count, count, count};
}

std::string Gauge::text(double value) const {
  if (value == 0) return "0";
  return measure_ == Measure::time ? duration_text(value)
                                   : with_prefix(value, measure_ == Measure::throughput ? unit_ : "");
}

std::string Gauge::title() const {
  const bool counted = measure_ == Measure::throughput ? follows_from_counts(throughput_) : measure_ != Measure::time;
  return fmt::format("{}{}, {} is better", name_of(measure_), ptx_ && counted ? " (PTX)" : "",
                     measure_ == Measure::throughput ? "higher" : "lower");
}

Measure usual_measure(const Result& result, const std::string& group) {
  if (!result.tuning || result.axes.empty()) return Measure::time;
  const std::vector<explain::Comparison> points = compare_points(result, group);
  const Gauge gauge(points, Measure::throughput);
  const auto has_throughput = [&](const explain::Row& row) { return gauge.read(row).has_value(); };
  return std::ranges::any_of(points.back().rows, has_throughput) ? Measure::throughput : Measure::time;
}

std::size_t moved_along(const std::vector<Axis>& axes, std::size_t point, std::size_t axis, std::size_t index) {
  std::vector<std::size_t> at = coordinates(axes, point);
  at[axis] = index;
  std::size_t moved = 0;
  for (std::size_t i = 0; i < axes.size(); ++i) moved = (moved * axes[i].values.size()) + at[i];
  return moved;
}

std::string OccupancyReading::limit_text() const {
  return theoretical.share >= 1 ? "not limited" : fmt::format("limited by {}", name_of(theoretical.limit));
}

std::string OccupancyReading::text() const {
  return fmt::format("Occupancy {} in theory, {}{}{}", percent_text(theoretical.share), limit_text(),
                     achieved ? "; " + percent_text(*achieved) + " achieved" : "",
                     theoretical.grid_too_small ? "; the grid is too small to fill the GPU" : "");
}

std::optional<OccupancyReading> occupancy_reading(const Result& result, const explain::Row& row) {
  if (!result.device || !row.code() || row.error()) return std::nullopt;
  const auto theoretical = isa::occupancy_of(*result.device, *row.code(), row.point->shape);
  if (!theoretical) return std::nullopt;
  const auto percent = explain::counter(*row.point, "occupancy");
  return OccupancyReading{*theoretical, percent ? std::optional(*percent / 100) : std::nullopt};
}

bool block_varies(const std::vector<explain::Comparison>& points) {
  return std::ranges::any_of(points, [&](const explain::Comparison& each) {
    return !each.rows.empty() && each.rows.front().point->shape.block != points.front().rows.front().point->shape.block;
  });
}

}  // namespace warpmeter::sheets
