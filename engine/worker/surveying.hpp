#pragma once

#include "measure/gpu.hpp"
#include "worker/link.hpp"
#include "worker/open_capture.hpp"

namespace warpmeter::worker {

/// Gives each of the capture's launches its uses, from the launch that `resume` names on. A kernel that faults or hangs
/// on the way keeps what the program's own bytes showed: the capture is saved, and a successor goes on.
void survey_capture(OpenCapture& open, measure::Gpu& gpu, protocol::Resume resume, const Link& link);

}  // namespace warpmeter::worker
