#include "comparison/comparison_chart.hpp"

#include "explain/replay.hpp"
#include "explain/wording.hpp"
#include "style/glossary.hpp"
#include "style/names.hpp"
#include "style/text.hpp"
#include "style/widgets.hpp"
#include "text/units.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {
namespace {

constexpr int heading_height = 32;
constexpr int footer_height = 38;
constexpr int panel_gap = 24;
constexpr int name_indent = 20;
constexpr int two_line_row = 34;
constexpr int value_gap = 8;

/// Leaves `room`, a share of the width, free for the longest bar's value.
QCPRange range_of(const sheets::Panel& panel, bool logarithmic, double room) {
  double least = std::numeric_limits<double>::max();
  double most = 0;
  for (const auto& bar : panel.bars) {
    if (!bar || bar->value.value <= 0) continue;
    least = std::min(least, bar->value.low);
    most = std::max(most, bar->start.value_or(0) + bar->value.high);
  }
  if (most == 0) return {logarithmic ? 0.1 : 0, 1};
  if (!logarithmic) return {0, most / (1 - room)};
  const double lower = std::pow(10, std::floor(std::log10(least / 1.3)));
  return {lower, lower * std::pow(most / lower, 1 / (1 - room))};
}

}  // namespace

ComparisonChart::ComparisonChart(sheets::PanelOptions options, std::optional<std::size_t> only) : options_(options) {
  set_panels(only ? std::vector{*only} : std::vector<std::size_t>{0, 1, 2});
}

void ComparisonChart::set_panels(std::vector<std::size_t> panels) {
  panels_ = std::move(panels);
  plotLayout()->clear();
  plotLayout()->setColumnSpacing(panel_gap);
  plotLayout()->setAutoMargins(QCP::msNone);
  for (int column = 0; column < std::ssize(panels_); ++column) {
    auto* area = new QCPAxisRect(this);
    area->setAutoMargins(QCP::msNone);
    area->setMinimumMargins({});
    area->setMargins({});
    area->setMinimumSize(1, 1);
    for (QCPAxis* axis : area->axes()) {
      axis->setLayer("axes");
      axis->grid()->setLayer("grid");
    }
    plotLayout()->addElement(0, column, area);
  }
}

int ComparisonChart::least_height(std::size_t rows) {
  return heading_height + footer_height + (19 * static_cast<int>(rows));
}
int ComparisonChart::roomy_height(std::size_t rows) {
  return heading_height + footer_height + (110 * static_cast<int>(rows));
}

void ComparisonChart::populate() {
  comparison_ = state().comparison();
  if (comparison_.rows.empty()) {
    show_message(state().result ? "No variant is ticked." : "The charts appear here after a run.");
    return;
  }
  statuses_.clear();
  for (const explain::Row& row : comparison_.rows)
    statuses_ << qs(sheets::row_status(*state().result, comparison_, row));
  lay_out();
  for (std::size_t row = 0; row < comparison_.rows.size(); ++row) add_label(row);
  const auto panels = sheets::panels_of(*state().result, comparison_, options_);
  for (int column = 0; column < std::ssize(panels_); ++column) {
    const sheets::Panel& panel = panels.at(panels_.begin()[column]);
    const int left = geometry_.label_width + (column * (geometry_.panel_width + panel_gap));
    add_heading(panel, left);
    add_values(panel, axisRect(column), left);
    add_footer(panel, left);
  }
}

