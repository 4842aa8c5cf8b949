#pragma once

#include <span>

#include "lineup/uses.hpp"
#include "model/result.hpp"

/// Captured launches as the launches that `measure` runs: the program's own, at its own addresses.
namespace warpmeter::lineup {

/// The launches of one variant, in order.
using Chain = std::vector<const CapturedLaunch*>;

/// Where the bytes are, and what is known of the code.
struct ReplaySource {
  std::string folder;
  const os::PageReader* pages = nullptr;
  const OwnKernels* kernels = nullptr;
};

/// For the variants of one group, whose outputs get the same names and types where they stand for the same thing.
std::vector<Launches> replays_of(std::span<const Chain> rivals, const ReplaySource& source);

/// One launch with a buffer for each of these, in their order, for finding out what it does with them.
Launch survey_launch(const CapturedLaunch& captured, std::span<const MemoryUse> pieces, const std::string& folder);

/// Whether planned launches are these, with the same shapes, numbers and data.
bool is_as_captured(const Launches& planned, const Chain& chain, const OwnKernels& kernels);

InProgram in_program(const Chain& chain);

}  // namespace warpmeter::lineup
