// A sweep's lines on the web page, as inline SVG.
#include <fmt/core.h>

#include <algorithm>

#include "report/html_parts.hpp"
#include "report/table.hpp"
#include "sheets/sweep.hpp"

namespace warpmeter::report {
namespace {

// The plot's edges, in the units of the SVG. The rest is room for labels.
constexpr double left = 96;
constexpr double right = 536;
constexpr double top = 10;
constexpr double bottom = 190;
constexpr std::size_t most_labels = 6;

/// One measure along one axis. The axis's values stand evenly apart, and the measure's scale starts at zero.
class LineChart {
 public:
  LineChart(const Axis& axis, std::vector<const explain::Comparison*> along, const sheets::Gauge& gauge)
      : axis_(&axis), along_(std::move(along)), gauge_(&gauge) {
    for (const explain::Comparison* point : along_) {
      for (const explain::Row& row : point->rows)
        highest_ = std::max(highest_, gauge.read(row).value_or(stats::Interval{}).value);
    }
  }

  /// Empty where nothing was measured.
  [[nodiscard]] std::string html() const {
    if (highest_ <= 0) return {};
    std::string svg = scales();
    for (std::size_t row = 0; row < along_.front()->rows.size(); ++row) svg += line(row);
    return fmt::format(R"(<div>{}<svg viewBox="0 0 580 216" role="img" aria-label="{}">{}</svg></div>)"
                       "\n",
                       heading_html(gauge_->title(), "over " + axis_->name), html_text(gauge_->title()), svg);
  }

 private:
  [[nodiscard]] double x_of(std::size_t index) const {
    return left + ((right - left) * (static_cast<double>(index) + 0.5) / static_cast<double>(along_.size()));
  }
  [[nodiscard]] double y_of(double value) const { return bottom - ((bottom - top) * value / highest_); }

  [[nodiscard]] std::string scales() const {
    std::string svg;
    for (const double value : {0.0, highest_ / 2, highest_}) {
      svg += fmt::format(R"(<path d="M{0} {1:.1f}H{2}"/><text x="{3}" y="{1:.1f}" text-anchor="end">{4}</text>)", left,
                         y_of(value), right, left - 8, html_text(value == 0 ? "0" : gauge_->text(value)));
    }
    const std::size_t stride = (along_.size() + most_labels - 1) / most_labels;
    for (std::size_t i = 0; i < along_.size(); i += stride) {
      svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x_of(i), bottom + 16,
                         html_text(axis_->values[i]));
    }
    return svg;
  }

  /// It breaks where a point has no figure. The dot of a wrong output is hollow.
  [[nodiscard]] std::string line(std::size_t index) const {
    std::string path;
    std::string dots;
    bool goes_on = false;
    for (std::size_t i = 0; i < along_.size(); ++i) {
      const explain::Row& row = along_[i]->rows[index];
      const std::optional<stats::Interval> figure = gauge_->read(row);
      const bool follows = std::exchange(goes_on, figure.has_value());
      if (!figure) continue;
      path += fmt::format("{}{:.1f} {:.1f}", follows ? 'L' : 'M', x_of(i), y_of(figure->value));
      dots += fmt::format(R"(<circle{} cx="{:.1f}" cy="{:.1f}" r="3.5"><title>{}</title></circle>)",
                          row.output.is_wrong() ? R"( class="wrong")" : "", x_of(i), y_of(figure->value),
                          html_text(fmt::format("{}, {} = {}: {}", row.variant->name, axis_->name, axis_->values[i],
                                                gauge_->text(figure->value))));
    }
    return fmt::format(R"(<g style="{}"><path d="{}"/>{}</g>)",
                       colour_style(along_.front()->rows[index].variant->ordinal), path, dots);
  }

  const Axis* axis_;
  std::vector<const explain::Comparison*> along_;
  const sheets::Gauge* gauge_;
  double highest_ = 0;
};

}  // namespace

std::string sweep_lines_html(const Result& result, const std::vector<explain::Comparison>& points, std::size_t point) {
  std::string html = R"(<div class="lines">)";
  for (std::size_t axis = 0; axis < result.axes.size(); ++axis) {
    std::vector<const explain::Comparison*> along;
    along.reserve(result.axes[axis].values.size());
    for (std::size_t i = 0; i < result.axes[axis].values.size(); ++i)
      along.push_back(&points[sheets::moved_along(result.axes, point, axis, i)]);
    for (const sheets::Measure measure : {sheets::Measure::time, sheets::Measure::throughput})
      html += LineChart(result.axes[axis], along, sheets::Gauge(points, measure)).html();
  }
  html += R"(</div><p class="note">)";
  for (const explain::Row& row : points[point].rows) {
    html += fmt::format(R"(<span class="key" style="{}">{}</span> )", colour_style(row.variant->ordinal),
                        html_text(row.variant->name));
  }
  if (result.axes.size() > 1) html += html_text("Each line runs through " + point_label(result.axes, point) + ".");
  return html + "</p>\n";
}

}  // namespace warpmeter::report
