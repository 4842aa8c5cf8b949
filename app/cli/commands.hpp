#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/tuning.hpp"
#include "report/text.hpp"

namespace warpmeter::cli {

enum class Status : std::uint8_t {
  ok = 0,
  variant_failed = 1,
  bad_input = 2,
  no_setup = 3,
  regression = 4,
  interrupted = 130
};

/// Files to write; "-" is standard output.
struct Outputs {
  std::optional<std::string> json;
  std::optional<std::string> csv;
  std::optional<std::string> html;
};

/// What the command line said.
struct Settings {
  std::string target;
  std::optional<std::string> via;  ///< The command that starts the worker elsewhere.
  std::string worker;              ///< Its path there.
  RunOptions options;
  std::vector<std::string> assignments;  ///< NAME=VALUE
  std::vector<std::string> sweeps;       ///< NAME=VALUE,VALUE
  std::vector<std::string> nvcc_words;   ///< Beside a target that is a source: further ones, and nvcc's flags.
  std::vector<std::string> program_arguments;
  std::vector<std::string> commands;  ///< Programs to capture, in place of a target.
  std::string kernel;                 ///< Only launches that this regular expression finds are captured.
  std::string folder;                 ///< Where a program runs.
  bool allow_commands = false;
  std::optional<bool> capture;  ///< Whether to run a main(). By default `run` does, and `init` does not.
  bool all_variants = false;
  bool verify = false;
  TuneOptions tuning;
  bool write_winner = false;
  std::string arch;
  report::Listing listing = report::Listing::sass;
  std::optional<std::string> baseline;
  double tolerance_percent = 100 * stats::default_tolerance;
  Outputs outputs;
  std::string repaired = "-";              ///< Where repair writes.
  std::vector<std::string> later_results;  ///< To compare with `target`.
  std::optional<double> fail_slower_percent;
};

/// Reads the command line, and returns the command that it asks for. Throws InputError.
std::function<Status()> parse_arguments(int argc, char** argv);

// Each command throws InputError or SetupError.

Status doctor(const Settings& settings);
Status inspect(const Settings& settings);
Status run(const Settings& settings);
Status tune(const Settings& settings);
Status init(const Settings& settings);
Status forget(const Settings& settings);

Status list(const Settings& settings);
Status show(const Settings& settings);
Status compare(const Settings& settings);
/// Lists the changes on standard error and writes the repaired text.
Status repair(const Settings& settings);

}  // namespace warpmeter::cli
