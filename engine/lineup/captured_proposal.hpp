#pragma once

#include "lineup/uses.hpp"
#include "model/proposal.hpp"

namespace warpmeter::lineup {

/// The experiment that replays a program's launches, which have their uses. `experiment` is the one that named the
/// program. Each launch that it keeps gets the times of the repeats that it stands for.
Proposal propose_from_capture(Capture& capture, const OwnKernels& kernels, const os::PageReader& pages,
                              const Experiment& experiment);

}  // namespace warpmeter::lineup
