#pragma once

#include <QTimer>
#include <QWidget>

namespace warpmeter::gui {

class Draft;
class Notice;

/// Shows while a source of the draft is damaged, and offers the repair.
class RepairBar : public QWidget {
 public:
  explicit RepairBar(Draft& draft);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void look_for_damage();
  void offer_repair();

  Draft* draft_;
  Notice* notice_;
  QTimer pause_;
};

}  // namespace warpmeter::gui
