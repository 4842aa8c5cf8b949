#include "style/labels.hpp"

#include <QEvent>
#include <QPainter>
#include <utility>

#include "style/text.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

LineLabel::LineLabel(const QFont& font, bool muted) : font_(font), muted_(muted) {
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void LineLabel::set_text(const QString& text) {
  setToolTip(plain_tip(text));
  if (std::exchange(text_, text.simplified()) == text.simplified()) return;
  setAccessibleDescription(text_);
  update();
}

// A long text first gets smaller type, down to a size that still reads well.
void LineLabel::paintEvent(QPaintEvent* /*event*/) {
  QFont font = font_;
  while (font.pixelSize() > 15 && text_width(text_, font) > width()) font.setPixelSize(font.pixelSize() - 1);
  QPainter painter(this);
  painter.setPen(muted_ ? current_theme().muted : current_theme().text);
  const int lines = std::max(1, height() / QFontMetrics(font).height());
  if (lines == 1) {
    draw_text(painter, elided(text_, font, width()), font, rect());
    return;
  }
  const QStringList parts = wrapped(text_, font, width(), lines).split('\n');
  draw_lines(painter, parts, font, QRectF(0, 0, width(), height() / static_cast<double>(parts.size())));
}

Notice::Notice(Tone tone, const QString& id, QWidget* parent) : QLabel(parent), tone_(tone) {
  setObjectName(id);
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse);
  setMinimumWidth(1);  // A long word must not widen the window.
  restyle();
  hide();
}

void Notice::say(const QString& message) {
  constexpr qsizetype longest = 400;
  setText(message.size() > longest ? message.left(longest) + "…" : message);
  setAccessibleName(text());
  setVisible(!message.isEmpty());
}

void Notice::changeEvent(QEvent* event) {
  QLabel::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) restyle();
}

void Notice::restyle() {
  const EditColors colors(palette());
  QColor ink = colors.muted;
  if (tone_ != Tone::hint) ink = tone_ == Tone::error ? colors.error : colors.warning;
  if (palette().color(QPalette::WindowText) == ink) return;
  QPalette own;
  own.setColor(QPalette::WindowText, ink);
  setPalette(own);
}

}  // namespace warpmeter::gui
