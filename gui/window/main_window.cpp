#include "window/main_window.hpp"

#include <QApplication>
#include <QClipboard>
#include <QCloseEvent>
#include <QDir>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QTabBar>

#include "comparison/comparison_view.hpp"
#include "export/export_dialog.hpp"
#include "export/styling.hpp"
#include "files/file_actions.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "presenter/lesson_menu.hpp"
#include "style/widgets.hpp"
#include "table/table_chart.hpp"
#include "window/detail_tabs.hpp"
#include "window/layouts.hpp"
#include "window/library_list.hpp"
#include "window/program_dialog.hpp"
#include "window/run_actions.hpp"
#include "window/run_bar.hpp"
#include "window/start_page.hpp"
#include "window/status_display.hpp"
#include "window/tools_menu.hpp"
#include "window/workspace.hpp"

namespace warpmeter::gui {

MainWindow::MainWindow(const std::vector<std::string>& worker)
    : session_(worker),
      files_(new FileActions(session_.draft(), *this)),
      run_actions_(new RunActions(session_, *this)),
      export_(new QAction("&Export…", this)),
      copy_(new QAction("&Copy figure", this)),
      layouts_(new Layouts(this)),
      start_page_(new StartPage(files_->open_action(), files_->paste_action(), run_actions_->program_action())),
      workspace_(new Workspace(session_, *run_actions_, *layouts_)) {
  setCentralWidget(stacked({new RunBar(session_, *run_actions_, *layouts_, export_), start_page_, workspace_}, 2));
  setStatusBar(new StatusLine(session_));
  make_menus();
  connect_files();
  connect_start_page();
  connect(&session_, &Session::status_changed, this, &MainWindow::show_status);
  connect(run_actions_, &RunActions::program_wanted, this,
          [this] { ask_for_program(session_.draft().texts().parsed.program); });
  const QSettings settings;
  if (!restoreGeometry(settings.value("window/geometry").toByteArray()))
    resize(QSize(1400, 860).boundedTo(screen()->availableSize().expandedTo({1280, 660})));
  apply_theme(settings.value("window/dark", current_theme().dark).toBool() ? dark_theme() : light_theme());
}

// These refer to the session, so they must go before it does.
MainWindow::~MainWindow() {
  delete takeCentralWidget();
  setStatusBar(nullptr);
  delete run_actions_;
  delete files_;
  delete lessons_;
}

void MainWindow::make_menus() {
  QMenu* file = menuBar()->addMenu("&File");
  file->addActions({files_->new_action(), files_->paste_action(), files_->open_action()});
  file->addMenu(files_->recent_menu());
  file->addActions({files_->save_action(), files_->save_as_action()});
  file->addSeparator();
  file->addAction(workspace_->duplicate_action());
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
  menuBar()->addMenu(new ToolsMenu(session_, *this));
  menuBar()->addMenu(lessons_ = new LessonMenu(session_, *this, [this] { return workspace_->on_show(); }));
}

void MainWindow::make_view_menu() {
  QMenu* view = menuBar()->addMenu("&View");
  view->addAction("St&art page", QKeySequence("Alt+Home"), this, &MainWindow::show_start_page);
  view->addActions(layouts_->actions());
  view->addAction(layouts_->library_action());
  view->addSeparator();
  DetailTabs* details = &workspace_->details();
  // Ctrl+1 and Ctrl+2 are the Code and Edit layouts.
  constexpr int first_digit = 3;
  for (int i = 0; i < details->tabs().count(); ++i) {
    const int digit = first_digit + i;
    view->addAction(details->tabs().tabText(i), QKeySequence(digit <= 9 ? QString("Ctrl+%1").arg(digit) : QString()),
                    details, [details, i] { details->raise_tab(i); });
  }
  view->addSeparator();
  ComparisonView* comparison = &workspace_->comparison();
  view->addAction("Next &group", QKeySequence("Ctrl+G"), comparison, &ComparisonView::next_group);
  view->addAction("Next &scale", QKeySequence("Ctrl+R"), comparison, &ComparisonView::next_scale);
  view->addAction("Next &throughput", QKeySequence("Ctrl+T"), comparison, &ComparisonView::next_throughput);
  view->addAction("Next &point", QKeySequence("Alt+Right"), this, [comparison] { comparison->step_point(1); });
  view->addAction("Pre&vious point", QKeySequence("Alt+Left"), this, [comparison] { comparison->step_point(-1); });
  view->addAction("Linear or &log", QKeySequence("Ctrl+Shift+R"), comparison, &ComparisonView::toggle_logarithmic);
  view->addAction("Go to the li&brary", QKeySequence("Ctrl+B"), this, [this] {
    layouts_->show_library(true);
    workspace_->library().setFocus();
  });
  view->addSeparator();
  view->addAction("Light or &dark", Qt::Key_F12, this, toggle_theme);
}

void MainWindow::connect_files() {
  LibraryList* library = &workspace_->library();
  library->set_files(FileActions::recent());
  // Queued, since the list may be in the middle of reporting a click on an item that this replaces.
  connect(
      files_, &FileActions::recent_changed, library, [library] { library->set_files(FileActions::recent()); },
      Qt::QueuedConnection);
  connect(files_, &FileActions::result_chosen, this,
          [this](const QString& path) { session_.open_result_file(path.toStdString()); });
  connect(files_, &FileActions::warning, this,
          [this](const QString& message) { statusBar()->showMessage(message, 15000); });
  connect(&session_.captures(), &CaptureKeeper::succeeded, this,
          [this](const QString& message) { statusBar()->showMessage(message, 8000); });
  connect(files_->new_action(), &QAction::triggered, this, [this] { layouts_->choose(Layout::edit); });
  connect(library, &LibraryList::file_chosen, files_, &FileActions::open_path);
  connect(library, &LibraryList::builtin_chosen, this, [this](const QString& name) {
    if (files_->confirm_discard()) session_.open_builtin(name.toStdString());
  });
  connect(&workspace_->details(), &DetailTabs::open_wanted, this, [this](const ResultPtr& result) {
    if (files_->confirm_discard()) session_.open_result(result);
  });
}

// It has done its job once anything else is opened, measured or looked at.
void MainWindow::connect_start_page() {
  connect(&session_.draft(), &Draft::opened, start_page_, &QWidget::hide);
  connect(&session_, &Session::progressed, start_page_, &QWidget::hide);
  connect(layouts_, &Layouts::changed, start_page_, &QWidget::hide);
  connect(start_page_, &StartPage::lesson_chosen, this, [this](const QString& name) {
    if (!files_->confirm_discard()) return;
    session_.open_builtin(name.toStdString());
    present();
  });
}

void MainWindow::show_start_page() {
  layouts_->choose(Layout::compare);
  layouts_->show_details(false);
  start_page_->show();
  start_page_->setFocus();
}

void MainWindow::start(const std::string& target) {
  if (!session_.route().remote()) session_.look_for_gpus();
  const bool builtin = library::find(target) != nullptr;
  session_.open_builtin(builtin ? target : library::entries().front().name);
  if (files_->offer_recovery()) return;
  if (target.empty()) show_start_page();
  if (!target.empty() && !builtin) files_->open_path(qs(std::filesystem::absolute(target).string()));
}

void MainWindow::start_program(const ProgramSpec& program) {
  start(library::entries().front().name);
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
  workspace_->library().set_current(draft.is_builtin() ? qs(session_.builtin()) : qs(draft.location().string()));
  for (QAction* action : {export_, copy_}) action->setEnabled(session_.state().result != nullptr);
}

// A style that was typed into the .toml needs no run.
ViewState MainWindow::state_to_export() {
  ViewState state = session_.state();
  const Bundle& texts = session_.draft().texts();
  if (!texts.problem && !state.result->experiment.problem)
    state.result = with_figure_style(*state.result, figure_style_of(texts));
  return state;
}

void MainWindow::open_export() {
  std::vector<Subject> subjects = comparison_subjects(workspace_->comparison().options());
  std::ranges::copy(workspace_->details().subjects(), std::back_inserter(subjects));
  if (const auto table = table_subject(*session_.state().result)) subjects = {*table};
  const workflow::DraftFiles& files = session_.draft().files();
  auto* dialog = new ExportDialog(state_to_export(), subjects, this,
                                  library::files_of(files.location.string(), session_.draft().texts()));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &ExportDialog::style_chosen, &session_, &Session::set_figure_style);
  dialog->open();
}

void MainWindow::copy_figure() try {
  const Subject subject =
      table_subject(*session_.state().result).value_or(comparison_subjects(workspace_->comparison().options()).front());
  QApplication::clipboard()->setImage(Figure(state_to_export(), subject, FigureSize::slide, current_theme()).image());
  statusBar()->showMessage("The figure is on the clipboard.", 4000);
} catch (const InputError& error) {
  statusBar()->showMessage(error.what(), 15000);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_->confirm_discard());
  QSettings settings;
  settings.setValue("window/geometry", saveGeometry());
  settings.setValue("window/dark", current_theme().dark);
  layouts_->save();
  workspace_->save_arrangement();
}

}  // namespace warpmeter::gui
