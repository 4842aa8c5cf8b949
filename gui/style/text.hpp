#pragma once

#include <QFont>
#include <QRectF>
#include <QStringList>

class QPainter;

/// Measuring, fitting and drawing plain text. Shaping it is most of the cost of a repaint, and Qt does that anew for
/// each question, so these remember the lines that they have shaped. They are for the GUI thread only.
namespace warpmeter::gui {

/// Without control characters, and with right-to-left names isolated. Whatever draws a user's words takes them so.
QString printable_text(const QString& text);
/// Likewise, on one line.
inline QString printable_line(const QString& text) { return printable_text(text).simplified(); }

QSizeF line_size(const QString& line, const QFont& font);
inline double text_width(const QString& line, const QFont& font) { return line_size(line, font).width(); }

/// The text on one line of at most `width` pixels.
QString elided(const QString& text, const QFont& font, double width, Qt::TextElideMode mode = Qt::ElideRight);

/// Breaks text into lines of at most `width` pixels, and elides what does not fit in `most_lines`.
QString wrapped(const QString& text, const QFont& font, double width, int most_lines);
/// Drops sentences from its end until it fits in `most_lines`, or only the first is left.
QString whole_sentences(const QString& text, const QFont& font, double width, int most_lines);

/// With the painter's pen, in the middle of the box's height. It is not clipped.
void draw_text(QPainter& painter, const QString& line, const QFont& font, const QRectF& box,
               Qt::Alignment alignment = Qt::AlignLeft);
/// The first line in that box, and each further one a box lower.
void draw_lines(QPainter& painter, const QStringList& lines, const QFont& font, QRectF box);

}  // namespace warpmeter::gui
