#include "style/drawer.hpp"

#include <QBoxLayout>
#include <QPainter>

#include "style/glyph_button.hpp"
#include "style/tab_bar.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

Drawer::Drawer(const QString& id, const QString& spoken)
    : tabs_(named(new TabBar, id, spoken)),
      fold_(new GlyphButton(Glyph::up, "Fold " + id, tr("Open or fold the %1").arg(spoken.toLower()))),
      header_(new QHBoxLayout) {
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  header_->setContentsMargins(22, 1, 10, 0);
  header_->setSpacing(2);
  header_->addWidget(tabs_, 1);
  header_->addWidget(fold_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(header_);
  connect(fold_, &QToolButton::clicked, this, [this] { set_open(!open_); });
  connect(tabs_, &QTabBar::tabBarClicked, this, [this](int index) {
    if (index >= 0) set_open(!open_ || index != tabs_->currentIndex());
  });
  // Adding the first tab changes the current one too.
  connect(tabs_, &QTabBar::currentChanged, this, [this] {
    if (isVisible()) set_open(true);
  });
}

QTabBar& Drawer::tabs() const { return *tabs_; }

void Drawer::set_body(QWidget* body) {
  body_ = body;
  static_cast<QBoxLayout*>(layout())->addWidget(body, 1);
  show_fold();
}

void Drawer::add_button(QWidget* button) { header_->insertWidget(header_->count() - 1, button); }

void Drawer::set_open(bool open) {
  if (std::exchange(open_, open) == open) return;
  show_fold();
  emit toggled(open);
}

void Drawer::open_tab(int index) {
  tabs_->setCurrentIndex(index);
  set_open(true);
}

// The splitter keeps the height that the drawer had, and returns to it when the limit is lifted.
void Drawer::show_fold() {
  body_->setVisible(open_);
  tabs_->set_marks_current(open_);
  fold_->set_glyph(open_ ? Glyph::down : Glyph::up);
  setMaximumHeight(open_ ? QWIDGETSIZE_MAX : TabBar::tab_height + header_->contentsMargins().top());
}

void Drawer::paintEvent(QPaintEvent* /*event*/) { QPainter(this).fillRect(0, 0, width(), 1, current_theme().line); }

}  // namespace warpmeter::gui
