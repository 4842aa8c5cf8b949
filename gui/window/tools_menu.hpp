#pragma once

#include <QMenu>

#include "workflow/run_command.hpp"

class QMainWindow;

namespace warpmeter::gui {

class Session;

/// The bridge to the command line: the equal command, doctor's report, and the flags that few runs need.
class ToolsMenu : public QMenu {
 public:
  ToolsMenu(Session& session, QMainWindow& window);

 private:
  void add_timers();
  /// Throws InputError where no file holds the experiment as it stands.
  [[nodiscard]] std::string target() const;
  void copy_command();
  void show_checks();
  void ask_for_output_check();
  void ask_to_delete_captures();

  Session* session_;
  QMainWindow* window_;
};

}  // namespace warpmeter::gui
