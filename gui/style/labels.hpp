#pragma once

#include <QLabel>
#include <QWidget>
#include <cstdint>

namespace warpmeter::gui {

/// One line of plain text that is elided to fit, with the whole of it as the tool tip. Given the height, a
/// long text wraps first.
class LineLabel : public QWidget {
 public:
  explicit LineLabel(const QFont& font, bool muted = false);

  void set_text(const QString& text);
  [[nodiscard]] const QString& text() const { return text_; }
  [[nodiscard]] QSize sizeHint() const override { return {0, QFontMetrics(font_).height()}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QFont font_;
  bool muted_;
  QString text_;
};

/// A few lines of plain text, hidden while there is nothing to say.
class Notice : public QLabel {
 public:
  enum class Tone : std::uint8_t { hint, warning, error };

  Notice(Tone tone, const QString& id, QWidget* parent = nullptr);

  void say(const QString& message);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void restyle();

  Tone tone_;
};

}  // namespace warpmeter::gui
