#include "window/detail_tabs.hpp"

#include <QStackedWidget>
#include <QTabBar>

#include "counters/counters_view.hpp"
#include "findings/findings_view.hpp"
#include "history/history_view.hpp"
#include "inside/inside_view.hpp"
#include "inside/picture_chart.hpp"
#include "log/build_log_view.hpp"
#include "outputs/outputs_view.hpp"
#include "roofline/roofline_view.hpp"
#include "style/glossary.hpp"
#include "style/widgets.hpp"
#include "sweep/sweep_view.hpp"
#include "tune/tuning_view.hpp"
#include "view/chart.hpp"
#include "window/run_actions.hpp"

namespace warpmeter::gui {

DetailTabs::DetailTabs(Session& session, RunActions& actions, const FindingActions& finding_actions)
    : Drawer("Views", "Views"), session_(&session), pages_(new QStackedWidget) {
  pages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  set_body(pages_);
  connect(&tabs(), &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
  add_sweep(actions);
  add_figures(actions);
  add_history();
  add_view<BuildLogView>("Build log");
  findings_ = new FindingsView(CardSize::whole, finding_actions);
  add_page("Findings", findings_);
  add_tuning(actions);
  inside_ = add_view<InsideView>("Inside");
  subjects_.push_back(picture_subject("inside", [this] { return inside_->choice(); }));
}

void DetailTabs::add_page(const QString& title, QWidget* page) {
  pages_->addWidget(named(page, title + " view"));
  const QMap<QString, QStringList> terms{{"Sweep", {"Sweep"}},
                                         {"Outputs", {"Output check", "ULP"}},
                                         {"Counters", {"Counter"}},
                                         {"Roofline", {"Roofline"}},
                                         {"Findings", {"Finding"}}};
  tabs().setTabToolTip(tabs().addTab(title), plain_tip(glossary(terms.value(title))));
}

template <class View>
View* DetailTabs::add_view(const QString& title) {
  auto* view = new View;
  add_page(title, view);
  connect(session_, &Session::state_changed, view, [this, view] { view->set_state(session_->state()); });
  return view;
}

lesson::ChartKind DetailTabs::chart_on_show() const {
  if (!isVisible() || !is_open()) return lesson::ChartKind::waterfall;
  if (dynamic_cast<SweepView*>(pages_->currentWidget()) != nullptr) return lesson::ChartKind::sweep;
  return dynamic_cast<OutputsView*>(pages_->currentWidget()) != nullptr ? lesson::ChartKind::outputs
                                                                        : lesson::ChartKind::all;
}

void DetailTabs::show_picture(const sheets::PictureChoice& choice) {
  inside_->show_picture(choice);
  raise_page(inside_);
}

void DetailTabs::raise_page(QWidget* page) { raise_tab(pages_->indexOf(page)); }

// The layout may change for it, and each layout has its own fold.
void DetailTabs::raise_tab(int index) {
  emit raised();
  open_tab(index);
}

void DetailTabs::add_sweep(RunActions& actions) {
  auto* sweep = add_view<SweepView>("Sweep");
  sweep->set_can_measure(false);
  subjects_.push_back({"sweep", [sweep] { return sweep->make_chart(); }});
  connect(sweep, &SweepView::point_chosen, session_, &Session::set_point);
  connect(sweep, &SweepView::run_point_wanted, &actions, &RunActions::run_point);
  connect(&actions, &RunActions::sweep_started, this, [this, sweep] { raise_page(sweep); });
  connect(session_, &Session::diagnosed, sweep, [this, sweep] { sweep->set_can_measure(session_->can_run()); });
}

void DetailTabs::add_tuning(RunActions& actions) {
  auto* tuning = add_view<TuningView>("Tuning");
  connect(tuning, &TuningView::write_wanted, session_, &Session::write_winner);
  connect(&actions, &RunActions::tuning_started, this, [this, tuning] { raise_page(tuning); });
}

void DetailTabs::add_figures(RunActions& actions) {
  auto* outputs = add_view<OutputsView>("Outputs");
  auto* counters = add_view<CountersView>("Counters");
  auto* roofline = add_view<RooflineView>("Roofline");
  subjects_.push_back({"outputs", [outputs] { return outputs->make_chart(); }});
  subjects_.push_back({"roofline", [roofline] { return roofline->make_chart(); }});
  connect(counters, &CountersView::extra_metrics_changed, &actions, &RunActions::set_extra_metrics);
}

void DetailTabs::add_history() {
  auto* history = add_view<HistoryView>("History");
  connect(session_, &Session::worth_keeping, history, &HistoryView::add_run);
  connect(history, &HistoryView::open_wanted, this, &DetailTabs::open_wanted);
}

std::vector<Subject> DetailTabs::subjects() const {
  const Result* result = session_->state().result.get();
  std::vector<Subject> subjects = subjects_;
  std::erase_if(subjects, [&](const Subject& subject) {
    return result == nullptr || (subject.name == "sweep" && result->axes.empty());
  });
  return subjects;
}

}  // namespace warpmeter::gui
