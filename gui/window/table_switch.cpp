#include "window/table_switch.hpp"

#include <QTabBar>

#include "document/session.hpp"
#include "table/beside_box.hpp"
#include "table/table_view.hpp"
#include "window/detail_tabs.hpp"

namespace warpmeter::gui {

TableSwitch::TableSwitch(Session& session, TableView& table, std::vector<QWidget*> replaced, DetailTabs& details)
    : QObject(&table), session_(&session), table_(&table), replaced_(std::move(replaced)), details_(&details) {
  table.hide();
  connect(&session, &Session::state_changed, this, &TableSwitch::follow_result);
  connect(&session, &Session::worth_keeping, &table.beside(), &BesideBox::offer);
  connect(&details.tabs(), &QTabBar::currentChanged, this, [this] { fold_details(false); });
  connect(&details.tabs(), &QTabBar::tabBarClicked, this, [this](int index) {
    const bool open = details_->maximumHeight() == QWIDGETSIZE_MAX;
    fold_details(open && !table_->isHidden() && index == details_->tabs().currentIndex());
  });
}

void TableSwitch::follow_result() {
  const ViewState& state = session_->state();
  const bool wanted = state.result && is_table(state.result->experiment);
  table_->set_state(wanted ? state : ViewState{});
  if (wanted != table_->isHidden()) return;
  for (QWidget* widget : replaced_) widget->setHidden(wanted);
  table_->setVisible(wanted);
  fold_details(wanted);
}

void TableSwitch::fold_details(bool folded) {
  details_->setMaximumHeight(folded ? details_->tabs().sizeHint().height() : QWIDGETSIZE_MAX);
}

}  // namespace warpmeter::gui
