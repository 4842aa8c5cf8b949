#pragma once

#include "view/result_view.hpp"
#include "workflow/regrouping.hpp"

class QComboBox;
class QListWidget;
class QToolButton;

namespace warpmeter::gui {

/// A check box for each variant of the group, the menu that regroups them, and the choice of baseline. An unticked
/// variant is hidden, and left out of the next run.
class VariantPicker : public ResultView {
  Q_OBJECT

 public:
  VariantPicker();

  /// Nothing is regrouped during a run, whose figures would undo that.
  void set_busy(bool busy);

 signals:
  void choices_changed(const explain::Choices& choices);
  void baseline_chosen(const std::string& name);
  void regrouping_wanted(const warpmeter::workflow::Regrouping& change);

 protected:
  void refresh() override;

 private:
  void send_ticks();

  QListWidget* list_;
  QToolButton* regroup_;
  QComboBox* baseline_;
};

}  // namespace warpmeter::gui
