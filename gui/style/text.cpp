#include "style/text.hpp"

#include <QCache>
#include <QCoreApplication>
#include <QFontMetricsF>
#include <QPainter>
#include <QTextBoundaryFinder>
#include <QTextLayout>
#include <memory>
#include <utility>

#include "text/printable.hpp"

namespace warpmeter::gui {
namespace {

using Shapes = QCache<std::pair<QString, QFont>, QTextLayout>;

Shapes& shapes() {
  constexpr qsizetype most_lines = 2000;
  static Shapes cache(most_lines);
  // Fonts must not outlive the application.
  [[maybe_unused]] static const bool emptied_at_exit = (qAddPostRoutine([] { cache.clear(); }), true);
  return cache;
}

/// It holds until the next call.
QTextLine shaped(const QString& line, const QFont& font) {
  const std::pair key(line, font);
  if (const QTextLayout* known = shapes().object(key)) return known->lineAt(0);
  auto layout = std::make_unique<QTextLayout>(line, font);
  layout->setCacheEnabled(true);
  layout->beginLayout();
  const QTextLine whole = layout->createLine();
  layout->endLayout();
  shapes().insert(key, layout.release());
  return whole;
}

}  // namespace

QString printable_text(const QString& text) { return QString::fromStdString(printable(text.toStdString(), true)); }

QSizeF line_size(const QString& line, const QFont& font) {
  const QTextLine whole = shaped(line, font);
  return {whole.horizontalAdvance(), whole.ascent() + whole.descent()};
}

QString elided(const QString& text, const QFont& font, double width, Qt::TextElideMode mode) {
  const QString flat = printable_line(text);
  return text_width(flat, font) <= width ? flat : QFontMetricsF(font).elidedText(flat, mode, width);
}

QString wrapped(const QString& text, const QFont& font, double width, int most_lines) {
  QString flat = printable_line(text);
  if (text_width(flat, font) <= width) return flat;
  QTextLayout layout(flat, font);
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  layout.setTextOption(option);
  layout.setCacheEnabled(true);
  layout.beginLayout();
  QStringList lines;
  for (QTextLine line = layout.createLine(); line.isValid() && lines.size() < most_lines; line = layout.createLine()) {
    line.setLineWidth(width);
    const QString rest = flat.mid(line.textStart());
    lines << (lines.size() + 1 == most_lines ? elided(rest, font, width) : rest.left(line.textLength()).trimmed());
  }
  layout.endLayout();
  return lines.join('\n');
}

QString whole_sentences(const QString& text, const QFont& font, double width, int most_lines) {
  QTextBoundaryFinder sentences(QTextBoundaryFinder::Sentence, text);
  sentences.toEnd();
  QString kept = text;
  while (wrapped(kept, font, width, most_lines + 1).count('\n') >= most_lines && sentences.toPreviousBoundary() > 0)
    kept = text.left(sentences.position()).trimmed();
  return kept;
}

void draw_text(QPainter& painter, const QString& line, const QFont& font, const QRectF& box, Qt::Alignment alignment) {
  const QTextLine whole = shaped(line, font);
  const double spare = box.width() - whole.horizontalAdvance();
  QPointF at(box.left(), box.center().y() - ((whole.ascent() + whole.descent()) / 2));
  if (alignment.testFlag(Qt::AlignRight)) at.rx() += spare;
  if (alignment.testFlag(Qt::AlignHCenter)) at.rx() += spare / 2;
  whole.draw(&painter, at);
}

void draw_lines(QPainter& painter, const QStringList& lines, const QFont& font, QRectF box) {
  for (const QString& line : lines) {
    draw_text(painter, line, font, box);
    box.translate(0, box.height());
  }
}

}  // namespace warpmeter::gui
