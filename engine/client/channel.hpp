#pragma once

#include <optional>
#include <string>

#include "client/route.hpp"
#include "os/process.hpp"

namespace warpmeter::client {

/// The three streams of the program that leads to a worker. Nothing here blocks for longer than it is told, whatever
/// the program does, so a request can always be cancelled.
class Channel {
 public:
  using Clock = std::chrono::steady_clock;

  /// Throws SetupError.
  explicit Channel(const Route& route);

  os::Child& child() { return child_; }

  void post(std::string_view bytes);
  [[nodiscard]] bool all_sent() const { return outbox_.empty(); }
  void drop_unsent() { outbox_.clear(); }

  /// Waits until any bytes can move, and moves them.
  void pump(std::chrono::milliseconds patience);
  /// The next whole line of the output that has arrived.
  std::optional<std::string> next_line();
  [[nodiscard]] const std::string& unfinished_line() const { return inbox_; }
  [[nodiscard]] bool ended() const { return !output_open_; }
  [[nodiscard]] Clock::time_point last_heard() const { return last_heard_; }

  /// The end of what it has written to stderr.
  [[nodiscard]] const std::string& errors() const { return errors_; }
  /// Forgets that, and stops copying it to the terminal, where it belongs with any prompts.
  void logged_in();

  /// Reads on until the program has exited, or `patience` has run out.
  std::optional<os::Exit> await_exit(std::chrono::milliseconds patience);

 private:
  void write_some();
  void read_errors();

  os::Child child_;
  std::string outbox_;
  std::string inbox_;
  std::size_t searched_ = 0;
  std::string errors_;
  bool output_open_ = true;
  bool errors_open_ = true;
  bool showing_errors_;
  Clock::time_point last_heard_ = Clock::now();
};

}  // namespace warpmeter::client
