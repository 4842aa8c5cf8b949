#include "roofline/roofline_view.hpp"

#include "style/names.hpp"
#include "style/text.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {
namespace {

constexpr int edge = 20;
constexpr int top_room = 12;
constexpr int line_height = 15;
constexpr int two_line_pitch = 40;
constexpr Qt::Alignment left_middle = Qt::AlignLeft | Qt::AlignVCenter;

/// Powers of ten with SI prefixes, thinned out until they are `pitch` pixels apart.
QSharedPointer<QCPAxisTickerText> decade_ticker(const sheets::Span& span, double pixels, double pitch) {
  auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  const int step = std::max(1, qCeil(std::log10(span.high / span.low) * pitch / std::max(pixels, pitch)));
  for (int power = qCeil(std::log10(span.low)); power <= qFloor(std::log10(span.high)); ++power) {
    const double value = std::pow(10.0, power);
    if (power % step == 0)
      ticker->addTick(
          value, power < 3 ? QString::number(value) : qs(replaced(replaced(with_prefix(value), ".00", ""), ".0", "")));
  }
  return ticker;
}

QString ceiling_text(const sheets::Ceiling& ceiling) {
  return qs(ceiling.label + "  " + with_prefix(ceiling.ops_per_second, "op/s"));
}

}  // namespace

void RooflineChart::populate() {
  hotspots_.clear();
  const sheets::Roofline roofline = sheets::roofline_of(state().result.get(), state().comparison());
  if (!roofline.unavailable.empty()) {
    show_message(qs(roofline.unavailable));
    return;
  }
  const int left = add_legend(roofline);
  const int bottom = add_notes(roofline, left);
  int right = 0;
  for (const sheets::Ceiling& ceiling : roofline.ceilings)
    right = std::max(right, qRound(text_width(ceiling_text(ceiling), ui_font(12))));
  lay_out_axes(roofline, {left + 68, top_room, right + edge + 8, bottom + 44});
  add_ceilings(roofline);
  add_slope(roofline);
  add_dots(roofline);
}

int RooflineChart::add_legend(const sheets::Roofline& roofline) {
  const int count = static_cast<int>(roofline.entries.size());
  const int room = std::max(height() - (2 * top_room), line_height);
  const int columns = 1 + ((count - 1) / (room / line_height));
  const int rows = 1 + ((count - 1) / columns);
  const int pitch = std::min(two_line_pitch, room / rows);
  int wanted = 0;
  for (const sheets::RooflineEntry& entry : roofline.entries) {
    wanted = std::max({wanted, qRound(text_width(qs(entry.variant->name), ui_font(13, QFont::DemiBold))),
                       qRound(text_width(qs(entry.brief), ui_font(12)))});
  }
  const int each = std::min(wanted + 30, width() * (columns == 1 ? 28 : 40) / 100 / columns);
  for (int i = 0; i < count; ++i) {
    const QRect area(edge + (i / rows * each), top_room + (i % rows * pitch), each - 8, pitch);
    add_legend_entry(roofline.entries[static_cast<std::size_t>(i)], area);
  }
  return edge + (columns * each);
}

void RooflineChart::add_legend_entry(const sheets::RooflineEntry& entry, const QRectF& area) {
  const bool two_lines = area.height() >= 34;
  const QPointF start(area.left() + 18, area.top() + (two_lines ? 10 : area.height() / 2));
  const QColor colour = theme().variant(entry.variant->ordinal);
  auto* mark = new QCPItemEllipse(this);
  mark->setClipToAxisRect(false);
  mark->topLeft->setType(QCPItemPosition::ptAbsolute);
  mark->bottomRight->setType(QCPItemPosition::ptAbsolute);
  mark->topLeft->setCoords(start + QPointF(-17, -5));
  mark->bottomRight->setCoords(start + QPointF(-7, 5));
  mark->setPen(QPen(colour));
  mark->setBrush(entry.place && !entry.wrong ? colour : theme().background);
  const double room = area.right() - start.x();
  const QColor plain = entry.place ? theme().text : theme().muted;
  const QFont font = two_lines ? ui_font(13, QFont::DemiBold) : ui_font(12);
  add_text(elided_name(qs(entry.variant->name), variant_names(state()), font, room), start, left_middle, font,
           entry.wrong && !two_lines ? theme().warning : plain);
  if (two_lines)
    add_text(elided(qs(entry.brief), ui_font(12), room, Qt::ElideMiddle), start + QPointF(0, 16), left_middle,
             ui_font(12), entry.wrong ? theme().warning : theme().muted);
  hotspots_.push_back({area, qs(entry.detail)});
}

int RooflineChart::add_notes(const sheets::Roofline& roofline, int left) {
  std::vector<std::string> notes = roofline.notes;
  if (!roofline.ceilings.empty()) {
    notes.insert(notes.begin(), "Ceilings of " + state().result->device->name + " at the measured " +
                                    with_prefix(roofline.clock_hz, "Hz") + ".");
  }
  const QString text = wrapped(qs(joined(notes, " ")), ui_font(12), width() - left - edge - 8, 3);
  add_text(text, QPointF(left + 8, height() - 6), Qt::AlignLeft | Qt::AlignBottom, ui_font(12), theme().muted);
  return 8 + (line_height * static_cast<int>(text.count('\n') + 1));
}

