#include "window/detail_tabs.hpp"

#include <QBoxLayout>
#include <QStackedWidget>

#include "code/code_view.hpp"
#include "counters/counters_view.hpp"
#include "editor/edit_panel.hpp"
#include "findings/findings_view.hpp"
#include "history/history_view.hpp"
#include "log/build_log_view.hpp"
#include "outputs/outputs_view.hpp"
#include "roofline/roofline_view.hpp"
#include "style/tab_bar.hpp"
#include "style/widgets.hpp"
#include "sweep/sweep_view.hpp"
#include "view/chart.hpp"
#include "window/run_actions.hpp"

namespace warpmeter::gui {

DetailTabs::DetailTabs(Session& session, RunActions& actions)
    : session_(&session), tabs_(named(new TabBar, "Views")), pages_(new QStackedWidget) {
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  auto* strip = new QHBoxLayout;
  strip->setContentsMargins(22, 0, 22, 0);
  strip->addWidget(tabs_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addLayout(strip);
  column->addWidget(pages_, 1);
  pages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  connect(tabs_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
  add_edit_and_code();
  add_sweep(actions);
  add_figures(actions);
  add_history();
  add_view<BuildLogView>("Build log");
  findings_ = new FindingsView(CardSize::whole, finding_actions());
  add_page("Findings", findings_);
}

FindingActions DetailTabs::finding_actions() {
  return {[this] { raise_page(findings_); },
          [this](const explain::Finding& finding, const explain::Place& place) {
            raise_page(code_);
            code_->show_variants(finding.variants.front(),
                                 finding.against.empty() ? finding.variants.back() : finding.against, place.launch);
            code_->show_line(place.source);
          },
          [this](const explain::Finding& finding) { session_->test(finding); }};
}

void DetailTabs::add_page(const QString& title, QWidget* page) {
  pages_->addWidget(named(page, title + " view"));
  tabs_->addTab(title);
}

template <class View>
View* DetailTabs::add_view(const QString& title) {
  auto* view = new View;
  add_page(title, view);
  connect(session_, &Session::state_changed, view, [this, view] { view->set_state(session_->state()); });
  return view;
}

void DetailTabs::raise_page(QWidget* page) { tabs_->setCurrentIndex(pages_->indexOf(page)); }

void DetailTabs::show_editor() { raise_page(editor_); }

void DetailTabs::add_edit_and_code() {
  auto* code = code_ = add_view<CodeView>("Code");
  auto* edit = editor_ = new EditPanel(session_->draft());
  add_page("Edit", edit);
  connect(session_, &Session::built, edit, &EditPanel::show_result);
  connect(session_, &Session::refused, edit, &EditPanel::show_error);
  connect(session_, &Session::editing_wanted, this, &DetailTabs::show_editor);

  connect(code, &CodeView::edit_wanted, this, [this, edit](SourceLine line) {
    raise_page(edit);
    edit->go_to(line);
  });
  connect(code, &CodeView::stalls_wanted, session_, &Session::run_with_stalls);
  connect(code, &CodeView::architecture_wanted, session_, &Session::compile_for);
  connect(session_, &Session::compiled_for, code, &CodeView::show_compiled);
  connect(session_, &Session::not_compiled_for, code, &CodeView::show_compile_error);
  connect(session_, &Session::diagnosed, code, [this, code] {
    QStringList archs;
    for (const std::string& arch : session_->diagnosis()->archs) archs << qs(arch);
    code->set_architectures(archs);
    code->set_can_measure(session_->can_run());
  });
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
