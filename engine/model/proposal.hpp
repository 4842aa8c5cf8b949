#pragma once

#include <string>
#include <variant>
#include <vector>

#include "model/experiment.hpp"

/// An experiment that Warpmeter makes for a source that has none. A person goes on to edit it, so unlike an Experiment
/// it keeps its values in the kernel's order, each with its reason. formats/proposal_file.hpp writes it.
namespace warpmeter {

/// A parameter, an argument, or the grid, block or shared bytes.
struct ProposedValue {
  std::string key;
  std::variant<ValueSpec, BufferSpec> content;
  std::string reason;
};

using ProposedValues = std::vector<ProposedValue>;

struct ProposedLaunch {
  std::string kernel;
  ProposedValues launch;
  ProposedValues args;
  Replayed replay;
};

struct ProposedVariant {
  std::string name;
  std::vector<std::string> flags;
  /// The first overrides what the variants share, and the others override the first.
  std::vector<ProposedLaunch> launches;
  std::string why_unticked;  ///< A clause that follows "It"; empty for a variant that is ticked.
  std::string group;
  std::string source;  ///< Where that is not the experiment's own.
  std::string arch;    ///< Where the code needs another than the GPU's plain one, such as sm_90a.
};

struct Proposal {
  bool guessed = true;             ///< False: the launches and their inputs are a program's own.
  std::vector<std::string> notes;  ///< What is not measured, and the remedy.
  ProposedValues params;
  ProposedLaunch shared;  ///< It names no kernel.
  std::vector<ProposedVariant> variants;
  std::string capture;
  std::vector<GroupSpec> groups;
};

}  // namespace warpmeter
