#include "explain/wording.hpp"
#include "style/names.hpp"
#include "style/text.hpp"
#include "style/widgets.hpp"
#include "sweep/sweep_chart.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {
namespace {

/// Beyond this, dots and thick lines would hide each other, and be slow to draw.
constexpr std::size_t most_dots = 64;
constexpr int legend_line = 17;

/// Writes ticks in the gauge's unit. On a short log axis they stand at 1, 2 and 5.
class GaugeTicker final : public QCPAxisTicker {
 public:
  GaugeTicker(sheets::Gauge gauge, bool logarithmic) : gauge_(std::move(gauge)), logarithmic_(logarithmic) {
    setTickCount(4);
  }

 protected:
  QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
    return qs(gauge_.text(tick));
  }

  QVector<double> createTickVector(double step, const QCPRange& range) override {
    if (!logarithmic_ || range.upper < 4 * range.lower) return QCPAxisTicker::createTickVector(step, range);
    QVector<double> ticks;
    for (int power = qFloor(std::log10(range.lower)); power <= qCeil(std::log10(range.upper)); ++power) {
      ticks << std::pow(10, power);
      if (range.upper < 200 * range.lower) ticks << 2 * ticks.back() << 5 * std::pow(10, power);
    }
    return ticks;
  }

 private:
  sheets::Gauge gauge_;
  bool logarithmic_;
};

}  // namespace

void SweepChart::draw_lines(const sheets::Gauge& gauge) {
  const double share = side_->visible() ? 0.6 : 1;
  label_axis(xAxis, axes()[options_.across], ((share * width()) - 260) / static_cast<double>(columns()));
  QCPRange extent;
  for (std::size_t row = 0; row < points_.front().rows.size(); ++row) draw_line(gauge, row, extent);
  scale_values(gauge, extent);
  draw_legend();

  const auto chosen = static_cast<double>(coordinates(axes(), state().point)[options_.across]);
  add_frame(axisRect(),
            QRectF(QPointF(chosen - 0.5, yAxis->range().upper), QPointF(chosen + 0.5, yAxis->range().lower)), Qt::NoPen,
            theme().tint(theme().accent, 0.09));
  item()->setLayer("background");
  const double floor = options_.logarithmic
                           ? yAxis->range().lower * std::pow(yAxis->range().upper / yAxis->range().lower, 0.04)
                           : 0.04 * yAxis->range().upper;
  QCPGraph* illegal = add_marks(axisRect(), {QCPScatterStyle::ssCross, QPen(theme().warning, 1.5), Qt::NoBrush, 8});
  for (std::size_t column = 0; column < columns(); ++column) {
    if (std::ranges::any_of(points_[column].rows, [](const explain::Row& row) { return row.error().has_value(); }))
      illegal->addData(static_cast<double>(column), floor);
  }
  add_note(qs(gauge.title()) + " · ring: best" + qs(explain::statuses_text(points_, "square")) +
           (illegal->dataCount() > 0 ? " · cross: illegal or failed" : "") +
           (extent.upper == 0 ? " · no figures: they need a finished run with counters" : ""));
}

void SweepChart::draw_line(const sheets::Gauge& gauge, std::size_t row, QCPRange& extent) {
  const QColor colour = theme().variant(points_.front().rows[row].variant->ordinal);
  const bool sparse = columns() <= most_dots;
  QCPGraph* line = addGraph();
  line->setPen(QPen(colour, sparse ? 2 : 0));
  line->setAntialiased(sparse);
  if (sparse) line->setScatterStyle({QCPScatterStyle::ssDisc, 5});
  auto* intervals = new QCPErrorBars(xAxis, yAxis);
  intervals->setDataPlottable(line);
  intervals->setPen(QPen(colour, 0));
  intervals->setSymbolGap(0);
  intervals->setWhiskerWidth(sparse ? 9 : 0);
  std::optional<QPointF> best;
  std::vector<QPointF> wrong;
  for (std::size_t column = 0; column < columns(); ++column) {
    const auto value = gauge.read(points_[column].rows[row]);
    const bool drawn = value && (value->value > 0 || !options_.logarithmic);
    line->addData(static_cast<double>(column), drawn ? value->value : qQNaN());
    intervals->addData(drawn ? value->value - value->low : qQNaN(), drawn ? value->high - value->value : qQNaN());
    if (!drawn) continue;
    extent = {extent.upper == 0 ? value->low : std::min(extent.lower, value->low), std::max(extent.upper, value->high)};
    const QPointF at(static_cast<double>(column), value->value);
    if (points_[column].rows[row].output.is_wrong()) {
      wrong.push_back(at);
    } else if (!best || gauge.better(at.y(), best->y())) {
      best = at;
    }
  }
  if (!wrong.empty()) {
    QCPGraph* marks = add_marks(axisRect(), {QCPScatterStyle::ssSquare, QPen(theme().warning, 1.5), Qt::NoBrush, 11});
    for (const QPointF& at : wrong) marks->addData(at.x(), at.y());
  }
  if (best)
    add_marks(axisRect(), {QCPScatterStyle::ssCircle, QPen(colour, 1.5), Qt::NoBrush, 13})
        ->addData(best->x(), best->y());
}

