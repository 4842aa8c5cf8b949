#include "window/start_page.hpp"

#include <QBoxLayout>
#include <QMenu>
#include <QPainter>
#include <QToolButton>

#include "library/library.hpp"
#include "style/glyph_button.hpp"
#include "style/labels.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

/// A large button, with a line that explains it.
class Tile final : public QToolButton {
 public:
  Tile(const QString& title, const QString& detail, QAction* action = nullptr) {
    if (action != nullptr) setDefaultAction(action);
    named(this, title);
    setAccessibleDescription(detail);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setFixedHeight(52);
    setCursor(Qt::PointingHandCursor);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const Theme& theme = current_theme();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(isEnabled() && (hasFocus() || underMouse()) ? theme.accent : theme.line);
    painter.setBrush(theme.background);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
    const double room = width() - 24;
    const QFont bold = ui_font(14, QFont::DemiBold);
    painter.setPen(isEnabled() ? theme.accent : theme.muted);
    draw_text(painter, elided(accessibleName(), bold, room), bold, {12, 7, room, 20});
    painter.setPen(theme.muted);
    draw_text(painter, elided(isEnabled() ? accessibleDescription() : "This needs a GPU", ui_font(12), room),
              ui_font(12), {12, 27, room, 18});
  }
};

}  // namespace

StartPage::StartPage(QAction* open, QAction* paste, QAction* run_program) {
  named(this, "Start page");
  auto* welcome = new LineLabel(ui_font(13));
  welcome->set_text(
      "Warpmeter times CUDA kernels against each other, and finds out why one is faster. Start here, or "
      "explore the example below.");
  auto* dismiss = new GlyphButton(Glyph::cross, "Close start page", "Close the start page");
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
  auto* lessons = new Tile("Take a lesson", "Slides with real measurements; no GPU needed");
  lessons->setMenu(make_lesson_menu());
  lessons->setPopupMode(QToolButton::InstantPopup);

  auto* heading = new QHBoxLayout;
  heading->addWidget(welcome, 1);
  heading->addWidget(dismiss);
  auto* tiles = new QHBoxLayout;
  tiles->setSpacing(10);
  for (Tile* tile : {lessons, new Tile("Open a kernel", "A .cu file, an experiment or a result", open),
                     new Tile("Paste a kernel", "Its launch and arguments are guessed", paste),
                     new Tile("Run a program", "Measure what a script or a binary launches", run_program)})
    tiles->addWidget(tile, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(16, 0, 12, 10);
  column->setSpacing(3);
  column->addLayout(heading);
  column->addLayout(tiles);
  setFocusProxy(lessons);
  hide();
}

QMenu* StartPage::make_lesson_menu() {
  auto* menu = named(new QMenu(this), "Lessons");
  for (const library::Entry& entry : library::entries()) {
    if (!entry.lesson) continue;
    menu->addAction(plain_caption(qs(entry.bundle.parsed.library.label)), this,
                    [this, name = qs(entry.name)] { emit lesson_chosen(name); });
  }
  return menu;
}

}  // namespace warpmeter::gui
