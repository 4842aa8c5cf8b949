#include "style/glyph_button.hpp"

#include <QPainter>

#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

/// About the origin, within 6 units of it.
void draw(QPainter& painter, Glyph glyph) {
  const auto line = [&](std::initializer_list<QPointF> points) { painter.drawPolyline(QPolygonF(QList(points))); };
  switch (glyph) {
    case Glyph::plus:
      line({{-5, 0}, {5, 0}});
      line({{0, -5}, {0, 5}});
      break;
    case Glyph::copy:
      painter.drawRoundedRect(QRectF(-2, -2, 7.5, 7.5), 1.5, 1.5);
      line({{-5, 2}, {-5, -5}, {2, -5}});
      break;
    case Glyph::up: line({{-4, 2}, {0, -2}, {4, 2}}); break;
    case Glyph::down: line({{-4, -2}, {0, 2}, {4, -2}}); break;
    case Glyph::cross:
      line({{-3.5, -3.5}, {3.5, 3.5}});
      line({{-3.5, 3.5}, {3.5, -3.5}});
      break;
    case Glyph::search:
      painter.drawEllipse(QPointF(-1, -1), 4, 4);
      line({{2, 2}, {5.5, 5.5}});
      break;
    case Glyph::sidebar:
      painter.drawRoundedRect(QRectF(-6, -5, 12, 10), 1.5, 1.5);
      line({{-2, -5}, {-2, 5}});
      break;
    case Glyph::undo:
      line({{-2, -5}, {-5, -2}, {-2, 1}});
      line({{-5, -2}, {2, -2}});
      painter.drawArc(QRectF(-1.5, -2, 7, 7), -90 * 16, 180 * 16);
      line({{2, 5}, {-1, 5}});
      break;
  }
}

}  // namespace

GlyphButton::GlyphButton(Glyph glyph, const QString& id, const QString& purpose, QWidget* parent)
    : QToolButton(parent), glyph_(glyph) {
  named(this, id, purpose);
  setToolTip(purpose);
  setAutoRaise(true);
  setFixedSize(24, 24);
  // A click then ends the edit of a field before the button acts.
  setFocusPolicy(Qt::StrongFocus);
}

void GlyphButton::set_glyph(Glyph glyph) {
  glyph_ = glyph;
  update();
}

void GlyphButton::paintEvent(QPaintEvent* event) {
  QToolButton::paintEvent(event);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setOpacity(isEnabled() ? 0.8 : 0.25);
  painter.setPen(
      QPen(palette().brush(QPalette::Active, QPalette::WindowText), 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.translate(QRectF(rect()).center());
  draw(painter, glyph_);
}

}  // namespace warpmeter::gui
