#include "edit/edit_colors.hpp"

#include <QPalette>

#include "style/theme.hpp"

namespace warpmeter::gui {

EditColors::EditColors(const QPalette& palette)
    : paper(palette.color(QPalette::Active, QPalette::Base)),
      text(palette.color(QPalette::Active, QPalette::Text)),
      accent(palette.color(QPalette::Active, QPalette::Highlight)),
      muted(current_theme().muted) {
  const bool dark = paper.lightness() < text.lightness();
  keyword = QColor(dark ? 0x79b8ff : 0x0b5cc4);
  builtin = QColor(dark ? 0xcfa8ff : 0x7a3db8);
  number = QColor(dark ? 0xf2b36f : 0x9c5400);
  string = QColor(dark ? 0x7fd1a3 : 0x0a7350);
  error = QColor(dark ? 0xff9088 : 0xb8231b);
  warning = QColor(dark ? 0xe8c05c : 0x805b00);
}

}  // namespace warpmeter::gui
