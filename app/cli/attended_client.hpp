#pragma once

#include "cli/commands.hpp"
#include "client/client.hpp"

namespace warpmeter::cli {

/// A client for a person at a terminal, or for a log. It shows progress and a program's output on standard error.
class AttendedClient {
 public:
  /// It contacts nothing yet. Throws InputError for a --via that is no command.
  explicit AttendedClient(const Settings& settings);

  /// Ctrl+C cancels the request, and keeps what had finished. While a program runs, the first only stops that.
  client::Answer ask(const protocol::Request& request);

  /// Empty for this machine.
  [[nodiscard]] const std::string& place() const { return route_.place; }
  [[nodiscard]] bool showed_output() const { return showed_output_; }

 private:
  void show(const protocol::Progress& progress);
  void clear_line() const;
  bool has_enough();

  client::Route route_;
  client::Client client_;
  bool terminal_;
  bool hinted_ = false;
  bool showed_output_ = false;
};

}  // namespace warpmeter::cli