void SweepChart::scale_values(const sheets::Gauge& gauge, QCPRange extent) {
  if (extent.upper == 0) extent = {1, 1};
  style_axis(yAxis);
  yAxis->grid()->setVisible(true);
  yAxis->setTicker(QSharedPointer<GaugeTicker>::create(gauge, options_.logarithmic));
  yAxis->setScaleType(options_.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  const double margin = 1.05 * std::pow(extent.upper / std::max(extent.lower, 1e-9), 0.08);
  yAxis->setRange(options_.logarithmic ? QCPRange(extent.lower / margin, extent.upper * margin)
                                       : QCPRange(0, 1.08 * extent.upper));
}

// The legend stands to the left, like the names of the three charts, in as many columns as the height demands.
void SweepChart::draw_legend() {
  constexpr int top = 30;
  const auto& rows = points_.front().rows;
  const int each_column = std::max(1, (height() - top) / legend_line);
  const int legend_columns = (static_cast<int>(rows.size()) + each_column - 1) / each_column;
  const QFont font = ui_font(12);
  double widest = 0;
  for (const explain::Row& row : rows) widest = std::max(widest, text_width(qs(row.variant->name), font));
  const double column_width = std::min(widest + 28, 0.27 * width() / legend_columns);
  for (int i = 0; i < std::ssize(rows); ++i) {
    const Variant& variant = *rows.begin()[i].variant;
    const int column = i / each_column;
    const QPointF at(4 + (column * column_width), top + (i % each_column * legend_line));
    add_box({at + QPointF(0, 2), QSizeF(10, 10)}, theme().variant(variant.ordinal));
    add_text(elided_name(qs(variant.name), variant_names(state()), font, column_width - 24), at + QPointF(16, 0),
             Qt::AlignLeft | Qt::AlignTop, font, theme().text);
  }
  plotLayout()->setMargins({static_cast<int>(legend_columns * column_width), 12, 0, 0});
}

void SweepChart::draw_occupancy() {
  QCPAxis* share = side_->axis(QCPAxis::atLeft);
  QCPAxis* keys = side_->axis(QCPAxis::atBottom);
  side_->setMinimumMargins({15, 15, 15, 15});
  label_axis(keys, axes()[options_.across], ((0.3 * width()) - 70) / static_cast<double>(columns()));
  style_axis(share, "occupancy");
  auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (const int percent : {0, 50, 100}) ticker->addTick(percent / 100.0, QString("%1%").arg(percent));
  share->setTicker(ticker);
  share->setRange(0, 1.08);
  const QColor colour = theme().variant(points_.front().rows[row_].variant->ordinal);
  QCPGraph* theoretical = addGraph(keys, share);
  theoretical->setPen(QPen(theme().muted, 1, Qt::DashLine));
  QCPGraph* achieved = addGraph(keys, share);
  achieved->setPen(QPen(colour, columns() <= most_dots ? 2 : 0));
  if (columns() <= most_dots) achieved->setScatterStyle({QCPScatterStyle::ssDisc, 5});
  QString note = "dashed: in theory · solid: achieved";
  for (std::size_t column = 0; column < columns(); ++column) {
    const auto reading = sheets::occupancy_reading(*state().result, points_[column].rows[row_]);
    theoretical->addData(static_cast<double>(column), reading ? reading->theoretical.share : qQNaN());
    achieved->addData(static_cast<double>(column), reading ? reading->achieved.value_or(qQNaN()) : qQNaN());
    if (reading && points_[column].point == state().point)
      note += reading->theoretical.share >= 1 ? QString(" · here it can reach 100%")
                                              : " · here " + qs(reading->limit_text());
  }
  add_text(wrapped(note, ui_font(12), 0.5 * width(), 1), QPointF(width() - 15, 2), Qt::AlignRight | Qt::AlignTop,
           ui_font(12), theme().muted);
}

}  // namespace warpmeter::gui
