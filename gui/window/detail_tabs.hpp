#pragma once

#include "export/figure.hpp"
#include "lesson/lesson.hpp"
#include "sheets/pictures.hpp"
#include "style/drawer.hpp"

class QStackedWidget;

namespace warpmeter::gui {

class FindingsView;
class InsideView;
class RunActions;
struct FindingActions;
class Session;

/// The drawer under the charts: the detailed views, each connected to the session.
class DetailTabs : public Drawer {
  Q_OBJECT

 public:
  DetailTabs(Session& session, RunActions& actions, const FindingActions& finding_actions);

  /// The views' charts that have something to show for this state.
  [[nodiscard]] std::vector<Subject> subjects() const;
  [[nodiscard]] FindingsView& findings() { return *findings_; }
  [[nodiscard]] const InsideView& inside() const { return *inside_; }
  /// The lesson's chart that is most like the open page; with none open, the waterfall.
  [[nodiscard]] lesson::ChartKind chart_on_show() const;

  /// Opens the drawer at this page, and asks to be seen.
  void raise_page(QWidget* page);
  void raise_tab(int index);
  void show_picture(const sheets::PictureChoice& choice);

 signals:
  void raised();
  void open_wanted(const std::shared_ptr<const Result>& result);

 private:
  void add_page(const QString& title, QWidget* page);
  template <class View>
  View* add_view(const QString& title);
  void add_sweep(RunActions& actions);
  void add_tuning(RunActions& actions);
  void add_figures(RunActions& actions);
  void add_history();

  Session* session_;
  FindingsView* findings_ = nullptr;
  InsideView* inside_ = nullptr;
  QStackedWidget* pages_;
  std::vector<Subject> subjects_;
};

}  // namespace warpmeter::gui
