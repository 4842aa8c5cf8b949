#include "style/tab_bar.hpp"

#include <QPainter>
#include <algorithm>

#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

constexpr int padding = 10;

}  // namespace

TabBar::TabBar(QWidget* parent) : QTabBar(parent) {
  setDrawBase(false);
  setExpanding(false);
  setUsesScrollButtons(true);
}

void TabBar::set_marks_current(bool marks) {
  marks_current_ = marks;
  update();
}

QSize TabBar::tabSizeHint(int index) const {
  return {
      std::min(240, QFontMetrics(ui_font(13, QFont::DemiBold)).size(Qt::TextShowMnemonic, tabText(index)).width()) + 22,
      tab_height};
}

// In a narrow view the tabs move closer together, before any has to be scrolled to.
QSize TabBar::minimumTabSizeHint(int index) const { return tabSizeHint(index) - QSize(15, 0); }

void TabBar::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = current_theme();
  QPainter painter(this);
  for (int i = 0; i < count(); ++i) {
    const bool current = i == currentIndex() && (marks_current_ || hasFocus());
    const QRect area(tabRect(i).topLeft(), tabSizeHint(i) - QSize(20, 0));
    painter.setFont(ui_font(13, current ? QFont::DemiBold : QFont::Normal));
    painter.setPen(current ? theme.text : theme.muted);
    painter.drawText(area, Qt::AlignCenter | Qt::TextHideMnemonic,
                     painter.fontMetrics().elidedText(tabText(i), Qt::ElideRight, area.width(), Qt::TextShowMnemonic));
    const int thickness = hasFocus() ? 3 : 2;
    if (current) painter.fillRect(area.left(), area.bottom() + 1 - thickness, area.width(), thickness, theme.accent);
  }
}

FlatTabs::FlatTabs(const QString& id, const QString& spoken, QWidget* parent) : QTabBar(parent) {
  named(this, id, spoken);
  setExpanding(false);
  setDrawBase(false);
}

QSize FlatTabs::tabSizeHint(int index) const {
  constexpr int widest = 220;
  const int text = fontMetrics().size(Qt::TextShowMnemonic, tabText(index)).width() + 1;
  return {std::min(text, widest) + (2 * padding), fontMetrics().height() + padding};
}

QSize FlatTabs::minimumTabSizeHint(int index) const { return tabSizeHint(index); }

void FlatTabs::paintEvent(QPaintEvent* /*event*/) {
  const EditColors colors(palette());
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  for (int i = 0; i < count(); ++i) {
    const bool current = i == currentIndex();
    if (current) {
      painter.setPen(hasFocus() ? QPen(colors.accent) : QPen(Qt::NoPen));
      painter.setBrush(current_theme().tint(colors.text, 0.11));
      painter.drawRoundedRect(QRectF(tabRect(i)).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    }
    const QRect room = tabRect(i).adjusted(padding, 0, -padding, 0);
    painter.setPen(current ? colors.text : colors.muted);
    painter.drawText(room, Qt::AlignCenter | Qt::TextShowMnemonic,
                     fontMetrics().elidedText(tabText(i), Qt::ElideMiddle, room.width(), Qt::TextShowMnemonic));
  }
}

}  // namespace warpmeter::gui
