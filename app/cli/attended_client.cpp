#include "cli/attended_client.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>

#include "cli/outputs.hpp"
#include "text/printable.hpp"

namespace warpmeter::cli {
namespace {

/// What the next Ctrl+C does, and what the last ones did.
enum class Interruption : std::uint8_t { none, may_stop_program, stop_program, stopping_program, cancel };
std::atomic<Interruption> interruption = Interruption::none;

bool advance(Interruption from, Interruption to) { return interruption.compare_exchange_strong(from, to); }

void note_interruption(int /*signal*/) {
  if (!advance(Interruption::may_stop_program, Interruption::stop_program)) interruption = Interruption::cancel;
}

bool is_download(const protocol::Progress& progress) { return progress.text.starts_with("Fetching"); }

client::Route route_of(const Settings& settings) {
  if (!settings.via) return {.command = client::local_worker()};
  const bool attended = ::tcgetpgrp(STDERR_FILENO) == ::getpgrp();
  return client::route_via(split_words(*settings.via), settings.worker,
                           attended ? client::Prompts::terminal : client::Prompts::none);
}

bool enter_was_pressed() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  if (::isatty(STDIN_FILENO) == 0 || ::poll(&input, 1, 0) <= 0) return false;
  ::tcflush(STDIN_FILENO, TCIFLUSH);
  return true;
}

}  // namespace

AttendedClient::AttendedClient(const Settings& settings)
    : route_(route_of(settings)), client_(route_), terminal_(::isatty(STDERR_FILENO) != 0) {}

void AttendedClient::clear_line() const {
  if (terminal_) fmt::print(stderr, "\r\033[K");
}

void AttendedClient::show(const protocol::Progress& progress) {
  if (progress.in_program) {
    advance(Interruption::none, Interruption::may_stop_program);
  } else {
    advance(Interruption::may_stop_program, Interruption::none);
  }
  clear_line();
  // Ctrl+C would also end an ssh that shares the terminal.
  if (terminal_ && progress.in_program && !std::exchange(hinted_, true))
    tell(fmt::format("{} stops the program, and measures what it has launched so far.",
                     route_.prompts == client::Prompts::terminal ? "Enter" : "Ctrl+C"));
  if (!progress.output.empty()) {
    showed_output_ = true;
    fmt::print(stderr, "{}{}", printable(progress.output, true), progress.output.ends_with('\n') ? "" : "\n");
  }
  // The notice of a download stays on the screen. A log gets no progress, except the reason for a long pause.
  if (is_download(progress) || (!terminal_ && progress.text.starts_with("Waiting"))) {
    tell(progress.text);
  } else if (terminal_) {
    fmt::print(stderr, "[{:3.0f}%] {:.70}", 100 * progress.fraction, printable(progress.text));
  }
}

bool AttendedClient::has_enough() {
  if (route_.prompts == client::Prompts::terminal && enter_was_pressed())
    advance(Interruption::may_stop_program, Interruption::stop_program);
  if (!advance(Interruption::stop_program, Interruption::stopping_program)) return false;
  clear_line();
  tell("Stopping the program, to measure what is captured. Ctrl+C now cancels.");
  return true;
}

client::Answer AttendedClient::ask(const protocol::Request& request) {
  using namespace std::chrono_literals;
  if (interruption != Interruption::cancel) interruption = Interruption::none;
  const auto usual = std::signal(SIGINT, note_interruption);
  const std::stop_source stop;
  const client::Observer observer{.progress = [this](const protocol::Progress& progress) { show(progress); },
                                  .has_enough = [this] { return has_enough(); }};
  auto pending = std::async(std::launch::async, [&] { return client_.ask(request, observer, stop.get_token()); });
  while (pending.wait_for(20ms) != std::future_status::ready) {
    if (interruption == Interruption::cancel) stop.request_stop();
  }
  static_cast<void>(std::signal(SIGINT, usual));
  clear_line();
  client::Answer answer = pending.get();
  if (!answer.remark.empty()) tell(answer.remark);
  // Where Ctrl+C has reached an ssh, its end is no failure.
  const bool interrupted = interruption == Interruption::cancel || (interruption > Interruption::may_stop_program &&
                                                                    route_.prompts == client::Prompts::terminal);
  if (interrupted && answer.outcome == protocol::Outcome::no_setup) answer.outcome = protocol::Outcome::cancelled;
  return answer;
}

}  // namespace warpmeter::cli
