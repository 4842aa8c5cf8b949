// Opens a result of 16 variants, 400 points and 50,000 instructions in the real window, and reports how long each
// step held the GUI thread. The result is a recording, stretched: its figures mean nothing, and only its size does.
//
//   large-result-bench [FOLDER]     with a folder, also keeps the result and a picture of each step there

#include <fmt/core.h>

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QElapsedTimer>
#include <QTabBar>
#include <QTimer>
#include <ctime>
#include <nlohmann/json.hpp>

#include "library/library.hpp"
#include "os/files.hpp"
#include "report/json.hpp"
#include "window/main_window.hpp"

using namespace warpmeter;

namespace {

Variant stretched(Variant variant, std::uint32_t ordinal) {
  constexpr std::size_t instructions = 50000 / 16;
  variant.name = fmt::format("tile<{}> with a rather long and descriptive name", ordinal);
  variant.ordinal = ordinal;
  variant.reference = false;
  Point point = variant.points.front();
  const auto code = std::make_shared<Code>(*variant.code);
  // Equal listings would be held once.
  code->registers += ordinal;
  variant.code = code;
  for (std::size_t i = 0; code->instructions.size() < instructions; ++i) {
    code->instructions.push_back(code->instructions[i]);
    point.executed->instructions.push_back(point.executed->instructions[i]);
  }
  point.timing->samples_ns.resize(12, point.timing->samples_ns.front());
  variant.points.clear();
  for (std::uint64_t i = 0; i < 400; ++i) {
    Point& added = variant.points.emplace_back(point);
    added.shape.block = {32 * (1 + (i / 20)), 1, 1};
    for (double& sample : added.timing->samples_ns)
      sample *= 1 + (0.1 * ordinal) + (std::abs(static_cast<double>(i) - 170) / 300);
    point.executed->instructions.clear();
    std::erase_if(point.counters, [](const auto& entry) {
      return !entry.first.starts_with("dram") && !entry.first.ends_with("instructions") && entry.first != "occupancy";
    });
  }
  return variant;
}

Result large_result() {
  Result result = library::recording("division-order").value();
  const std::vector<Variant> recorded = std::exchange(result.variants, {});
  for (std::uint32_t i = 0; i < 16; ++i) result.variants.push_back(stretched(recorded[4 + (i % 4)], i));
  result.axes = {{"block"}, {"trips"}};
  for (int i = 1; i <= 20; ++i) {
    result.axes[0].values.push_back(std::to_string(32 * i));
    result.axes[1].values.push_back(std::to_string(i));
  }
  return result;
}

/// A timer that should fire every millisecond shows, by its longest gap, how long the thread was held. The thread's own
/// CPU time tells how much of that is its doing, on a machine that has other work.
class HoldMeter {
 public:
  HoldMeter(QWidget& window, QString pictures) : window_(&window), pictures_(std::move(pictures)) {
    timer_.setTimerType(Qt::PreciseTimer);
    QObject::connect(&timer_, &QTimer::timeout, &timer_, [this] {
      longest_ = std::max(longest_, gap_.restart());
      busiest_ = std::max(busiest_, cpu_lap());
    });
    timer_.start(1);
  }

  /// Returns the milliseconds until `done`.
  qint64 step(
      const QString& name, const std::function<void()>& action,
      const std::function<bool()>& done = [] { return true; }) {
    QElapsedTimer clock;
    clock.start();
    gap_.start();
    cpu_lap();
    longest_ = busiest_ = 0;
    QTimer::singleShot(0, &timer_, action);
    do {
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    } while (!done());
    QApplication::processEvents();
    const qint64 taken = clock.elapsed();
    while (clock.elapsed() < taken + 150) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    fmt::print("{:28} held the GUI thread {:3} ms at most, {:3} ms of CPU\n", name.toStdString(), longest_, busiest_);
    if (!pictures_.isEmpty()) window_->grab().save(pictures_ + "/" + name + ".png");
    return taken;
  }

 private:
  qint64 cpu_lap() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    const qint64 used = (now.tv_sec * 1000) + (now.tv_nsec / 1000000);
    return used - std::exchange(used_, used);
  }

  QWidget* window_;
  QString pictures_;
  QTimer timer_;
  QElapsedTimer gap_;
  qint64 longest_ = 0;
  qint64 busiest_ = 0;
  qint64 used_ = 0;
};

void measure(const std::filesystem::path& file, const QString& pictures) {
  gui::MainWindow window;
  window.resize(1920, 1080);
  window.show();
  window.start("three-loops");
  while (!window.session().diagnosis()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  HoldMeter meter(window, pictures);
  gui::Session& session = window.session();
  const qint64 opening = meter.step(
      "Open", [&] { session.open_result_file(file); },
      [&] { return session.state().result && session.state().result->variants.size() == 16; });
  auto* tabs = window.findChild<QTabBar*>("Views");
  for (const QString layout : {"Code", "Edit", "Compare"})
    meter.step(layout, [&] { window.findChild<QAbstractButton*>(layout + " layout")->click(); });
  for (int i = 1; i <= tabs->count(); ++i)
    meter.step(tabs->tabText(i % tabs->count()), [&] { tabs->setCurrentIndex(i % tabs->count()); });
  meter.step("Another point", [&] { session.set_point(170); });
  meter.step("Sweep again", [&] { tabs->setCurrentIndex(0); });
  meter.step("Sweep as lines", [&] {
    auto* layout = window.findChild<QComboBox*>("Sweep layout");
    layout->setCurrentIndex(1);
    emit layout->activated(1);
  });

  const std::string text = os::read_file(file);
  QElapsedTimer peer;
  peer.start();
  const std::size_t variants = nlohmann::json::parse(text)["variants"].size();
  fmt::print("Opened {} variants, {} MB, in {} ms: {:.2f} times a bare nlohmann::json parse\n", variants,
             text.size() / 1000000, opening, static_cast<double>(opening) / static_cast<double>(peer.elapsed()));
}

}  // namespace

int main(int argc, char** argv) try {
  const os::ScratchFolder scratch;
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(name, scratch.path().c_str());
  if (!os::environment("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  const QString pictures = QApplication::arguments().value(1);
  const std::filesystem::path file =
      (pictures.isEmpty() ? scratch.path() : std::filesystem::path(pictures.toStdString())) / "large.json";
  os::write_file(file, report::result_json(large_result()));
  measure(file, pictures);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
