#pragma once

#include <QColor>

class QPalette;

namespace warpmeter::gui {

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
