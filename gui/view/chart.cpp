#include "view/chart.hpp"

#include <QToolTip>
#include <utility>

#include "os/trace.hpp"
#include "style/text.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

namespace {

/// On the screen, a plain line of text is drawn without being shaped again.
class Label final : public QCPItemText {
 public:
  using QCPItemText::QCPItemText;

 protected:
  void draw(QCPPainter* painter) override {
    if (painter->modes().testFlag(QCPPainter::pmVectorized) || rotation() != 0 || !padding().isNull() ||
        text().contains('\n')) {
      QCPItemText::draw(painter);
      return;
    }
    const QSizeF size = line_size(text(), font());
    const QRectF box(0, 0, qCeil(size.width()), qCeil(size.height()));
    const QPoint corner = getTextDrawPoint({}, box, positionAlignment()).toPoint();
    painter->setPen(color());
    draw_text(*painter, text(), font(), box.translated(position->pixelPosition() + corner), textAlignment());
  }
};

/// A new item belongs to the first axis rectangle, and would be clipped to it and hidden with it.
void set_free(QCPAbstractItem* item) {
  item->setClipAxisRect(nullptr);
  item->setClipToAxisRect(false);
  item->setLayer("overlay");
}

}  // namespace

Chart::Chart(QWidget* parent) : QCustomPlot(parent) {
  setAutoAddPlottableToLegend(false);
  setPlottingHints(QCP::phNone);
  // Nothing here is redrawn apart from the rest, so a second buffer would only cost a pass over every pixel.
  layer("overlay")->setMode(QCPLayer::lmLogical);
  setFocusPolicy(Qt::NoFocus);
  // QCustomPlot has queued a first drawing, for which a chart that is never shown would keep a buffer of its size.
  setViewport({0, 0, 1, 1});
}

void Chart::present(const ViewState& state, const Theme& theme) {
  state_ = state;
  theme_ = theme;
  rebuild();
}

void Chart::set_faded(bool faded) {
  if (std::exchange(faded_, faded) != faded) update();
}

void Chart::rebuild() {
  // A drawer that opens is empty for a moment, and QCustomPlot cannot paint into no pixels.
  setViewport({{}, size().expandedTo({1, 1})});
  setBackground(theme_.background);
  clearItems();
  clearPlottables();
  for (QCPAxisRect* area : axisRects()) area->setVisible(true);
  populate();
  if (isVisible()) replot(rpQueuedReplot);
}

QString Chart::tip_at(QPoint /*position*/) const { return {}; }

void Chart::style_axis(QCPAxis* axis, const QString& label) const {
  axis->setBasePen(QPen(theme_.tint(theme_.muted, 0.6)));
  axis->setTickPen(Qt::NoPen);
  axis->setSubTicks(false);
  axis->setTickLabelFont(ui_font(12));
  axis->setTickLabelColor(theme_.muted);
  axis->setLabelFont(ui_font(12));
  axis->setLabelColor(theme_.muted);
  axis->setLabel(printable_line(label));
  axis->grid()->setPen(QPen(theme_.tint(theme_.line, 0.7)));
  axis->grid()->setZeroLinePen(Qt::NoPen);
}

QCPItemText* Chart::add_text(const QString& text, QPointF pixel, Qt::Alignment alignment, const QFont& font,
                             const QColor& colour) {
  auto* item = new Label(this);
  set_free(item);
  item->position->setType(QCPItemPosition::ptAbsolute);
  item->position->setCoords(pixel);
  item->setPositionAlignment(alignment);
  item->setTextAlignment(alignment & Qt::AlignHorizontal_Mask);
  item->setText(printable_text(text));
  item->setFont(font);
  item->setColor(colour);
  return item;
}

QCPItemRect* Chart::add_box(const QRectF& pixels, const QColor& colour) {
  auto* box = new QCPItemRect(this);
  set_free(box);
  box->setAntialiased(false);
  box->setPen(Qt::NoPen);
  box->setBrush(colour);
  for (QCPItemPosition* corner : box->positions()) corner->setType(QCPItemPosition::ptAbsolute);
  box->topLeft->setCoords(pixels.topLeft());
  box->bottomRight->setCoords(pixels.bottomRight());
  return box;
}

void Chart::show_message(const QString& text) {
  for (QCPAxisRect* area : axisRects()) area->setVisible(false);
  add_text(wrapped(text, ui_font(), std::min(620, width() - 32), 6), QRectF(rect()).center(), Qt::AlignCenter,
           ui_font(), theme_.muted);
}

bool Chart::event(QEvent* event) {
  if (event->type() == QEvent::Paint) return os::traced("painting a chart", [&] { return QCustomPlot::event(event); });
  if (event->type() != QEvent::ToolTip) return QCustomPlot::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), plain_tip(tip_at(help->pos())), this);
  return true;
}

void Chart::paintEvent(QPaintEvent* event) {
  QCustomPlot::paintEvent(event);
  if (faded_) QPainter(this).fillRect(rect(), QColor::fromRgba(theme_.background.rgb() & 0x8cffffff));
}

void Chart::resizeEvent(QResizeEvent* event) {
  rebuild();
  if (!size().isEmpty()) QCustomPlot::resizeEvent(event);
}

}  // namespace warpmeter::gui
