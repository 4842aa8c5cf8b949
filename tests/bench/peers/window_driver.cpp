#include "window_driver.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTimer>

#include "comparison/comparison_chart.hpp"
#include "document/explainer.hpp"
#include "window/main_window.hpp"

namespace warpmeter::bench {
namespace {

void wait_until(const std::function<bool()>& done) {
  while (!done()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QApplication::processEvents();
}

void check_whole(const gui::Session& session) {
  if (!session.problem().empty()) throw std::runtime_error(session.problem());
  const Result& result = *session.state().result;
  for (const Variant& variant : result.variants) {
    const auto whole = [&](const Point& point) {
      return point.timing && (!result.options.counters || (point.executed && !point.counters.empty()));
    };
    if (!std::ranges::all_of(variant.points, whole) || variant.code->instructions.empty())
      throw std::runtime_error(variant.name + " lacks figures. See warpmeter-cli doctor.");
  }
}

}  // namespace

WindowDriver::WindowDriver(const Subject& subject)
    : window_(std::make_unique<gui::MainWindow>()),
      chart_(dynamic_cast<gui::ComparisonChart*>(window_->findChild<QWidget*>("Comparison charts"))) {
  gui::Session& session = window_->session();
  chart_->installEventFilter(this);
  connect(window_->findChild<gui::Explainer*>(), &gui::Explainer::explained, this,
          [this](const gui::Explanation& explanation) { explained_ = explanation.state.result.get(); });
  folder_.put("loops.cu", fresh_source());
  window_->show();
  window_->start(folder_.put("loops.toml", subject.toml()));
  wait_until([&] { return session.diagnosis() && !session.busy(); });
  if (!session.can_run()) throw std::runtime_error(*session.diagnosis()->cannot_run);
  session.set_options({.cuts = false});
  follow([&] { session.run(); });
}

WindowDriver::~WindowDriver() = default;

bool WindowDriver::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::Paint) return false;
  const std::vector<double> times = chart_->plotted(0);
  // The posted event comes once the rest of the window is painted too.
  if (!times.empty() && std::ranges::min(times) > 0 && std::exchange(painted_, times) != times)
    QApplication::postEvent(this, new QEvent(QEvent::User), Qt::HighEventPriority);
  return false;
}

void WindowDriver::customEvent(QEvent* /*event*/) { new_times_.emplace_back(); }

Stages WindowDriver::follow(const std::function<void()>& action) {
  gui::Session& session = window_->session();
  // As long as between two keys.
  QEventLoop pause;
  QTimer::singleShot(100, &pause, &QEventLoop::quit);
  pause.exec();
  new_times_.clear();
  const Lap lap;
  action();
  wait_until([&] { return !session.busy() && explained_ == session.state().result.get(); });
  const Lap whole = lap.until_now();
  check_whole(session);
  if (new_times_.empty()) throw std::runtime_error("The chart never showed new times.");
  return {{lap.start, new_times_.front().end}, {lap.start, new_times_.back().end}, whole};
}

Stages WindowDriver::edit() {
  return follow([&session = window_->session(), text = fresh_source()] {
    session.draft().set_text("loops.cu", text);
    session.run();
  });
}

Stages WindowDriver::type_block(int threads) {
  auto* field = window_->findChild<QLineEdit*>("Block");
  field->selectAll();
  QKeyEvent digits(QEvent::KeyPress, 0, {}, QString::number(threads));
  QApplication::sendEvent(field, &digits);
  QKeyEvent enter(QEvent::KeyPress, Qt::Key_Return, {});
  return follow([&] { QApplication::sendEvent(field, &enter); });
}

Stages WindowDriver::sweep(const std::vector<Axis>& axes) {
  return follow([&] {
    window_->session().set_options({.sweeps = axes, .counters = false, .cuts = false});
    window_->session().run();
  });
}

}  // namespace warpmeter::bench
