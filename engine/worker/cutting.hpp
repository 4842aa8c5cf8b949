#pragma once

#include "worker/collectors.hpp"

namespace warpmeter::worker {

/// Times the variants of each group's first point again with suspected costs cut out, from where `progress` says, and
/// sends each round's runs. A cut that ruins the process ends it with a Restart. Returns the progress at the end.
protocol::Resume time_cuts(const RunContext& run, protocol::Resume progress);

}  // namespace warpmeter::worker