void RooflineChart::lay_out_axes(const sheets::Roofline& roofline, const QMargins& margins) {
  axisRect()->setAutoMargins(QCP::msNone);
  axisRect()->setMargins(margins);
  const QRect area = rect().marginsRemoved(margins);
  style_axis(xAxis, "Operations a DRAM byte");
  style_axis(yAxis, "Operations a second");
  for (QCPAxis* axis : {xAxis, yAxis}) {
    const sheets::Span& span = axis == xAxis ? roofline.ops_per_byte : roofline.ops_per_second;
    axis->setScaleType(QCPAxis::stLogarithmic);
    axis->setTicker(axis == xAxis ? decade_ticker(span, area.width(), 52) : decade_ticker(span, area.height(), 22));
    axis->setRange(span.low, span.high);
  }
  // The layout is otherwise made at the next replot, too late for pixel_of().
  axisRect()->setOuterRect(rect());
}

QPointF RooflineChart::pixel_of(QPointF value) const {
  return {xAxis->coordToPixel(value.x()), yAxis->coordToPixel(value.y())};
}

void RooflineChart::add_roof_line(QPointF from, QPointF to) {
  QCPGraph* line = addGraph();
  line->setPen(QPen(theme().tint(theme().text, 0.7), 1.6));
  line->setData({from.x(), to.x()}, {from.y(), to.y()});
}

void RooflineChart::add_ceilings(const sheets::Roofline& roofline) {
  const sheets::Span& across = roofline.ops_per_byte;
  double free_from = 0;
  for (const sheets::Ceiling& ceiling : roofline.ceilings) {
    const double corner =
        roofline.dram_bytes_per_second ? ceiling.ops_per_second / *roofline.dram_bytes_per_second : across.low;
    add_roof_line({corner, ceiling.ops_per_second}, {across.high, ceiling.ops_per_second});
    const QPointF end = pixel_of(QPointF{across.high, ceiling.ops_per_second});
    const double y = std::max(end.y(), free_from);
    add_text(ceiling_text(ceiling), {end.x() + 8, y}, left_middle, ui_font(12), theme().text);
    free_from = y + line_height;
  }
}

void RooflineChart::add_slope(const sheets::Roofline& roofline) {
  if (!roofline.dram_bytes_per_second) return;
  const double bandwidth = *roofline.dram_bytes_per_second;
  const double top =
      roofline.ceilings.empty() ? roofline.ops_per_second.high : roofline.ceilings.front().ops_per_second;
  // SVG does not clip, so the line itself must end at the axes.
  const double low = std::max(roofline.ops_per_byte.low, roofline.ops_per_second.low / bandwidth);
  const double high = std::min(roofline.ops_per_byte.high, top / bandwidth);
  add_roof_line({low, low * bandwidth}, {high, high * bandwidth});
  const QLineF line(pixel_of(QPointF{low, low * bandwidth}), pixel_of(QPointF{high, high * bandwidth}));
  QString text = qs("DRAM  " + with_prefix(bandwidth, "B/s"));
  if (text_width(text, ui_font(12)) > line.length()) text = "DRAM";
  QCPItemText* label = add_text(text, line.center(), Qt::AlignHCenter | Qt::AlignBottom, ui_font(12), theme().text);
  label->setPadding({0, 0, 0, 7});
  label->setRotation(-line.angle());
}

QPointF RooflineChart::pixel_of(const sheets::RooflinePlace& place) const {
  const QPointF pixel = pixel_of(QPointF(place.ops_per_byte.value_or(xAxis->range().upper), place.ops_per_second));
  return place.ops_per_byte ? pixel : pixel - QPointF(10, 0);
}

void RooflineChart::add_dots(const sheets::Roofline& roofline) {
  for (auto entry = roofline.entries.begin(); entry != roofline.entries.end(); ++entry) {
    if (!entry->place) continue;
    const QPointF pixel = pixel_of(*entry->place);
    // A dot that later ones would cover is drawn larger, so that its rim shows.
    const auto covering = std::count_if(std::next(entry), roofline.entries.end(), [&](const auto& later) {
      return later.place && QLineF(pixel, pixel_of(*later.place)).length() < 4;
    });
    const double diameter = 12 + (5 * std::min(3.0, static_cast<double>(covering)));
    const QColor colour = theme().variant(entry->variant->ordinal);
    QCPGraph* dot = addGraph();
    dot->setLineStyle(QCPGraph::lsNone);
    dot->setScatterStyle({entry->place->ops_per_byte ? QCPScatterStyle::ssCircle : QCPScatterStyle::ssTriangle,
                          entry->wrong ? QPen(colour, 1.5) : QPen(theme().background, 0.8),
                          entry->wrong ? theme().background : colour, diameter});
    dot->addData(xAxis->pixelToCoord(pixel.x()), entry->place->ops_per_second);
    hotspots_.push_back({QRectF(pixel - QPointF(9, 9), QSizeF(18, 18)), qs(entry->detail)});
  }
}

QString RooflineChart::tip_at(QPoint position) const {
  constexpr qsizetype most = 6;
  QStringList tips;
  for (const Hotspot& hotspot : hotspots_) {
    if (hotspot.area.contains(position)) tips << hotspot.tip;
  }
  if (tips.size() > most) tips = tips.first(most) << QString("and %1 more").arg(tips.size() - most);
  return tips.join("\n\n");
}

RooflineView::RooflineView(QWidget* parent) : ResultView(parent), chart_(named(new RooflineChart, "Roofline")) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(chart_);
}

std::unique_ptr<Chart> RooflineView::make_chart() const { return std::make_unique<RooflineChart>(); }

void RooflineView::refresh() { chart_->present(state(), current_theme()); }

}  // namespace warpmeter::gui
