// Times Warpmeter beside nvcc and Nsight Compute, on the same kernels and GPU. docs/performance.md has the method.
//
//   peers-bench [--repeats N] [--alone] [--trace FILE] [ROW...]     the rows are cold, edit, block, sweep and start

#include <fmt/core.h>
#include <unistd.h>

#include <QApplication>
#include <QCommandLineParser>
#include <thread>

#include "nsight.hpp"
#include "os/process.hpp"
#include "support/processes.hpp"
#include "window_driver.hpp"

using namespace warpmeter;
using namespace warpmeter::bench;

namespace {

template <class Run>
Laps stage_of(const std::vector<Run>& runs, Lap Run::* stage) {
  Laps laps;
  std::ranges::transform(runs, std::back_inserter(laps), stage);
  return laps;
}

std::vector<std::string> multiples(int step, int count) {
  std::vector<std::string> values;
  for (int i = 1; i <= count; ++i) values.push_back(std::to_string(i * step));
  return values;
}

double megabytes(std::uint64_t bytes) { return static_cast<double>(bytes) / 1e6; }

/// Of the window and its workers.
double resident_megabytes() {
  std::uint64_t bytes = test::process(::getpid()).resident_bytes;
  for (const test::Process& each : test::descendants()) bytes += each.resident_bytes;
  return megabytes(bytes);
}

class Bench {
 public:
  Bench(int repeats, bool alone, std::filesystem::path trace)
      : repeats_(repeats), alone_(alone), trace_(std::move(trace)) {}

  void cold() {
    const os::ScratchFolder folder;
    const auto ours = [&] {
      folder.put("loops.cu", fresh_source());
      return run_program({os::program_folder() / "warpmeter-cli", "run", folder.put("loops.toml", as_asked.toml()),
                          "--no-cuts", "--json", "-"},
                         "unequal-work");
    };
    ours();
    std::vector<ProgramLaps> runs;
    std::generate_n(std::back_inserter(runs), repeats_, ours);
    const Laps laps = stage_of(runs, &ProgramLaps::answer);
    const Laps full_set = peer("nvcc, ncu with its full set", 1 + (repeats_ / 3),
                               [&] { return nsight_.build_and_profile(as_asked, Asked::full_set); });
    if (!alone_) print_row("Cold start to the full answer, against that", laps, full_set);
    report("Cold start to the full answer", laps, same_metrics());
    print_row("Cold start to the exit", stage_of(runs, &ProgramLaps::exit), same_metrics());
  }

  void edit() {
    const Laps& full = same_metrics();
    const Laps times =
        peer("nvcc, ncu for times", repeats_, [&] { return nsight_.build_and_profile(as_asked, Asked::times); });
    WindowDriver window(as_asked);
    std::vector<Stages> runs;
    std::generate_n(std::back_inserter(runs), 2 * repeats_, [&] { return window.edit(); });
    report("An edit to first times", stage_of(runs, &Stages::first_times), times);
    print_row("An edit to settled times", stage_of(runs, &Stages::settled_times), times);
    report("An edit to the full answer", stage_of(runs, &Stages::full_answer), full);
  }

  void block() {
    if (!alone_) nsight_.build(shortened);
    const Laps times = peer("ncu for times, with no build", repeats_, [&] { return nsight_.profile(Asked::times); });
    WindowDriver window(shortened);
    std::vector<Stages> runs;
    std::generate_n(std::back_inserter(runs), 3 * repeats_,
                    [&, i = 0]() mutable { return window.type_block(32 * (1 + (i++ % 10))); });
    report("A block size to first times", stage_of(runs, &Stages::first_times), times);
    print_row("A block size to settled times", stage_of(runs, &Stages::settled_times), times);
    print_row("A block size to the full answer", stage_of(runs, &Stages::full_answer));
  }

