#include "window/run_actions.hpp"

#include <QInputDialog>
#include <QMenu>

#include "plan/sweep.hpp"
#include "style/widgets.hpp"
#include "window/capture_consent.hpp"
#include "window/sweep_dialog.hpp"

namespace warpmeter::gui {
namespace {

QAction* make_action(const QString& text, const QKeySequence& shortcut, QObject* parent, bool checkable = false) {
  auto* action = new QAction(text, parent);
  action->setObjectName(QString(text).remove('&'));
  action->setShortcut(shortcut);
  action->setCheckable(checkable);
  return action;
}

}  // namespace

RunActions::RunActions(Session& session, QWidget& window)
    : QObject(&window),
      session_(&session),
      window_(&window),
      live_(session.draft()),
      run_(make_action("&Run", Qt::Key_F5, this)),
      cancel_(make_action("Ca&ncel", Qt::SHIFT | Qt::Key_F5, this)),
      sweep_(make_action("&Sweep…", Qt::Key_F6, this)),
      tune_(make_action("Tun&e…", QKeySequence("Ctrl+Shift+F6"), this)),
      capture_(make_action("Capture the &program's launches…", QKeySequence("Ctrl+Shift+F5"), this)),
      program_(make_action("Run &a program…", QKeySequence("Ctrl+Alt+P"), this)),
      stop_program_(make_action("Stop and &measure", QKeySequence("Ctrl+Alt+M"), this)),
      delete_capture_(make_action("&Delete the capture…", {}, this)),
      warm_(make_action("&Warm cache", Qt::Key_F8, this, true)),
      counters_(make_action("C&ounters", Qt::Key_F9, this, true)),
      cuts_(make_action("C&uts", Qt::SHIFT | Qt::Key_F9, this, true)) {
  connect(run_, &QAction::triggered, &live_, &LiveRunner::cancel);
  connect(run_, &QAction::triggered, this, [this] { run_or_offer_capture(*session_, window_); });
  connect(capture_, &QAction::triggered, this, [this] { ask_to_capture(*session_, window_); });
  connect(program_, &QAction::triggered, this, &RunActions::program_wanted);
  connect(stop_program_, &QAction::triggered, &session, &Session::stop_program);
  connect(delete_capture_, &QAction::triggered, this, [this] { ask_to_delete_capture(*session_, window_); });
  connect(cancel_, &QAction::triggered, &session, &Session::cancel);
  connect(sweep_, &QAction::triggered, this, &RunActions::ask_for_sweep);
  connect(tune_, &QAction::triggered, this, &RunActions::ask_to_tune);
  connect(&session.draft(), &Draft::opened, this, [this] { last_tuning_.reset(); });
  for (QAction* action : {warm_, counters_, cuts_})
    connect(action, &QAction::triggered, this, &RunActions::send_switches);
  connect(&live_, &LiveRunner::run_wanted, this, &RunActions::run_or_compile);
  connect(&session, &Session::status_changed, this, &RunActions::update);
  update();
}

void RunActions::fill(QMenu& menu) {
  menu.addActions({run_, cancel_, sweep_, tune_});
  menu.addAction("&Compile only", Qt::Key_F7, session_, &Session::compile);
  menu.addAction(live_.action());
  menu.addSeparator();
  menu.addActions({program_, capture_, stop_program_, delete_capture_});
  menu.addSeparator();
  menu.addActions({warm_, counters_, cuts_});
  menu.addAction("Time &limit…", QKeySequence("Ctrl+Alt+L"), this, &RunActions::ask_for_time_limit);
  menu.addAction("&Tolerance…", QKeySequence("Ctrl+Alt+O"), this, &RunActions::ask_for_tolerance);
  menu.addAction("Reset launc&h and sweep", QKeySequence("Ctrl+0"), this, &RunActions::reset_launch);
  menu.addSeparator();
  menu.addAction("Look for &GPUs again", QKeySequence("Ctrl+Alt+G"), session_, &Session::look_for_gpus);
}

void RunActions::update() {
  const auto& diagnosis = session_->diagnosis();
  const QString obstacle = diagnosis ? qs(diagnosis->cannot_run.value_or("")) : "Looking for a GPU";
  for (QAction* action : {run_, sweep_, tune_, capture_, program_}) {
    action->setEnabled(session_->can_run());
    action->setToolTip(plain_tip(obstacle.isEmpty() ? action->shortcut().toString() : obstacle));
  }
  cancel_->setEnabled(session_->busy());
  stop_program_->setEnabled(session_->in_program());
  delete_capture_->setEnabled(!session_->busy() && !session_->draft().texts().parsed.capture.empty());
  warm_->setChecked(session_->options().cache == Cache::warm);
  counters_->setChecked(session_->options().counters);
  cuts_->setChecked(session_->options().cuts);
}

void RunActions::run_or_compile() {
  if (session_->can_run()) {
    session_->run();
  } else {
    session_->compile();
  }
}

void RunActions::run_point() {
  const ViewState& state = session_->state();
  session_->set_options(plan::options_at(session_->options(), state.result->axes, state.point));
  session_->run();
}

void RunActions::set_extra_metrics(const std::vector<std::string>& names) {
  RunOptions options = session_->options();
  const bool added = names.size() > std::exchange(options.extra_metrics, names).size();
  session_->set_options(options);
  if (added && session_->can_run()) session_->run();
}

void RunActions::ask_for_sweep() {
  // Running reports what is wrong with the draft.
  if (session_->draft().problem()) {
    session_->run();
    return;
  }
  auto* dialog = new SweepDialog(session_->draft().reviewed().parsed, session_->options(), window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &SweepDialog::chosen, this, [this](const RunOptions& options) {
    session_->set_options(options);
    run_or_offer_capture(*session_, window_);
    emit sweep_started();
  });
  dialog->open();
}

void RunActions::ask_to_tune() {
  if (session_->draft().problem()) {
    session_->run();
    return;
  }
  TuneRequest last = last_tuning_.value_or(TuneRequest{session_->options()});
  last.options = with_launch_of(last.options, session_->options());
  const std::vector<Device>& devices = session_->diagnosis()->devices;
  const auto device = std::ranges::find(devices, last.options.device, &Device::ordinal);
  auto* dialog = new TuneDialog(session_->draft().reviewed().parsed, last,
                                device == devices.end() ? 1 : device->sm_count, window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &TuneDialog::chosen, this, [this](const TuneRequest& request) {
    last_tuning_ = request;
    live_.cancel();
    session_->tune(request.options, request.tune);
    emit tuning_started();
  });
  dialog->open();
}

void RunActions::ask_for_time_limit() {
  RunOptions options = session_->options();
  options.timeout_seconds = QInputDialog::getDouble(
      window_, "Time limit", "Seconds that one launch may take:", options.timeout_seconds, 0.1, 86400, 1);
  session_->set_options(options);
}

void RunActions::ask_for_tolerance() {
  explain::Choices choices = session_->state().choices;
  choices.tolerance =
      QInputDialog::getDouble(window_, "Tolerance",
                              "Times within this many percent are the same:", 100 * choices.tolerance, 0, 100, 1) /
      100;
  session_->set_choices(choices);
}

void RunActions::reset_launch() { session_->set_options(with_launch_of({}, session_->options())); }

void RunActions::send_switches() {
  RunOptions options = session_->options();
  options.cache = warm_->isChecked() ? Cache::warm : Cache::cold;
  options.counters = counters_->isChecked();
  options.cuts = cuts_->isChecked();
  session_->set_options(options);
}

}  // namespace warpmeter::gui
