#include "window/workspace.hpp"

#include <QBoxLayout>
#include <QSettings>
#include <QTabBar>

#include "code/code_view.hpp"
#include "comparison/comparison_view.hpp"
#include "editor/edit_panel.hpp"
#include "editor/editor_tabs.hpp"
#include "findings/findings_view.hpp"
#include "inside/inside_view.hpp"
#include "os/errors.hpp"
#include "style/questions.hpp"
#include "style/widgets.hpp"
#include "table/beside_box.hpp"
#include "table/table_view.hpp"
#include "window/detail_tabs.hpp"
#include "window/layouts.hpp"
#include "window/library_list.hpp"
#include "window/program_pane.hpp"
#include "window/run_actions.hpp"
#include "window/status_display.hpp"
#include "window/variant_picker.hpp"

namespace warpmeter::gui {

Workspace::Workspace(Session& session, RunActions& actions, Layouts& layouts)
    : session_(&session),
      layouts_(&layouts),
      library_(new LibraryList),
      variants_(new VariantPicker),
      sidebar_(stacked({library_, variants_}, 0)),
      editor_(new EditPanel(session.draft())),
      cards_(named(new FindingsView(CardSize::brief, finding_actions()), "Finding cards")),
      comparison_(new ComparisonView(cards_)),
      table_(new TableView),
      code_(named(new CodeView, "Code view")),
      details_(new DetailTabs(session, actions, finding_actions())),
      beside_(named(new QSplitter(Qt::Horizontal), "Editor splitter")),
      down_(named(new QSplitter(Qt::Vertical), "Views splitter")),
      duplicate_(new QAction("Duplicate as &rival", this)) {
  lay_out(actions);
  restore_arrangement();
  connect_comparison();
  connect_findings();
  connect_editor();
  connect_code();
  connect(&layouts, &Layouts::changed, this, &Workspace::follow_layout);
  connect(details_, &Drawer::toggled, &layouts, &Layouts::show_details);
  connect(details_, &DetailTabs::raised, this, [this] {
    if (layouts_->current() == Layout::code) layouts_->choose(Layout::compare);
  });
  show_parts();
}

FindingActions Workspace::finding_actions() {
  return {[this] { details_->raise_page(&details_->findings()); },
          [this](const explain::Finding& finding, const explain::Place& place) {
            layouts_->choose(Layout::code);
            code_->show_variants(finding.variants.front(),
                                 finding.against.empty() ? finding.variants.back() : finding.against, place.launch);
            code_->show_line(place.source);
          },
          [this](const explain::Finding& finding) { session_->test(finding); },
          [this](const sheets::PictureChoice& picture) { details_->show_picture(picture); }};
}

void Workspace::lay_out(RunActions& actions) {
  named(this, "Library splitter");
  QWidget* results = stacked({new Banner(*session_), new ProgramPane(*session_, actions.stop_program_action())}, -1);
  for (QWidget* view : std::initializer_list<QWidget*>{comparison_, table_, code_})
    static_cast<QBoxLayout*>(results->layout())->addWidget(view, 1);
  down_->addWidget(results);
  down_->addWidget(details_);
  beside_->addWidget(editor_);
  beside_->addWidget(down_);
  addWidget(sidebar_);
  addWidget(beside_);
  setStretchFactor(1, 1);
}

void Workspace::restore_arrangement() {
  const QSettings settings;
  if (!restoreState(settings.value("window/sidebar").toByteArray())) setSizes({205, 1000});
  if (!beside_->restoreState(settings.value("window/beside").toByteArray())) beside_->setSizes({5500, 7300});
  if (!down_->restoreState(settings.value("window/drawer").toByteArray())) down_->setSizes({4700, 5300});
  editor_->restoreState(settings.value("window/forms").toByteArray());
  editor_->forms().set_open(settings.value("window/forms-open").toBool());
  details_->tabs().setCurrentIndex(settings.value("window/detail").toInt());
  // After restoring, since a saved state holds these too. A part that was dragged shut would be hard to find again.
  for (QSplitter* splitter : std::initializer_list<QSplitter*>{this, beside_, down_}) {
    splitter->setHandleWidth(splitter == down_ ? 1 : 3);
    splitter->setChildrenCollapsible(false);
  }
}

void Workspace::save_arrangement() const {
  QSettings settings;
  settings.setValue("window/sidebar", saveState());
  settings.setValue("window/beside", beside_->saveState());
  settings.setValue("window/drawer", down_->saveState());
  settings.setValue("window/forms", editor_->saveState());
  settings.setValue("window/forms-open", editor_->forms().is_open());
  settings.setValue("window/detail", details_->tabs().currentIndex());
}

lesson::OnShow Workspace::on_show() const {
  lesson::OnShow shown;
  shown.chart = details_->chart_on_show();
  if (details_->inside().isVisible()) shown.picture = details_->inside().choice();
  if (code_->isVisible()) shown.line = code_->linked_line();
  if (editor_->isVisible() && session_->state().result) {
    const auto [path, line] = editor_->editors().cursor_place();
    const std::vector<TextFile>& sources = session_->state().result->experiment.sources;
    const auto file = std::ranges::find(sources, path, &TextFile::path);
    if (file != sources.end()) shown.line = {static_cast<std::uint32_t>(file - sources.begin()), line};
  }
  return shown;
}

void Workspace::connect_comparison() {
  connect(session_, &Session::state_changed, this, &Workspace::follow_result);
  connect(session_, &Session::worth_keeping, &table_->beside(), &BesideBox::offer);
  connect(session_, &Session::status_changed, this, [this] {
    comparison_->set_title(session_->draft().title());
    comparison_->set_stale(session_->stale());
    variants_->set_busy(session_->busy());
  });
  connect(comparison_, &ComparisonView::group_chosen, session_, &Session::set_group);
  connect(comparison_, &ComparisonView::point_chosen, session_, &Session::set_point);
  connect(variants_, &VariantPicker::choices_changed, session_, &Session::set_choices);
  connect(variants_, &VariantPicker::baseline_chosen, session_, &Session::set_baseline);
  connect(variants_, &VariantPicker::regrouping_wanted, session_, &Session::regroup);
}

void Workspace::connect_findings() {
  auto* explainer = new Explainer(this);
  connect(session_, &Session::state_changed, explainer, [=, this] { explainer->explain_state(session_->state()); });
  connect(explainer, &Explainer::explained, this, [this](const Explanation& explanation) {
    // A run has times before it has findings. The cards' room is kept meanwhile, so that the charts stay put.
    cards_->setMinimumHeight(session_->busy() && cards_->isVisible() ? cards_->height() : 0);
    comparison_->set_explained_headline(qs(explanation.headline));
    comparison_->set_waterfall(explanation.waterfall);
    editor_->show_costs(explanation.costs, explanation.state.result);
  });
  for (FindingsView* view : {cards_, &details_->findings()}) {
    connect(explainer, &Explainer::explained, view, &FindingsView::present);
    connect(session_, &Session::status_changed, view,
            [=, this] { view->set_obstacle(session_->can_run() ? "" : "That needs a GPU."); });
  }
}

void Workspace::connect_editor() {
  duplicate_->setShortcut(Qt::CTRL | Qt::ALT | Qt::Key_R);
  duplicate_->setToolTip("Copy the kernel at the cursor, and compare the copy with it (Ctrl+Alt+R)");
  editor_->editors().add_action(duplicate_);
  connect(duplicate_, &QAction::triggered, this, &Workspace::duplicate_kernel);
  connect(session_, &Session::built, editor_, &EditPanel::show_result);
  connect(session_, &Session::refused, editor_, &EditPanel::show_error);
  connect(session_, &Session::editing_wanted, this, [this] { layouts_->choose(Layout::edit); });
  connect(code_, &CodeView::edit_wanted, this, [this](SourceLine line) {
    layouts_->choose(Layout::edit);
    editor_->go_to(line);
  });
}

void Workspace::connect_code() {
  connect(code_, &CodeView::picture_wanted, details_, &DetailTabs::show_picture);
  connect(code_, &CodeView::stalls_wanted, session_, &Session::run_with_stalls);
  connect(code_, &CodeView::architecture_wanted, session_, &Session::compile_for);
  connect(session_, &Session::compiled_for, code_, &CodeView::show_compiled);
  connect(session_, &Session::not_compiled_for, code_, &CodeView::show_compile_error);
  connect(session_, &Session::diagnosed, code_, [this] {
    QStringList archs;
    for (const std::string& arch : session_->diagnosis()->archs) archs << qs(arch);
    code_->set_architectures(archs);
    code_->set_can_measure(session_->can_run());
  });
}

void Workspace::duplicate_kernel() try {
  const auto [path, line] = editor_->editors().cursor_place();
  const workflow::Rival rival = session_->duplicate_kernel(path, editor_->isHidden() ? 0 : line);
  layouts_->choose(Layout::edit);
  editor_->editors().go_to(rival.source.path, rival.line);
} catch (const InputError& error) {
  tell(window(), "No kernel was duplicated.", error.what());
}

// An instruction table takes the charts' place, and needs the drawer's height too.
void Workspace::follow_result() {
  const ViewState& state = session_->state();
  const bool table = state.result && is_table(state.result->experiment);
  table_->set_state(table ? state : ViewState{});
  if (std::exchange(shows_table_, table) != table) {
    if (table) layouts_->show_details(false);
    show_parts();
  }
  for (ResultView* view : std::initializer_list<ResultView*>{comparison_, variants_, code_}) view->set_state(state);
}

void Workspace::follow_layout() {
  const bool editor_appears = editor_->isHidden() && layouts_->current() == Layout::edit;
  show_parts();
  if (editor_appears) editor_->setFocus();
}

// Hiding comes first: for a moment, the parts of two layouts together would make the window grow.
void Workspace::show_parts() {
  const bool code = layouts_->current() == Layout::code;
  const std::initializer_list<std::pair<QWidget*, bool>> parts{{sidebar_, layouts_->shows_library()},
                                                               {variants_, !shows_table_},
                                                               {editor_, layouts_->current() == Layout::edit},
                                                               {comparison_, code || !shows_table_},

                                                               {table_, !code && shows_table_},
                                                               {code_, code},
                                                               {details_, !code}};
  for (const auto& [part, shown] : parts) {
    if (!shown) part->hide();
  }
  using enum ComparisonView::Extent;
  const auto above_drawer = layouts_->shows_details() ? charts : all;
  comparison_->set_extent(code ? heading : above_drawer);
  details_->set_open(layouts_->shows_details());
  for (const auto& [part, shown] : parts) {
    if (shown) part->show();
  }
}

}  // namespace warpmeter::gui