  void sweep() {
    const Axis blocks{"block", multiples(32, 10)};
    std::vector<std::string> launches;
    for (const std::string& grid : multiples(1, 10)) {
      for (const std::string& threads : blocks.values) launches.insert(launches.end(), {grid, threads});
    }
    if (!alone_) nsight_.build(shortened);
    const Laps times =
        peer("ncu for times at 100 points, with no build", 1, [&] { return nsight_.profile(Asked::times, launches); });
    WindowDriver window(shortened);
    const auto swept = [&](int grids) { return window.sweep({{"grid", multiples(1, grids)}, blocks}).full_answer; };
    const Laps small = repeated(repeats_, [&] { return swept(10); });
    const double small_megabytes = resident_megabytes();
    report("A sweep of 100 points", small, times);
    const Lap large = swept(100);
    report("A sweep of 1,000 points", {large}, {});
    fmt::print("Ten times the points: {:.2f} times as long, and {:.0f} MB for {:.0f} MB in window and worker\n",
               large.ms() / median_of(small).ms(), resident_megabytes(), small_megabytes);
  }

  void start() const {
    std::uint64_t most_bytes = 0;
    const Laps laps = repeated(2 * repeats_, [&] {
      const os::ScratchFolder folder;
      const std::filesystem::path trace = folder.path() / "trace.json";
      Lap lap;
      os::Child window(
          {.arguments = {os::program_folder() / "warpmeter"}, .environment = {"WARPMETER_TRACE=" + trace.string()}});
      while (!first_end(trace, "painting a chart", lap.until_now())) {
        if (window.wait(std::chrono::milliseconds(5))) throw std::runtime_error("The window ended before any chart.");
      }
      lap.end = *first_end(trace, "painting a chart", lap.until_now());
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      most_bytes = std::max(most_bytes, test::process(window.pid()).resident_bytes);
      return lap;
    });
    print_row("Start to the first chart", laps);
    fmt::print("The window then holds {:.0f} MB at most\n", megabytes(most_bytes));
  }

 private:
  Laps peer(const std::string& name, int times, const std::function<Lap()>& lap) {
    if (alone_) return {};
    // Neither side is charged for reading its programs from disk.
    if (!std::exchange(peer_warm_, true)) Nsight().build_and_profile(shortened, Asked::same_metrics);
    Laps laps = repeated(times, lap);
    print_row(name, laps);
    return laps;
  }

  const Laps& same_metrics() {
    if (same_metrics_.empty()) {
      same_metrics_ = peer("nvcc, ncu with the same metrics", repeats_,
                           [&] { return nsight_.build_and_profile(as_asked, Asked::same_metrics); });
    }
    return same_metrics_;
  }

  void report(const std::string& name, const Laps& laps, const Laps& peers) const {
    print_row(name, laps, peers);
    print_profile(trace_, median_of(laps));
  }

  int repeats_;
  bool alone_;
  std::filesystem::path trace_;
  Nsight nsight_;
  bool peer_warm_ = false;
  Laps same_metrics_;
};

}  // namespace

int main(int argc, char** argv) try {
  const os::ScratchFolder scratch;
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(name, scratch.path().c_str());
  if (!os::environment("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");
  const QApplication application(argc, argv);
  QCommandLineParser arguments;
  arguments.addHelpOption();
  arguments.addOptions({{"repeats", "Of the slower rows.", "N", "5"},
                        {"alone", "Without nvcc and ncu."},
                        {"trace", "Keeps the trace.", "FILE", (scratch.path() / "trace.json").c_str()}});
  arguments.addPositionalArgument("ROW", "cold, edit, block, sweep or start. By default all.");
  arguments.process(application);
  qputenv("WARPMETER_TRACE", arguments.value("trace").toLocal8Bit());

  Bench bench(std::max(1, arguments.value("repeats").toInt()), arguments.isSet("alone"),
              arguments.value("trace").toStdString());
  const std::map<QString, std::function<void(Bench&)>> rows{{"cold", &Bench::cold},
                                                            {"edit", &Bench::edit},
                                                            {"block", &Bench::block},
                                                            {"sweep", &Bench::sweep},
                                                            {"start", &Bench::start}};
  QStringList chosen = arguments.positionalArguments();
  if (chosen.empty()) chosen = QStringList{"cold", "edit", "block", "sweep", "start"};
  if (!std::ranges::all_of(chosen, [&](const QString& row) { return rows.contains(row); })) arguments.showHelp(2);
  for (const QString& row : chosen) rows.at(row)(bench);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