void ComparisonChart::lay_out() {
  const int rows = static_cast<int>(comparison_.rows.size());
  const int columns = static_cast<int>(panels_.size());
  geometry_.top = heading_height;
  geometry_.row_height =
      std::max(1, (std::min(height(), roomy_height(comparison_.rows.size())) - heading_height - footer_height) / rows);
  geometry_.bottom = geometry_.top + (rows * geometry_.row_height);
  double widest_name = 0;
  double widest_status = text_width("10.0× slower · agrees", ui_font(12));
  for (const explain::Row& row : comparison_.rows)
    widest_name = std::max(widest_name, text_width(qs(row.variant->name), ui_font(14, QFont::DemiBold)));
  for (const QString& status : statuses_) widest_status = std::max(widest_status, text_width(status, ui_font(12)));
  const double wanted =
      geometry_.row_height >= two_line_row ? std::max(widest_name, widest_status) : widest_name + widest_status + 10;
  geometry_.label_width = static_cast<int>(std::min(name_indent + wanted + panel_gap, 0.31 * width()));
  // Where the names need the room, the verdicts stand without the checks. A wrong output has no verdict before it.
  if (geometry_.row_height < two_line_row && name_indent + wanted > geometry_.label_width) {
    for (QString& status : statuses_) status = status.section(" · ", 0, 0);
  }
  geometry_.panel_width = std::max(1, (width() - geometry_.label_width - ((columns - 1) * panel_gap)) / columns);
  plotLayout()->setMargins({geometry_.label_width, geometry_.top, 0, std::max(0, height() - geometry_.bottom)});
}

void ComparisonChart::add_label(std::size_t row) {
  const explain::Row& entry = comparison_.rows[row];
  const bool two_lines = geometry_.row_height >= two_line_row;
  const QString status = statuses_.at(static_cast<qsizetype>(row));
  const QFont font = ui_font(two_lines ? 14 : 12, QFont::DemiBold);
  const double y = geometry_.centre(row) - (two_lines && !status.isEmpty() ? 8 : 0);
  const double right = geometry_.label_width - 12;
  const double room = right - name_indent - (two_lines ? 0 : text_width(status, ui_font(12)) + 8);
  const QColor colour = entry.error() || entry.output.is_wrong() ? theme().warning : theme().muted;
  add_square({6, y}, 11, theme().variant(entry.variant->ordinal));
  add_text(elided_name(qs(entry.variant->name), variant_names(state()), font, room), {name_indent, y},
           Qt::AlignLeft | Qt::AlignVCenter, font, theme().text);
  if (two_lines) {
    add_text(status, {name_indent, y + 17}, Qt::AlignLeft | Qt::AlignVCenter, ui_font(12), colour);
  } else {
    add_text(status, {right, y}, Qt::AlignRight | Qt::AlignVCenter, ui_font(12), colour);
  }
}

void ComparisonChart::add_heading(const sheets::Panel& panel, int left) {
  const QFont font = ui_font(14, QFont::DemiBold);
  const bool fits = panel.short_title.empty() || text_width(qs(panel.title), font) <= geometry_.panel_width;
  const QString title = elided(qs(fits ? panel.title : panel.short_title), font, geometry_.panel_width);
  const double right = left + geometry_.panel_width - 1;
  QString caption = qs(panel.caption) + (options_.logarithmic ? ", log" : "");
  const double room = geometry_.panel_width - text_width(title, font) - 6;
  // The scale matters more than the rest of the caption.
  if (text_width(caption, ui_font(11)) > room && options_.scale != sheets::Scale::per_operation)
    caption = options_.logarithmic ? "log" : "";
  add_text(title, QPointF(left, 12), Qt::AlignLeft | Qt::AlignVCenter, font, theme().text);
  add_text(elided(caption, ui_font(11), room), {right, 13}, Qt::AlignRight | Qt::AlignVCenter, ui_font(11),
           theme().muted);
  auto* rule = new QCPItemLine(this);
  rule->setClipToAxisRect(false);
  rule->setAntialiased(false);
  rule->setPen(QPen(theme().line));
  for (QCPItemPosition* end : rule->positions()) end->setType(QCPItemPosition::ptAbsolute);
  rule->start->setCoords(left, heading_height - 6);
  rule->end->setCoords(right, heading_height - 6);
}

