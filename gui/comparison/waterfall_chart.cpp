#include "comparison/waterfall_chart.hpp"

#include "style/glossary.hpp"
#include "style/text.hpp"

namespace warpmeter::gui {
namespace {

using Kind = sheets::WaterfallBar::Kind;

constexpr int title_height = 28;
constexpr double value_width = 78;

QFont font_of(const sheets::WaterfallBar& bar) {
  return ui_font(13, bar.kind == Kind::variant ? QFont::DemiBold : QFont::Normal);
}

}  // namespace

sheets::WaterfallSheet WaterfallChart::sheet_of(const ViewState& state) {
  return state.result ? sheets::waterfall_sheet(explain::ladder_of(*state.result, state.comparison()))
                      : sheets::WaterfallSheet{};
}

int WaterfallChart::least_height(std::size_t bars) { return title_height + 4 + (19 * static_cast<int>(bars)); }

int WaterfallChart::roomy_height(std::size_t bars) { return title_height + 4 + (44 * static_cast<int>(bars)); }

QString WaterfallChart::tip_at(QPoint /*position*/) const { return glossary({"Waterfall", "Cut", "Headroom"}); }

void WaterfallChart::populate() {
  if (sheet_.bars.empty()) {
    show_message("No waterfall: it needs a run with cuts, and a gap with a cause.");
    return;
  }
  axisRect()->setVisible(false);
  const QFont heading = ui_font(14, QFont::DemiBold);
  add_text(qs(sheet_.title), {0, 11}, Qt::AlignLeft | Qt::AlignVCenter, heading, theme().text);
  add_text(elided(qs(sheet_.note), ui_font(11), width() - text_width(qs(sheet_.title), heading) - 20),
           {width() - 1.0, 12}, Qt::AlignRight | Qt::AlignVCenter, ui_font(11), theme().muted);
  add_box({0, title_height - 6.0, static_cast<double>(width()), 1}, theme().line);

  double left = 0;
  for (const sheets::WaterfallBar& bar : sheet_.bars)
    left = std::max(left, text_width(printable_line(qs(bar.label)), font_of(bar)));
  left = std::min(left, 0.4 * width()) + 18;
  const double row = (std::min(height(), roomy_height(sheet_.bars.size())) - title_height - 4.0) /
                     static_cast<double>(sheet_.bars.size());
  const auto x_of = [&](double ns) { return left + ((width() - left - value_width) * ns / sheet_.longest_ns); };
  double top = title_height;
  for (const sheets::WaterfallBar& bar : sheet_.bars) {
    const QRectF box(x_of(bar.low_ns()), top + (0.12 * row), std::max(1.5, x_of(bar.high_ns()) - x_of(bar.low_ns())),
                     0.76 * row);
    add_text(elided(printable_line(qs(bar.label)), font_of(bar), left - 16), {0, box.center().y()},
             Qt::AlignLeft | Qt::AlignVCenter, font_of(bar), theme().text);
    add_bar(bar, box);
    if (&bar != &sheet_.bars.back()) add_box({x_of(bar.to_ns) - 0.5, box.bottom(), 1, 0.24 * row}, theme().muted);
    top += row;
  }
}

// Steps are grey, so that colours stay the variants'. An estimate is only outlined.
void WaterfallChart::add_bar(const sheets::WaterfallBar& bar, const QRectF& box) {
  const QColor step = theme().tint(theme().text, bar.kind == Kind::measured ? 0.72 : 0.16);
  QCPItemRect* item = add_box(box, bar.kind == Kind::variant ? theme().variant(bar.ordinal) : step);
  if (bar.kind == Kind::estimated) item->setPen(QPen(theme().tint(theme().text, 0.72), 1, Qt::DashLine));
  add_text(qs(bar.value), {box.right() + 7, box.center().y()}, Qt::AlignLeft | Qt::AlignVCenter, font_of(bar),
           theme().text);
}

}  // namespace warpmeter::gui
