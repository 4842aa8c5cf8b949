#pragma once

#include <QWidget>

#include "export/figure.hpp"

class QStackedWidget;
class QTabBar;

namespace warpmeter::gui {

class ResultView;
class CodeView;
class EditPanel;
class FindingsView;
class RunActions;
struct FindingActions;
class Session;

/// The lower half of the window: the editor and the detailed views, each connected to the session.
class DetailTabs : public QWidget {
  Q_OBJECT

 public:
  DetailTabs(Session& session, RunActions& actions);

  [[nodiscard]] QTabBar& tabs() const { return *tabs_; }
  /// The views' charts that have something to show for this state.
  [[nodiscard]] std::vector<Subject> subjects() const;

  /// What a click on a finding does, here or under the charts.
  [[nodiscard]] FindingActions finding_actions();
  [[nodiscard]] FindingsView& findings() { return *findings_; }

  void show_editor();
  EditPanel& editor() { return *editor_; }

 signals:
  void open_wanted(const std::shared_ptr<const Result>& result);

 private:
  void add_page(const QString& title, QWidget* page);
  template <class View>
  View* add_view(const QString& title);
  void raise_page(QWidget* page);
  void add_edit_and_code();
  void add_sweep(RunActions& actions);
  void add_figures(RunActions& actions);
  void add_history();

  Session* session_;
  CodeView* code_ = nullptr;
  FindingsView* findings_ = nullptr;
  QTabBar* tabs_;
  QStackedWidget* pages_;
  EditPanel* editor_ = nullptr;
  std::vector<Subject> subjects_;
};

}  // namespace warpmeter::gui
