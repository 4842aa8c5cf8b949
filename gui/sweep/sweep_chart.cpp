#include "sweep/sweep_chart.hpp"

#include "sheets/panels.hpp"
#include "style/text.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

SweepChart::SweepChart(SweepOptions options) : options_(options), side_(new QCPAxisRect(this)) {
  plotLayout()->addElement(0, 1, side_);
  plotLayout()->setAutoMargins(QCP::msNone);
  plotLayout()->setColumnSpacing(0);
  side_->setMinimumSize(1, 1);
  side_->setMinimumMargins({});
  for (QCPAxis* axis : side_->axes()) axis->grid()->setLayer("grid");
}

std::size_t SweepChart::point_of(std::size_t column, std::size_t line) const {
  const std::size_t point = sheets::moved_along(axes(), state().point, options_.across, column);
  return options_.upward ? sheets::moved_along(axes(), point, *options_.upward, line) : point;
}

void SweepChart::populate() {
  points_.clear();
  if (!state().result || axes().empty()) {
    show_message("Nothing was swept. Press Sweep… to try several grid sizes, block sizes or values of a parameter.");
    return;
  }
  if (options_.across >= axes().size()) options_.across = 0;
  if (options_.upward >= axes().size() || options_.upward == options_.across) options_.upward.reset();
  const std::size_t lines = options_.upward ? axes()[*options_.upward].values.size() : 1;
  const explain::Comparison chosen = state().comparison();
  if (chosen.rows.empty()) {
    show_message("No variant is ticked.");
    return;
  }
  row_ = std::min(options_.row, chosen.rows.size() - 1);
  // A map shows one variant, so the figures of the others are not worked out for each of its cells.
  explain::Choices choices = state().choices;
  for (std::size_t i = 0; options_.upward && i < chosen.rows.size(); ++i) {
    if (i != row_) choices.hidden.insert(chosen.rows[i].variant->key());
  }
  if (options_.upward) row_ = 0;
  for (std::size_t i = 0; i < lines * columns(); ++i)
    points_.push_back(
        explain::compare(*state().result, state().group, point_of(i % columns(), i / columns()), choices));

  const bool with_side = !options_.upward && sheets::block_varies(points_);
  side_->setVisible(with_side);
  side_->setAutoMargins(with_side ? QCP::msAll : QCP::msNone);
  if (!with_side) side_->setMargins({});
  side_->setMaximumSize(with_side ? QWIDGETSIZE_MAX : 1, QWIDGETSIZE_MAX);
  plotLayout()->setColumnStretchFactors({3, 2});
  const sheets::Gauge gauge(points_, options_.measure);
  if (options_.upward) {
    draw_map(gauge);
  } else {
    draw_lines(gauge);
  }
  if (with_side) draw_occupancy();
}

void SweepChart::label_axis(QCPAxis* axis, const Axis& values, double pixels_each) const {
  style_axis(axis, qs(values.name));
  double needed = 18;
  for (const Expression& value : values.values) {
    if (axis->orientation() == Qt::Horizontal) needed = std::max(needed, 12 + text_width(qs(value), ui_font(12)));
  }
  auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  const auto every = static_cast<std::size_t>(std::ceil(needed / std::max(pixels_each, 0.01)));
  for (std::size_t i = 0; i < values.values.size(); i += every)
    ticker->addTick(static_cast<double>(i), printable_line(qs(values.values[i])));
  axis->setTicker(ticker);
  axis->setScaleType(QCPAxis::stLinear);
  axis->setRange(-0.5, static_cast<double>(values.values.size()) - 0.5);
  // A program's own loop and a search are measured from their largest size down.
  axis->setRangeReversed(qs(values.values.front()).toDouble() > qs(values.values.back()).toDouble());
  axis->grid()->setVisible(false);
}

QCPGraph* SweepChart::add_marks(QCPAxisRect* area, const QCPScatterStyle& style) {
  QCPGraph* graph = addGraph(area->axis(QCPAxis::atBottom), area->axis(QCPAxis::atLeft));
  graph->setLineStyle(QCPGraph::lsNone);
  graph->setScatterStyle(style);
  return graph;
}

void SweepChart::add_frame(QCPAxisRect* area, const QRectF& coordinates, const QPen& pen, const QBrush& brush) {
  auto* frame = new QCPItemRect(this);
  frame->setClipAxisRect(area);
  frame->setAntialiased(false);
  frame->setPen(pen);
  frame->setBrush(brush);
  for (QCPItemPosition* corner : frame->positions())
    corner->setAxes(area->axis(QCPAxis::atBottom), area->axis(QCPAxis::atLeft));
  frame->topLeft->setCoords(coordinates.topLeft());
  frame->bottomRight->setCoords(coordinates.bottomRight());
}

void SweepChart::add_note(const QString& text) {
  add_text(wrapped(text, ui_font(12), width() - 8, 1), {4, 2}, Qt::AlignLeft | Qt::AlignTop, ui_font(12),
           theme().muted);
}

std::optional<std::size_t> SweepChart::point_at(QPoint position) const {
  const QCPAxisRect* area = axisRectAt(position);
  if (points_.empty() || area == nullptr || !area->rect().contains(position)) return std::nullopt;
  const auto nearest = [](double coordinate, std::size_t count) {
    return static_cast<std::size_t>(std::clamp(std::round(coordinate), 0.0, static_cast<double>(count - 1)));
  };
  return point_of(nearest(area->axis(QCPAxis::atBottom)->pixelToCoord(position.x()), columns()),
                  nearest(yAxis->pixelToCoord(position.y()), points_.size() / columns()));
}

QPoint SweepChart::position_of(std::size_t point) const {
  const std::vector<std::size_t> at = coordinates(axes(), point);
  const double y =
      options_.upward ? yAxis->coordToPixel(static_cast<double>(at[*options_.upward])) : axisRect()->center().y();
  return QPointF(xAxis->coordToPixel(static_cast<double>(at[options_.across])), y).toPoint();
}

QString SweepChart::tip_at(QPoint position) const {
  const auto point = point_at(position);
  if (!point) return {};
  const explain::Comparison comparison = explain::compare(*state().result, state().group, *point, state().choices);
  // Among lines, the tip is for the one nearest to the pointer.
  const sheets::Gauge gauge(points_, options_.measure);
  const explain::Row* row = &comparison.rows[std::min(options_.row, comparison.rows.size() - 1)];
  if (!options_.upward && axisRectAt(position) != side_) {
    row = &*std::ranges::min_element(comparison.rows, {}, [&](const explain::Row& each) {
      const auto value = gauge.read(each);
      return std::abs((value ? yAxis->coordToPixel(value->value) : axisRect()->bottom()) - position.y());
    });
  }
  const auto occupancy = sheets::occupancy_reading(*state().result, *row);
  return qs(point_label(axes(), *point) + "\n" + sheets::row_details(*row) +
            (occupancy ? "\n" + occupancy->text() : ""));
}

}  // namespace warpmeter::gui
