#include "window/layout_switch.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

#include "style/text.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

class Segment final : public QToolButton {
 public:
  explicit Segment(QAction* action) {
    setDefaultAction(action);
    named(this, action->iconText() + " layout");
    setFixedSize(qCeil(text_width(action->iconText(), ui_font(13, QFont::DemiBold))) + 22, 26);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const Theme& theme = current_theme();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(theme.accent) : Qt::NoPen);
    painter.setBrush(theme.tint(theme.accent, isChecked() ? 0.2 : 0.07 * static_cast<int>(underMouse())));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    painter.setPen(theme.text);
    draw_text(painter, defaultAction()->iconText(), ui_font(13, isChecked() ? QFont::DemiBold : QFont::Normal), rect(),
              Qt::AlignCenter);
  }
};

}  // namespace

LayoutSwitch::LayoutSwitch(const QList<QAction*>& actions) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(2, 2, 2, 2);
  row->setSpacing(0);
  for (QAction* action : actions) row->addWidget(new Segment(action));
}

void LayoutSwitch::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = current_theme();
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(theme.tint(theme.text, 0.24));
  painter.setBrush(theme.background);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
}

}  // namespace warpmeter::gui
