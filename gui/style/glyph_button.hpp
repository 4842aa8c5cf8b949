#pragma once

#include <QToolButton>
#include <cstdint>

namespace warpmeter::gui {

enum class Glyph : std::uint8_t { plus, copy, up, down, cross, search, undo, sidebar };

/// A small flat button whose sign is drawn in the palette's colour, so that it suits any theme and scale.
class GlyphButton : public QToolButton {
 public:
  /// `purpose` is both the tooltip and the accessible name.
  GlyphButton(Glyph glyph, const QString& id, const QString& purpose, QWidget* parent = nullptr);

  void set_glyph(Glyph glyph);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Glyph glyph_;
};

}  // namespace warpmeter::gui
