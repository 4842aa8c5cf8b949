#pragma once

#include <QObject>
#include <vector>

namespace warpmeter::gui {

class DetailTabs;
class Session;
class TableView;

/// Shows the table's view in place of the comparison's while the result is an instruction table. The table needs the
/// height, so the detailed views shrink to their tabs until one is chosen.
class TableSwitch : public QObject {
 public:
  TableSwitch(Session& session, TableView& table, std::vector<QWidget*> replaced, DetailTabs& details);

 private:
  void follow_result();
  void fold_details(bool folded);

  Session* session_;
  TableView* table_;
  std::vector<QWidget*> replaced_;
  DetailTabs* details_;
};

}  // namespace warpmeter::gui
