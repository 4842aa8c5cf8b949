#include "outputs/distance_chart.hpp"

#include "style/names.hpp"
#include "style/text.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {
namespace {

constexpr int top_room = 48;
constexpr int bottom_room = 44;
/// The axis ends with the longest bar, and this margin holds that bar's value.
constexpr int value_room = 52;
constexpr int least_pitch = 19;
constexpr int greatest_pitch = 80;

}  // namespace

void DistanceChart::populate() {
  bars_.clear();
  const sheets::OutputReview review =
      sheets::review_outputs(state().result.get(), state().comparison(), choice_.against);
  const auto chosen = review.line_for(choice_.variant, choice_.buffer);
  if (!chosen) {
    show_message(qs(review.unavailable));
    return;
  }
  const sheets::OutputLine& line = review.lines[*chosen];
  if (!line.difference) {
    show_message(qs(line.remark));
    return;
  }
  const int most = std::clamp((height() - top_room - bottom_room) / least_pitch, 3, 18);
  bars_ = line.kinds.empty() ? sheets::distance_bars(*line.difference, static_cast<std::size_t>(most), line.floating)
                             : line.kinds;
  if (bars_.empty()) {
    show_message("This result holds no histogram. Run it again.");
    return;
  }
  add_titles(line, *review.standard);
  const QString distance = line.floating ? "ULP apart" : "Difference";
  lay_out_axes(line.kinds.empty() ? distance : "");
  add_bars(theme().variant(line.variant->ordinal));
}

void DistanceChart::add_titles(const sheets::OutputLine& line, const Variant& standard) {
  const QFont bold = ui_font(13, QFont::DemiBold);
  const double room = width() - 16;
  const QStringList names = variant_names(state());
  const QString against = with_short_names(qs(in_quotes(line.buffer) + " against " + in_quotes(standard.name)), names);
  add_text(elided_name(qs(line.variant->name), names, bold, room), {8, 5}, Qt::AlignLeft | Qt::AlignTop, bold,
           theme().text);
  add_text(elided(against, ui_font(12), room, Qt::ElideMiddle), {8, 24}, Qt::AlignLeft | Qt::AlignTop, ui_font(12),
           theme().muted);
}

void DistanceChart::lay_out_axes(const QString& label) {
  auto names = QSharedPointer<QCPAxisTickerText>::create();
  double largest = 0;
  int widest = 0;
  for (std::size_t i = 0; i < bars_.size(); ++i) {
    names->addTick(static_cast<double>(i), qs(bars_[i].label));
    largest = std::max(largest, 100 * bars_[i].share);
    widest = std::max(widest, qRound(text_width(qs(bars_[i].label), ui_font(12))));
  }
  const int left = widest + (label.isEmpty() ? 16 : 42);
  const int bottom =
      std::max(bottom_room, height() - top_room - (greatest_pitch * std::max(3, static_cast<int>(bars_.size()))));
  axisRect()->setAutoMargins(QCP::msNone);
  axisRect()->setMargins({left, top_room, value_room, bottom});
  style_axis(yAxis, label);
  yAxis->setTicker(names);
  yAxis->grid()->setVisible(false);
  yAxis->setRangeReversed(true);
  yAxis->setRange(-0.5, static_cast<double>(bars_.size()) - 0.5);
  style_axis(xAxis, "Elements, %");
  xAxis->ticker()->setTickCount(width() < 450 ? 2 : 4);
  xAxis->grid()->setVisible(false);
  xAxis->setRange(0, largest);
}

void DistanceChart::add_bars(const QColor& colour) {
  for (std::size_t i = 0; i < bars_.size(); ++i) {
    const auto row = static_cast<double>(i);
    auto* bar = new QCPBars(yAxis, xAxis);
    bar->setPen(Qt::NoPen);
    bar->setBrush(i == 0 ? theme().tint(theme().muted, 0.45) : colour);
    bar->setWidth(0.7);
    bar->addData(row, 100 * bars_[i].share);
    QCPItemText* value = add_text(" " + qs(percent_text(bars_[i].share)), {}, Qt::AlignLeft | Qt::AlignVCenter,
                                  ui_font(12), bars_[i].count == 0 ? theme().muted : theme().text);
    value->position->setType(QCPItemPosition::ptPlotCoords);
    value->position->setCoords(100 * bars_[i].share, row);
  }
}

QString DistanceChart::tip_at(QPoint position) const {
  if (bars_.empty()) return {};
  const int row = qRound(yAxis->pixelToCoord(position.y()));
  if (row < 0 || row >= std::ssize(bars_)) return {};
  const sheets::DistanceBar& bar = bars_[static_cast<std::size_t>(row)];
  return qs(bar.exact_label + ": " + grouped(bar.count) + " elements");
}

}  // namespace warpmeter::gui
