#pragma once

#include <QWidget>

class QMenu;

namespace warpmeter::gui {

/// The ways to begin, above the first example's charts. The window shows it when it is started with nothing to open.
class StartPage : public QWidget {
  Q_OBJECT

 public:
  StartPage(QAction* open, QAction* paste, QAction* run_program);

 signals:
  void lesson_chosen(const QString& name);

 private:
  QMenu* make_lesson_menu();
};

}  // namespace warpmeter::gui
