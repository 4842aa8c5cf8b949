#pragma once

#include <optional>

#include "protocol/messages.hpp"
#include "worker/open_capture.hpp"

/// What is particular to the variants that replay a capture, on their way to being measured.
namespace warpmeter::worker {

/// Nothing where the experiment has no capture, or where `optional` and it is gone. Throws InputError and HeaderNeeded.
std::optional<OpenCapture> open_capture_of(const protocol::Request& request, const compile::ModuleCache& compiler,
                                           bool optional);

/// How a variant stands to the launches that it names.
struct Replay {
  std::vector<lineup::Chain> chains;  ///< One, or one for each value of the program's own sweep.
  bool described = false;             ///< [launch] and [args] say all that they depend on, and may change it.
  bool edited = false;                ///< Its source, flags or kernels are not those that the program was built from.
};

/// Throws InputError.
Replay replay_of(const OpenCapture& open, const Bundle& bundle, const VariantSpec& spec);

/// The variant with the shapes of those launches, whatever the experiment or the run says.
std::vector<VariantSpec> with_captured_shapes(const VariantSpec& spec, const lineup::Chain& chain);

/// The launches that belong to a point with those parameters. Throws plan::BadValue where the program had none.
const lineup::Chain& chain_at(const Replay& replay, const Experiment& experiment, const ParamValues& params);

/// Why code that was compiled anew cannot take that launch's arguments; nothing if it can.
std::optional<std::string> why_unfit(const Code& code, const CapturedLaunch& launch);

}  // namespace warpmeter::worker
