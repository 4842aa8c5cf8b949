#pragma once

#include <QMainWindow>

#include "document/session.hpp"

namespace warpmeter::gui {

class FileActions;
class Layouts;
class LessonMenu;
class RunActions;
class StartPage;
class Workspace;

/// The menus, the run bar, the workspace and the status line, around one session.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(const std::vector<std::string>& worker = client::local_worker());
  MainWindow(const MainWindow&) = delete;
  MainWindow& operator=(const MainWindow&) = delete;
  ~MainWindow() override;

  Session& session() { return session_; }

  /// Opens a built-in's name, a file, or with an empty target the start page and the first built-in. Call it once the
  /// window is shown.
  void start(const std::string& target);
  /// Captures a program that the user has named on this machine's command line. Where the GPU is elsewhere, it asks.
  void start_program(const ProgramSpec& program);
  /// Gives the open experiment's lesson in full screen.
  void present();

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void make_menus();
  void make_view_menu();
  void connect_files();
  void connect_start_page();
  void show_start_page();
  void show_status();
  void ask_for_program(ProgramSpec program);
  void capture_program(const ProgramSpec& program);
  [[nodiscard]] ViewState state_to_export();
  void open_export();
  void copy_figure();

  Session session_;
  FileActions* files_;
  RunActions* run_actions_;
  QAction* export_;
  QAction* copy_;
  LessonMenu* lessons_ = nullptr;
  Layouts* layouts_;
  StartPage* start_page_;
  Workspace* workspace_;
};

}  // namespace warpmeter::gui
