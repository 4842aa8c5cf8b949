#include "window/main_window.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QCloseEvent>
#include <QDir>
#include <QMenuBar>
#include <QSettings>
#include <QSplitter>
#include <QTabBar>

#include "comparison/comparison_view.hpp"
#include "editor/edit_panel.hpp"
#include "export/export_dialog.hpp"
#include "files/file_actions.hpp"
#include "findings/findings_view.hpp"
#include "library/library.hpp"
#include "presenter/lesson_menu.hpp"
#include "style/widgets.hpp"
#include "table/table_chart.hpp"
#include "table/table_view.hpp"
#include "window/detail_tabs.hpp"
#include "window/library_list.hpp"
#include "window/program_dialog.hpp"
#include "window/program_pane.hpp"
#include "window/run_actions.hpp"
#include "window/run_bar.hpp"
#include "window/status_display.hpp"
#include "window/table_switch.hpp"
#include "window/variant_picker.hpp"

namespace warpmeter::gui {
namespace {

/// The widget at `stretched` takes the spare height.
QWidget* stacked(std::initializer_list<QWidget*> parts, int stretched) {
  auto* whole = new QWidget;
  auto* column = new QVBoxLayout(whole);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  for (QWidget* part : parts) column->addWidget(part, column->count() == stretched ? 1 : 0);
  return whole;
}

}  // namespace

MainWindow::MainWindow(const std::vector<std::string>& worker)
    : session_(worker),
      files_(new FileActions(session_.draft(), *this)),
      run_actions_(new RunActions(session_, *this)),
      export_(new QAction("&Export…", this)),
      copy_(new QAction("&Copy figure", this)),
      library_(new LibraryList),
      variants_(new VariantPicker),
      comparison_(new ComparisonView),
      details_(new DetailTabs(session_, *run_actions_)),
      across_(named(new QSplitter(Qt::Horizontal), "Library splitter")),
      down_(named(new QSplitter(Qt::Vertical), "Views splitter")) {
  lay_out();
  make_menus();
  connect_views();
  connect_files();
  restore_layout();
}

// These refer to the session, so they must go before it does.
MainWindow::~MainWindow() {
  delete takeCentralWidget();
  setStatusBar(nullptr);
  delete run_actions_;
  delete files_;
  delete lessons_;
}

void MainWindow::lay_out() {
  auto* table = new TableView;
  QWidget* ordinary = stacked({comparison_, make_findings()}, 0);
  down_->addWidget(stacked(
      {new Banner(session_), new ProgramPane(session_, run_actions_->stop_program_action()), ordinary, table}, 2));
  new TableSwitch(session_, *table, {ordinary, variants_}, *details_);
  down_->addWidget(details_);
  across_->addWidget(stacked({library_, variants_}, 0));
  across_->addWidget(down_);
  across_->setStretchFactor(1, 1);
  for (QSplitter* splitter : {across_, down_}) splitter->setHandleWidth(3);
  setCentralWidget(stacked({new RunBar(session_, *run_actions_, export_), across_}, 1));
  setStatusBar(new StatusLine(session_));
}

QWidget* MainWindow::make_findings() {
  auto* strip = named(new FindingsView(CardSize::brief, details_->finding_actions()), "Finding cards");
  auto* explainer = new Explainer(strip);
  connect(&session_, &Session::state_changed, explainer, [=, this] { explainer->explain_state(session_.state()); });
  connect(explainer, &Explainer::explained, comparison_, [=, this](const Explanation& explanation) {
    // A run has times before it has findings. The cards' room is kept meanwhile, so that the charts stay put.
    strip->setMinimumHeight(session_.busy() ? strip->height() : 0);
    comparison_->set_explained_headline(qs(explanation.headline));
    comparison_->set_waterfall(explanation.waterfall);
    details_->editor().show_costs(explanation.costs, explanation.state.result);
  });
  for (FindingsView* view : {strip, &details_->findings()}) {
    connect(explainer, &Explainer::explained, view, &FindingsView::present);
    connect(&session_, &Session::status_changed, view,
            [=, this] { view->set_obstacle(session_.can_run() ? "" : "That needs a GPU."); });
  }
  return strip;
}

void MainWindow::make_menus() {
  QMenu* file = menuBar()->addMenu("&File");
  file->addActions({files_->new_action(), files_->paste_action(), files_->open_action()});
  file->addMenu(files_->recent_menu());
  file->addActions({files_->save_action(), files_->save_as_action()});
  file->addSeparator();
  export_->setShortcut(QKeySequence("Ctrl+Shift+E"));
  copy_->setShortcut(QKeySequence("Ctrl+Shift+C"));
  connect(export_, &QAction::triggered, this, &MainWindow::open_export);
  connect(copy_, &QAction::triggered, this, &MainWindow::copy_figure);
  file->addActions({export_, copy_});
  file->addSeparator();
  file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
  run_actions_->fill(*menuBar()->addMenu("&Run"));
  make_view_menu();
  menuBar()->addMenu(lessons_ = new LessonMenu(session_, *this));
}

void MainWindow::make_view_menu() {
  QMenu* view = menuBar()->addMenu("&View");
  QTabBar& tabs = details_->tabs();
  for (int i = 0; i < tabs.count(); ++i)
    view->addAction(tabs.tabText(i), QKeySequence(QString("Ctrl+%1").arg(i + 1)), this,
                    [&tabs, i] { tabs.setCurrentIndex(i); });
  view->addSeparator();
  view->addAction("Next &group", QKeySequence("Ctrl+G"), comparison_, &ComparisonView::next_group);
  view->addAction("Next &scale", QKeySequence("Ctrl+R"), comparison_, &ComparisonView::next_scale);
  view->addAction("Next &throughput", QKeySequence("Ctrl+T"), comparison_, &ComparisonView::next_throughput);
  view->addAction("Next &point", QKeySequence("Alt+Right"), this, [this] { comparison_->step_point(1); });
  view->addAction("Pre&vious point", QKeySequence("Alt+Left"), this, [this] { comparison_->step_point(-1); });
  view->addAction("Linear or &log", QKeySequence("Ctrl+Shift+R"), comparison_, &ComparisonView::toggle_logarithmic);
  view->addAction("Go to the li&brary", QKeySequence("Ctrl+B"), library_, qOverload<>(&QWidget::setFocus));
  view->addSeparator();
  view->addAction("Light or &dark", Qt::Key_F12, this, toggle_theme);
}

void MainWindow::connect_views() {
  for (ResultView* view : std::initializer_list<ResultView*>{comparison_, variants_}) {
    connect(&session_, &Session::state_changed, view, [this, view] { view->set_state(session_.state()); });
  }
  connect(&session_, &Session::status_changed, this, &MainWindow::show_status);
  connect(comparison_, &ComparisonView::group_chosen, &session_, &Session::set_group);
  connect(comparison_, &ComparisonView::point_chosen, &session_, &Session::set_point);
  connect(variants_, &VariantPicker::choices_changed, &session_, &Session::set_choices);
  connect(variants_, &VariantPicker::baseline_chosen, &session_, &Session::set_baseline);
  connect(variants_, &VariantPicker::regrouping_wanted, &session_, &Session::regroup);
  connect(run_actions_, &RunActions::program_wanted, this,
          [this] { ask_for_program(session_.draft().texts().parsed.program); });
}

void MainWindow::connect_files() {
  library_->set_files(FileActions::recent());
  // Queued, since the list may be in the middle of reporting a click on an item that this replaces.
  connect(
      files_, &FileActions::recent_changed, library_, [this] { library_->set_files(FileActions::recent()); },
      Qt::QueuedConnection);
  connect(files_, &FileActions::result_chosen, this,
          [this](const QString& path) { session_.open_result_file(path.toStdString()); });
  connect(files_, &FileActions::warning, this,
          [this](const QString& message) { statusBar()->showMessage(message, 15000); });
  connect(&session_.captures(), &CaptureKeeper::succeeded, this,
          [this](const QString& message) { statusBar()->showMessage(message, 8000); });
  connect(files_->new_action(), &QAction::triggered, details_, &DetailTabs::show_editor);
  connect(library_, &LibraryList::file_chosen, files_, &FileActions::open_path);
  connect(library_, &LibraryList::builtin_chosen, this, [this](const QString& name) {
    if (files_->confirm_discard()) session_.open_builtin(name.toStdString());
  });
  connect(details_, &DetailTabs::open_wanted, this, [this](const ResultPtr& result) {
    if (files_->confirm_discard()) session_.open_result(result);
  });
}

void MainWindow::start(const std::string& target) {
  if (!session_.route().remote()) session_.look_for_gpus();
  const bool builtin = library::find(target) != nullptr;
  session_.open_builtin(builtin ? target : library::entries().front().name);
  if (files_->offer_recovery()) return;
  if (!target.empty() && !builtin) files_->open_path(qs(std::filesystem::absolute(target).string()));
}

void MainWindow::start_program(const ProgramSpec& program) {
  start({});
  if (session_.route().remote()) {
    ask_for_program(program);
  } else {
    capture_program(program);
  }
}

void MainWindow::ask_for_program(ProgramSpec program) {
  const std::filesystem::path& location = session_.draft().location();
  if (program.folder.empty())
    program.folder = location.empty() ? QDir::currentPath().toStdString() : location.parent_path().string();
  auto* dialog = new ProgramDialog(program, session_.route().place, this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &ProgramDialog::chosen, this, &MainWindow::capture_program);
  dialog->open();
}

void MainWindow::capture_program(const ProgramSpec& program) {
  if (files_->confirm_discard()) session_.capture_program(program);
}

void MainWindow::present() { lessons_->present(); }

void MainWindow::show_status() {
  const Draft& draft = session_.draft();
  setWindowTitle(draft.title().replace("[*]", "[*][*]") + "[*] — Warpmeter");
  setWindowModified(draft.modified());
  library_->set_current(draft.is_builtin() ? qs(session_.builtin()) : qs(draft.location().string()));
  comparison_->set_title(draft.title());
  variants_->set_busy(session_.busy());
  comparison_->set_stale(session_.stale());
  for (QAction* action : {export_, copy_}) action->setEnabled(session_.state().result != nullptr);
}

void MainWindow::open_export() {
  std::vector<Subject> subjects = comparison_subjects(comparison_->options());
  std::ranges::copy(details_->subjects(), std::back_inserter(subjects));
  if (const auto table = table_subject(*session_.state().result)) subjects = {*table};
  const workflow::DraftFiles& files = session_.draft().files();
  auto* dialog = new ExportDialog(session_.state(), subjects, this,
                                  library::files_of(files.location.string(), session_.draft().texts()));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

void MainWindow::copy_figure() {
  const Subject subject =
      table_subject(*session_.state().result).value_or(comparison_subjects(comparison_->options()).front());
  QApplication::clipboard()->setImage(Figure(session_.state(), subject, FigureSize::slide, current_theme()).image());
  statusBar()->showMessage("The figure is on the clipboard.", 4000);
}

void MainWindow::restore_layout() {
  const QSettings settings;
  if (!restoreGeometry(settings.value("window/geometry").toByteArray())) resize(1400, 860);
  if (!across_->restoreState(settings.value("window/across").toByteArray())) across_->setSizes({205, 1000});
  if (!down_->restoreState(settings.value("window/down").toByteArray())) down_->setSizes({640, 360});
  details_->tabs().setCurrentIndex(settings.value("window/view", 0).toInt());
  apply_theme(settings.value("window/dark", current_theme().dark).toBool() ? dark_theme() : light_theme());
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_->confirm_discard());
  QSettings settings;
  settings.setValue("window/geometry", saveGeometry());
  settings.setValue("window/across", across_->saveState());
  settings.setValue("window/down", down_->saveState());
  settings.setValue("window/view", details_->tabs().currentIndex());
  settings.setValue("window/dark", current_theme().dark);
}

}  // namespace warpmeter::gui
