#pragma once

#include <QWidget>

namespace warpmeter::gui {

/// Joined buttons, one for each of a group of checkable actions.
class LayoutSwitch : public QWidget {
 public:
  explicit LayoutSwitch(const QList<QAction*>& actions);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace warpmeter::gui
