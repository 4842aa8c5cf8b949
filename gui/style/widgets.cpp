#include "style/widgets.hpp"

#include <QBoxLayout>
#include <QPainter>

namespace warpmeter::gui {

QLabel* plain_label(const QString& text, bool muted) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  if (muted) label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QString plain_tip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString plain_caption(QString text) { return text.replace('&', "&&"); }

QIcon swatch(const QColor& colour) {
  QPixmap pixmap(48, 48);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawRoundedRect(QRectF(7, 7, 34, 34), 9, 9);
  painter.end();
  return pixmap;
}

QWidget* stacked(std::initializer_list<QWidget*> parts, int stretched) {
  auto* whole = new QWidget;
  auto* column = new QVBoxLayout(whole);
  column->setContentsMargins({});
  column->setSpacing(0);
  for (QWidget* part : parts) column->addWidget(part, column->count() == stretched ? 1 : 0);
  return whole;
}

}  // namespace warpmeter::gui
