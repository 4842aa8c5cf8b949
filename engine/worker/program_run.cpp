#include "worker/program_run.hpp"

#include <fmt/core.h>

#include "os/errors.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/trace.hpp"
#include "text/printed.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::worker {
namespace {

std::filesystem::path recorder_path() {
  constexpr const char* name = "libwarpmeter-capture.so";
  for (const auto& path : {os::program_folder() / name, os::program_folder().parent_path() / "lib/warpmeter" / name}) {
    if (std::filesystem::exists(path)) return path;
  }
  throw SetupError(
      fmt::format("{} is missing, so a program's launches cannot be captured. Put it beside "
                  "warpmeter-worker, or measure the kernels alone (--no-capture).",
                  name));
}

class ProgramWatcher {
 public:
  ProgramWatcher(const capture::Status& status, const Link& link) : status_(&status), link_(&link) {}

  /// Returns a note, unless the program ends well by itself.
  std::optional<std::string> watch(const os::Command& command, std::chrono::duration<double> limit) {
    using namespace std::chrono_literals;
    os::Child child(command);
    child.input().close();
    const auto started = own_clock();
    std::optional<os::Exit> exit;
    for (bool open = true; !exit; exit = child.wait(open ? 0ms : 20ms)) {
      if (open && child.output().readable(20ms)) open = child.output().read_some(unsent_);
      link_->check_cancelled();
      if (Clock::now() >= next_report_) report(false);
      if (link_->has_enough() || own_clock() - started > limit) break;
    }
    child.kill();
    while (unsent_.size() < most_kept && child.output().readable(0ms) && child.output().read_some(unsent_)) {
    }
    report(true);
    if (exit)
      return exit->ok() ? std::nullopt
                        : std::optional(fmt::format("The program {}. See its output.", exit->describe()));
    if (link_->has_enough()) return "The program was stopped on request, and its launches until then are kept.";
    return fmt::format("The program was stopped after {} s. To let it finish, raise the time limit (--timeout).",
                       number_text(limit.count()));
  }

  [[nodiscard]] const std::string& output() const { return output_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t most_kept = 1 << 20;

  /// It stands still while launches are being saved.
  [[nodiscard]] Clock::time_point own_clock() const {
    return Clock::now() - std::chrono::nanoseconds(status_->saving_ns);
  }

  void report(bool last) {
    constexpr std::size_t most_lines = 100;
    const bool all = last || unsent_.size() > most_kept;
    const std::string lines = unsent_.substr(0, all ? unsent_.size() : unsent_.rfind('\n') + 1);
    unsent_.erase(0, lines.size());
    if (output_.size() < most_kept) output_ += lines;
    link_->send(protocol::Progress{
        fmt::format("Running the program: {} launches, {} saved", grouped(status_->launches), grouped(status_->saved)),
        0.5, true, capped_output(lines, most_lines)});
    next_report_ = Clock::now() + std::chrono::milliseconds(100);
  }

  const capture::Status* status_;
  const Link* link_;
  std::string unsent_;
  std::string output_;
  Clock::time_point next_report_;
};

}  // namespace

ProgramRun run_recorded(std::span<const std::vector<std::string>> commands, const std::filesystem::path& folder,
                        capture::Config config, std::chrono::duration<double> limit, const Link& link) {
  const os::Span span("the program");
  const std::string recorder = recorder_path().string();
  const std::shared_ptr<capture::Status> status = capture::shared_status(config.folder);
  ProgramWatcher watcher(*status, link);
  ProgramRun run;
  for (; config.command < commands.size() && !link.has_enough(); ++config.command) {
    const os::Command command{
        .arguments = commands[config.command],
        .folder = folder,
        .environment = {"CUDA_INJECTION64_PATH=" + recorder, "NVTX_INJECTION64_PATH=" + recorder, "PYTHONUNBUFFERED=1",
                        fmt::format("{}={}", capture::config_variable, capture::encode(config))}};
    if (const auto note = watcher.watch(command, limit))
      run.notes.insert(commands.size() == 1 ? *note : fmt::format("{}: {}", joined(command.arguments, " "), *note));
  }
  run.output = capped_output(watcher.output(), 200);
  return run;
}

}  // namespace warpmeter::worker
