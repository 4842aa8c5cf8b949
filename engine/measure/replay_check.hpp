#pragma once

#include "measure/stopwatch.hpp"
#include "model/result.hpp"

/// How a replay is held against the program. All of it throws LaunchFailure.
namespace warpmeter::measure {

/// Launches the job, and notes whether it leaves the bytes that the program's own launches did.
void check_replayed_bytes(Job& job, const Launches& launches, const Helpers& helpers, InProgram& facts);

/// The median sum of its launches' times with warm caches; nothing if their records were lost.
std::optional<double> time_warm(const Job& job, Stopwatch& stopwatch);

/// From the start of the first launch to the end of the last, on streams as the program had them. Nothing where none
/// could overlap. No stopwatch may be on, since that runs kernels one at a time.
std::optional<Timing> time_span(Job& job, const Launches& launches, const Helpers& helpers);

}  // namespace warpmeter::measure
