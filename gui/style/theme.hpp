#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

class QPalette;

namespace warpmeter::gui {

struct Theme {
  bool dark = false;
  QColor background;  ///< Of content.
  QColor panel;       ///< Of bars and the library.
  QColor text;
  QColor muted;
  QColor line;
  QColor accent;
  QColor warning;
  QColor highlight;  ///< Behind linked lines.
  bool grey = false;

  /// By Variant::ordinal.
  [[nodiscard]] QColor variant(std::size_t ordinal) const;
  /// Between the background (0) and a colour (1).
  [[nodiscard]] QColor tint(const QColor& colour, double strength) const;
};

const Theme& light_theme();
const Theme& dark_theme();
/// For printing in black and white.
Theme in_grey(Theme theme);
/// The application's.
const Theme& current_theme();

/// Sets the application's style, palette and font. Widgets hear of it through QEvent::PaletteChange.
void apply_theme(const Theme& theme);
void toggle_theme();

/// Sizes are in pixels, so that a figure is laid out alike on a screen, in a PNG and in a PDF.
QFont ui_font(int pixels = 13, QFont::Weight weight = QFont::Normal);
QFont code_font(int pixels = 12);

/// The colours of the editor and the forms, which suit the palette whether it is light or dark.
struct EditColors {
  explicit EditColors(const QPalette& palette);

  QColor paper;
  QColor text;
  QColor accent;
  QColor muted;
  QColor keyword;
  QColor builtin;
  QColor number;
  QColor string;
  QColor error;
  QColor warning;
};

}  // namespace warpmeter::gui
