#pragma once

#include "findings/finding_card.hpp"

class QScrollArea;

namespace warpmeter::gui {

/// Brief cards side by side under the charts, or whole ones in a column. It builds them only while it can be seen.
class FindingsView : public QWidget {
 public:
  FindingsView(CardSize size, FindingActions actions);

  void present(const Explanation& explanation);
  /// Why nothing can be tested now; empty where it can.
  void set_obstacle(const QString& obstacle);

 protected:
  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void rebuild();
  [[nodiscard]] QString why_empty() const;

  CardSize size_;
  FindingActions actions_;
  Explanation explanation_;
  QString obstacle_;
  QScrollArea* scroller_ = nullptr;
  QWidget* cards_ = nullptr;
  bool outdated_ = true;
};

}  // namespace warpmeter::gui
