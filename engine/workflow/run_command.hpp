#pragma once

#include "client/remote.hpp"
#include "explain/comparison.hpp"
#include "model/options.hpp"

namespace warpmeter::workflow {

/// A run as the window would start it.
struct RunSetting {
  std::string target;  ///< A built-in's name, or a path.
  RunOptions options;
  std::optional<std::string> baseline;
  double tolerance = stats::default_tolerance;
  bool all_variants = false;
  bool no_capture = false;  ///< For a lone source that has a main().
  std::optional<client::Remote> remote;
};

/// The warpmeter-cli command that runs the same, ready for a shell. It leaves out what is the default.
std::string run_command(const RunSetting& run);

}  // namespace warpmeter::workflow
