#include "window/layouts.hpp"

#include <QSettings>

#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

QString setting_of(Layout layout, const char* part) { return "window/" + qs(name_of(layout)) + "/" + part; }

}  // namespace

Layouts::Layouts(QObject* parent) : QObject(parent) {
  add_action(Layout::compare, "&Compare", "The charts, the waterfall and the findings", {Qt::ALT | Qt::Key_1});
  add_action(Layout::edit, "&Edit", "The editor, with the results beside it",
             {Qt::ALT | Qt::Key_2, Qt::CTRL | Qt::Key_2});
  add_action(Layout::code, "C&ode", "Source, PTX and SASS", {Qt::ALT | Qt::Key_3, Qt::CTRL | Qt::Key_1});
  library_.setCheckable(true);
  library_.setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
  library_.setToolTip("Show or hide the library and the list of variants (Ctrl+Shift+B)");
  connect(&library_, &QAction::triggered, this, &Layouts::show_library);

  const QSettings settings;
  for (const Layout layout : all_values<Layout>()) {
    folds_.at(static_cast<std::size_t>(layout)) = {
        settings.value(setting_of(layout, "library"), layout == Layout::compare).toBool(),
        settings.value(setting_of(layout, "details"), false).toBool()};
    if (settings.value("window/layout").toString() == qs(name_of(layout))) current_ = layout;
  }
  announce();
}

void Layouts::add_action(Layout layout, const QString& text, const QString& purpose, const QList<QKeySequence>& keys) {
  QAction* action = actions_.addAction(text);
  action->setCheckable(true);
  action->setShortcuts(keys);
  action->setToolTip(purpose + " (" + keys.front().toString() + ")");
  connect(action, &QAction::triggered, this, [this, layout] { choose(layout); });
}

void Layouts::choose(Layout layout) {
  if (std::exchange(current_, layout) != layout) announce();
}

void Layouts::show_library(bool shown) {
  if (std::exchange(folds().library, shown) != shown) announce();
}

void Layouts::show_details(bool shown) {
  if (std::exchange(folds().details, shown) != shown) announce();
}

void Layouts::announce() {
  actions().at(static_cast<qsizetype>(current_))->setChecked(true);
  library_.setChecked(shows_library());
  emit changed();
}

void Layouts::save() const {
  QSettings settings;
  settings.setValue("window/layout", qs(name_of(current_)));
  for (const Layout layout : all_values<Layout>()) {
    const auto& [library, details] = folds_.at(static_cast<std::size_t>(layout));
    settings.setValue(setting_of(layout, "library"), library);
    settings.setValue(setting_of(layout, "details"), details);
  }
}

}  // namespace warpmeter::gui
