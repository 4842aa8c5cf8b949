#pragma once

#include <map>

#include "model/capture.hpp"
#include "plan/proposal.hpp"

namespace warpmeter::plan {

/// The experiment that replays a program's launches; guesses, where it made none. `kernels` are the variants of
/// `compiled`, by demangled name. Throws InputError if no launch can be replayed.
Proposal propose_from_capture(const Result& compiled, const std::map<std::string, const Variant*>& kernels,
                              const Capture& capture);

}  // namespace warpmeter::plan
