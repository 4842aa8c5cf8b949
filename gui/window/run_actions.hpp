#pragma once

#include <QAction>

#include "document/live_runner.hpp"
#include "document/session.hpp"
#include "tune/tune_dialog.hpp"

class QMenu;

namespace warpmeter::gui {

/// The Run menu: starting and stopping, and the options of a run.
class RunActions : public QObject {
  Q_OBJECT

 public:
  RunActions(Session& session, QWidget& window);

  void fill(QMenu& menu);
  [[nodiscard]] QAction* run_action() const { return run_; }
  [[nodiscard]] QAction* cancel_action() const { return cancel_; }
  [[nodiscard]] QAction* sweep_action() const { return sweep_; }
  [[nodiscard]] QAction* program_action() const { return program_; }
  [[nodiscard]] QAction* stop_program_action() const { return stop_program_; }
  [[nodiscard]] QAction* live_action() { return live_.action(); }

  /// Fixes the sweep's axes at the chosen point, and runs.
  void run_point();
  void set_extra_metrics(const std::vector<std::string>& names);

 signals:
  void sweep_started();
  void tuning_started();
  void program_wanted();

 private:
  void run_or_compile();
  void ask_for_sweep();
  void ask_to_tune();
  void ask_for_time_limit();
  void ask_for_tolerance();
  void reset_launch();
  void send_switches();
  void update();

  Session* session_;
  QWidget* window_;
  LiveRunner live_;
  QAction* run_;
  QAction* cancel_;
  QAction* sweep_;
  QAction* tune_;
  QAction* capture_;
  QAction* program_;
  QAction* stop_program_;
  QAction* delete_capture_;
  QAction* warm_;
  QAction* counters_;
  QAction* cuts_;
  std::optional<TuneRequest> last_tuning_;  ///< Of this draft.
};

}  // namespace warpmeter::gui
