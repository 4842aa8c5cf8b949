#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "os/descriptor.hpp"

namespace warpmeter::os {

/// What happens when a child turns to the terminal, as ssh does for a password.
enum class Terminal : std::uint8_t {
  background,  ///< It is stopped, as any background job is.
  none,        ///< It finds none.
  shared,      ///< It may ask. It then stays in the caller's process group, and its own children are not killed.
};

/// A program and its arguments. No shell ever reads them.
struct Command {
  std::vector<std::string> arguments;
  std::filesystem::path folder;          ///< Empty: the caller's.
  std::vector<std::string> environment;  ///< NAME=value, set on top of the caller's.
  bool merge_errors = true;              ///< Whether the child's stderr joins its stdout, or stays the caller's.
  bool read_errors = false;              ///< In place of either, it goes to Child::errors().
  Terminal terminal = Terminal::background;
};

struct Exit {
  int code = 0;
  int signal = 0;

  [[nodiscard]] bool ok() const { return code == 0 && signal == 0; }
  /// "exited with status 3" or "was ended by signal 9 (Killed)".
  [[nodiscard]] std::string describe() const;
};

/// A running program in a process group of its own, which is killed with its owner.
class Child {
 public:
  /// Throws SetupError when the program cannot be started.
  explicit Child(const Command& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { kill(); }

  Descriptor& input() { return input_; }
  [[nodiscard]] const Descriptor& output() const { return output_; }
  [[nodiscard]] const Descriptor& errors() const { return errors_; }
  [[nodiscard]] pid_t pid() const { return pid_; }
  std::optional<Exit> wait(std::chrono::milliseconds patience);
  /// Sends SIGTERM, which lets it tidy up.
  void terminate() const noexcept;
  Exit kill() noexcept;

 private:
  pid_t pid_ = 0;
  pid_t victims_ = 0;  ///< As kill(2) takes it: negative for a group.
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  std::optional<Exit> exit_;
};

struct Finished {
  Exit exit;
  std::string output;
  bool timed_out = false;
  std::optional<std::chrono::steady_clock::time_point> last_output_at;
};

/// Runs a program to its end, or kills it at `limit`.
Finished run(const Command& command, std::chrono::milliseconds limit);

/// For a process about to leave without unwinding.
void kill_all_children() noexcept;

}  // namespace warpmeter::os