void ComparisonChart::add_footer(const sheets::Panel& panel, int left) {
  const QFont font = ui_font(11);
  QPointF at(left, geometry_.bottom + 8);
  add_text(wrapped(qs(panel.note), font, geometry_.panel_width, 2), at, Qt::AlignLeft | Qt::AlignTop, font,
           theme().muted);
  for (const sheets::Family family : all_values<sheets::Family>()) {
    const auto visible = [&](const auto& bar) {
      return bar && bar->parts && bar->parts->at(static_cast<std::size_t>(family)) > 0.01 * bar->value.value;
    };
    if (options_.logarithmic || std::ranges::none_of(panel.bars, visible)) continue;
    const QString name = qs(name_of(family)).section(", ", geometry_.panel_width < 150 ? -1 : 0);
    const double needed = 13 + text_width(name, font);
    if (at.x() + needed > left + geometry_.panel_width) at = QPointF(left, at.y() + 15);
    add_square(at + QPointF(4.5, 7), 9, family_colour(family));
    add_text(name, at + QPointF(13, 0), Qt::AlignLeft | Qt::AlignTop, font, theme().muted);
    at.rx() += needed + 9;
  }
}

void ComparisonChart::add_values(const sheets::Panel& panel, QCPAxisRect* area, int left) {
  const QFont font = ui_font(geometry_.row_height >= two_line_row ? 13 : 12);
  const double gap = options_.logarithmic ? 1.5 * value_gap : value_gap;
  double widest = 0;
  const bool two_lines = geometry_.row_height >= two_line_row;
  for (const auto& bar : panel.bars) {
    if (!bar) continue;
    widest =
        std::max({widest, text_width(qs(bar->label), font), two_lines ? text_width(qs(bar->remark), ui_font(11)) : 0});
  }
  const QCPRange range =
      range_of(panel, options_.logarithmic, std::min(0.7, (widest + gap + 2) / geometry_.panel_width));
  QCPAxis* rows = area->axis(QCPAxis::atLeft);
  QCPAxis* values = area->axis(QCPAxis::atBottom);
  for (QCPAxis* axis : {rows, values}) style_axis(axis);
  rows->setTicks(false);
  rows->setTickLabels(false);
  rows->grid()->setVisible(false);
  rows->setRangeReversed(true);
  rows->setRange(-0.5, static_cast<double>(panel.bars.size()) - 0.5);
  values->setBasePen(Qt::NoPen);
  values->setTickLabels(false);
  values->setScaleType(options_.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  values->setRange(range);
  // On a log axis, a line marks each factor of ten.
  values->grid()->setVisible(options_.logarithmic);
  values->setTicker(options_.logarithmic ? QSharedPointer<QCPAxisTicker>(new QCPAxisTickerLog)
                                         : QSharedPointer<QCPAxisTicker>::create());
  values->ticker()->setTickCount(20);

  for (std::size_t row = 0; row < panel.bars.size(); ++row) {
    const auto& bar = panel.bars[row];
    if (!bar) continue;
    const double high = std::max(bar->start.value_or(0) + bar->value.high, range.lower);
    const double share =
        options_.logarithmic ? std::log(high / range.lower) / std::log(range.upper / range.lower) : high / range.upper;
    if (bar->value.value > 0) add_mark(*bar, row, area);
    const bool remarked = !bar->remark.empty() && (two_lines || bar->label.empty());
    const QPointF at(left + (share * geometry_.panel_width) + gap, geometry_.centre(row));
    const QPointF apart(0, remarked && !bar->label.empty() ? 8 : 0);
    add_text(qs(bar->label), at - apart, Qt::AlignLeft | Qt::AlignVCenter, font, theme().text);
    if (remarked) add_text(qs(bar->remark), at + apart, Qt::AlignLeft | Qt::AlignVCenter, ui_font(11), theme().muted);
  }
}

void ComparisonChart::add_mark(const sheets::Bar& bar, std::size_t row, QCPAxisRect* area) {
  const QColor colour = theme().variant(comparison_.rows[row].variant->ordinal);
  QCPAbstractPlottable* mark = nullptr;
  if (options_.logarithmic) {
    QCPGraph* dot = addGraph(area->axis(QCPAxis::atLeft), area->axis(QCPAxis::atBottom));
    dot->addData(static_cast<double>(row), bar.value.value);
    dot->setScatterStyle({QCPScatterStyle::ssCircle, colour,
                          comparison_.rows[row].output.is_wrong() ? theme().background : colour,
                          std::min(12.0, 0.55 * geometry_.row_height)});
    mark = dot;
  } else if (bar.parts) {
    QCPBars* below = nullptr;
    for (const sheets::Family family : all_values<sheets::Family>()) {
      const double part = bar.parts->at(static_cast<std::size_t>(family));
      if (part == 0) continue;
      QCPBars* piece = add_bar(area, row, part, family_colour(family));
      piece->setStackingGap(0);

      piece->moveAbove(std::exchange(below, piece));
    }
  } else if (bar.start) {
    add_bar(area, row, bar.value.value, colour)->setBaseValue(*bar.start);
  } else {
    mark = add_bar(area, row, bar.value.value, colour);
  }
  if (mark == nullptr || bar.value.low == bar.value.high) return;
  auto* interval = new QCPErrorBars(mark->keyAxis(), mark->valueAxis());
  interval->setDataPlottable(mark);
  interval->addData(bar.value.value - bar.value.low, bar.value.high - bar.value.value);
  interval->setSymbolGap(0);
  interval->setWhiskerWidth(7);
  interval->setPen(QPen(theme().text));
}

QCPBars* ComparisonChart::add_bar(QCPAxisRect* area, std::size_t row, double value, const QColor& colour) const {
  auto* bar = new QCPBars(area->axis(QCPAxis::atLeft), area->axis(QCPAxis::atBottom));
  bar->addData(static_cast<double>(row), value);
  bar->setWidth(std::min(0.68, 58.0 / geometry_.row_height));
  bar->setAntialiasedFill(false);
  bar->setAntialiased(false);
  bar->setPen(QPen(colour));  // The outline keeps a bar that is under a pixel long in sight.
  // A wrong variant's figures are shown, and must not look like a result.
  bar->setBrush(comparison_.rows[row].output.is_wrong() ? theme().tint(colour, 0.15) : colour);
  return bar;
}

void ComparisonChart::add_square(QPointF centre, double side, const QColor& colour) {
  add_box(QRectF(centre - QPointF(side / 2, side / 2), QSizeF(side, side)), colour);
}

// Shades of slate, since colour is kept for the variants.
QColor ComparisonChart::family_colour(sheets::Family family) const {
  constexpr std::array strengths{0.92, 0.68, 0.48, 0.30, 0.14};
  const QColor slate(theme().dark ? 0xd5dcea : 0x2c3850);
  return theme().tint(theme().grey ? theme().text : slate, strengths.at(static_cast<std::size_t>(family)));
}

std::vector<double> ComparisonChart::plotted(std::size_t panel) const {
  std::vector<double> values(comparison_.rows.size());
  for (QCPAbstractPlottable* mark : axisRect(static_cast<int>(panel))->plottables()) {
    if (qobject_cast<QCPErrorBars*>(mark) != nullptr) continue;
    values.at(static_cast<std::size_t>(mark->interface1D()->dataMainKey(0))) += mark->interface1D()->dataMainValue(0);
  }
  return values;
}

QString ComparisonChart::tip_at(QPoint position) const {
  if (comparison_.rows.empty() || position.y() >= geometry_.bottom) return {};
  if (position.y() < geometry_.top) {
    constexpr std::array terms{"GPU time", "Instructions executed", "Throughput"};
    for (int column = static_cast<int>(panels_.size()) - 1; column >= 0; --column) {
      if (position.x() >= axisRect(column)->left()) return glossary({terms.at(panels_.begin()[column])});
    }
    return glossary({"Variant", "Baseline", "Verdict"});
  }
  return qs(sheets::row_details(comparison_.rows.begin()[(position.y() - geometry_.top) / geometry_.row_height]));
}

}  // namespace warpmeter::gui
