#pragma once

#include <QSplitter>

#include "findings/finding_card.hpp"
#include "lesson/first_draft.hpp"

namespace warpmeter::gui {

class CodeView;
class ComparisonView;
class DetailTabs;
class EditPanel;
class FindingsView;
class Layouts;
class LibraryList;
class RunActions;
class Session;
class TableView;
class VariantPicker;

/// All that lies between the run bar and the status line. Each view is made once and connected to the session, and a
/// layout only shows some of them, so switching keeps every caret and scroll position.
class Workspace : public QSplitter {
 public:
  Workspace(Session& session, RunActions& actions, Layouts& layouts);

  [[nodiscard]] LibraryList& library() const { return *library_; }
  [[nodiscard]] ComparisonView& comparison() const { return *comparison_; }
  [[nodiscard]] DetailTabs& details() const { return *details_; }
  [[nodiscard]] EditPanel& editor() const { return *editor_; }

  [[nodiscard]] QAction* duplicate_action() const { return duplicate_; }

  /// The chart, the picture and the line that the user is looking at.
  [[nodiscard]] lesson::OnShow on_show() const;

  /// The splitters, and the tab of each drawer.
  void save_arrangement() const;

 private:
  [[nodiscard]] FindingActions finding_actions();
  void lay_out(RunActions& actions);
  void restore_arrangement();
  void connect_comparison();
  void connect_findings();
  void connect_editor();
  void connect_code();
  void duplicate_kernel();
  void follow_result();
  void follow_layout();
  void show_parts();

  Session* session_;
  Layouts* layouts_;
  LibraryList* library_;
  VariantPicker* variants_;
  QWidget* sidebar_;
  EditPanel* editor_;
  FindingsView* cards_;
  ComparisonView* comparison_;
  TableView* table_;
  CodeView* code_;
  DetailTabs* details_;
  QSplitter* beside_;  ///< The editor, and the results.
  QSplitter* down_;    ///< The charts, and the details.
  QAction* duplicate_;
  bool shows_table_ = false;
};

}  // namespace warpmeter::gui
