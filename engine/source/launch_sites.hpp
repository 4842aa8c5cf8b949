#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/bundle.hpp"

namespace warpmeter {

/// C++ expressions by name, as text. An empty one stands for a value that is not known.
using Definitions = std::map<std::string, std::string, std::less<>>;

/// One `kernel<...><<<grid, block, shared>>>(...)` in a source, with its macros expanded.
struct LaunchSite {
  std::string launcher;  ///< The function that it stands in.
  /// Launches of one number follow one another. Each function, and each arm of an if or a switch, has its own.
  int branch = 0;
  std::string kernel;  ///< Without its namespace.
  std::vector<std::string> template_arguments;
  std::vector<std::string> configuration;
  std::vector<std::string> arguments;
  Definitions variables;            ///< Those in scope. One may be a member, as "block.x" is.
  Definitions template_parameters;  ///< The launcher's, with the values of its first use, or else its defaults.
};

struct SourceLaunches {
  std::vector<LaunchSite> sites;
  /// By the name of a kernel template: the instances that the sites name, or else the one that its defaults give.
  std::map<std::string, std::vector<std::string>> instances;
};

/// Reads them from the text, so the host code need not compile. `directives` are those of the source's flags.
SourceLaunches launches_in(std::span<const TextFile> files, const std::string& source,
                           std::span<const std::string> directives);

}  // namespace warpmeter
