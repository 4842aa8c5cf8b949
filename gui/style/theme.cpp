#include "style/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>
#include <array>

#include "sheets/panels.hpp"

namespace warpmeter::gui {
namespace {

/// Fusion draws a field's border darker than the window, which on a dark window cannot be seen.
class Style final : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if ((element != PE_FrameLineEdit && element != PE_IndicatorCheckBox) || !current_theme().dark) return;
    const Theme& theme = dark_theme();
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option->state.testFlag(State_HasFocus) ? theme.accent : theme.tint(theme.text, 0.24));
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
    painter->restore();
  }
};

QPalette palette_of(const Theme& theme) {
  QPalette palette(theme.dark ? theme.tint(theme.text, 0.1) : theme.background, theme.panel);
  palette.setColor(QPalette::Base, theme.background);
  palette.setColor(QPalette::AlternateBase, theme.panel);
  palette.setColor(QPalette::ToolTipBase, theme.panel);
  palette.setColor(QPalette::Mid, theme.line);
  palette.setColor(QPalette::PlaceholderText, theme.muted);
  palette.setColor(QPalette::Link, theme.accent);
  palette.setColor(QPalette::Highlight, theme.accent);
  palette.setColor(QPalette::HighlightedText, theme.background);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, theme.text);
    palette.setColor(QPalette::Disabled, role, theme.tint(theme.text, 0.4));
  }
  return palette;
}

}  // namespace

QColor Theme::variant(std::size_t ordinal) const {
  // Neighbours are far apart in lightness.
  constexpr std::array strengths{0.9, 0.3, 0.6, 0.18, 0.75, 0.45};
  if (grey) return tint(text, strengths.at(ordinal % strengths.size()));
  const QColor colour(sheets::variant_colour(ordinal));
  return dark && qGray(colour.rgb()) < 100 ? colour.lighter(135) : colour;
}

QColor Theme::tint(const QColor& colour, double strength) const {
  const auto mix = [&](int from, int to) { return qRound(from + (strength * (to - from))); };
  return {mix(background.red(), colour.red()), mix(background.green(), colour.green()),
          mix(background.blue(), colour.blue())};
}

const Theme& light_theme() {
  static const Theme theme{false, 0xffffff, 0xf4f5f7, 0x1b2130, 0x636c80, 0xdde1e7, 0x0b62c4, 0xb3440b, 0xfff2d1};
  return theme;
}

const Theme& dark_theme() {
  static const Theme theme{true, 0x171a21, 0x20242d, 0xe6e9ef, 0x98a1b3, 0x353b48, 0x5ca8ff, 0xffa066, 0x473d1f};
  return theme;
}

Theme in_grey(Theme theme) {
  theme.warning = theme.accent = theme.text;
  for (QColor* colour : {&theme.background, &theme.panel, &theme.text, &theme.muted, &theme.line, &theme.accent,
                         &theme.warning, &theme.highlight}) {
    const int level = qGray(colour->rgb());
    *colour = QColor(level, level, level);
  }
  theme.grey = true;
  return theme;
}

const Theme& current_theme() {
  return QApplication::palette().window().color().lightness() < 128 ? dark_theme() : light_theme();
}

void apply_theme(const Theme& theme) {
  if (dynamic_cast<Style*>(QApplication::style()) == nullptr) QApplication::setStyle(new Style);
  QApplication::setFont(ui_font());
  QApplication::setPalette(palette_of(theme));
  QToolTip::setPalette(palette_of(theme));
}

void toggle_theme() { apply_theme(current_theme().dark ? light_theme() : dark_theme()); }

QFont ui_font(int pixels, QFont::Weight weight) {
  QFont font("Inter");
  font.setStyleHint(QFont::SansSerif);
  font.setPixelSize(pixels);
  font.setWeight(weight);
  // Hinting would change the widths of text with the scale at which it is drawn.
  font.setHintingPreference(QFont::PreferVerticalHinting);
  return font;
}

QFont code_font(int pixels) {
  QFont font("JetBrains Mono");
  font.setStyleHint(QFont::Monospace, QFont::PreferNoShaping);
  font.setPixelSize(pixels);
  return font;
}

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
