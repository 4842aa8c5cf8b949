#pragma once

#include <QTextLayout>
#include <memory>

#include "presenter/canvas.hpp"

namespace warpmeter::gui {

/// Text is not shrunk below this.
constexpr int least_pixels = 9;

/// Text that has been broken into lines. It is never read as markup.
struct SetText {
  std::unique_ptr<QTextLayout> layout;
  double height = 0;
};

SetText set_prose(const lesson::Prose& prose, double width, const Type& type, Qt::Alignment alignment = Qt::AlignLeft);
/// A line that is too long goes on, indented, in the next.
SetText set_code(const CodeText& code, double width, int pixels);

/// The code font, with widths that do not change with the scale at which it is drawn.
QFont scalable_code_font(int pixels);

}  // namespace warpmeter::gui
