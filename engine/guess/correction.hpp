#pragma once

#include <optional>

#include "model/proposal.hpp"
#include "model/result.hpp"

/// Holds a guess against its own run.
namespace warpmeter::guess {

/// The proposal with larger buffers where a kernel faulted or reached outside one, and with a larger grid where a
/// kernel left the rest of an output unwritten. A note tells each change. Nothing where `measured` shows no such thing.
std::optional<Proposal> corrected(Proposal proposal, const Result& measured);

/// Whether the run of a corrected proposal shows less of these. If not, the trouble is the kernel's own.
bool is_sounder(const Result& corrected, const Result& before);

}  // namespace warpmeter::guess
