#pragma once

#include <QIcon>
#include <QLabel>
#include <QString>
#include <string_view>

namespace warpmeter::gui {

inline QString qs(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

/// A label that never reads its text as markup. A muted one takes the theme's second text colour.
QLabel* plain_label(const QString& text = {}, bool muted = false);

/// Tool tips guess whether they hold markup. This one shows the text as it is, line ends included.
QString plain_tip(const QString& text);

/// For buttons, tabs and menus, where & would mark a shortcut.
QString plain_caption(QString text);

/// A rounded square in a variant's colour.
QIcon swatch(const QColor& colour);

/// A column with no margins. The part at `stretched` takes the spare height.
QWidget* stacked(std::initializer_list<QWidget*> parts, int stretched);

/// Names a control for tests and for screen readers.
template <class Widget>
Widget* named(Widget* widget, const QString& id, const QString& spoken) {
  widget->setObjectName(id);
  widget->setAccessibleName(spoken);
  return widget;
}

/// Gives a widget the name by which screen readers and tests find it.
template <class Widget>
Widget* named(Widget* widget, const QString& name) {
  return named(widget, name, name);
}

}  // namespace warpmeter::gui
