#pragma once

#include "worker/resources.hpp"

namespace warpmeter::worker {

/// Each sends its events, all but Finished, and throws InputError, SetupError or Cancelled.
void run(Resources& resources, const protocol::Request& request, const Link& link);
void inspect(Resources& resources, const protocol::Request& request, const Link& link);
/// Builds and runs the program, and answers with Captured; or with Started, where its source does not compile.
void capture_program(Resources& resources, const protocol::Request& request, const Link& link);
void doctor(Resources& resources, const protocol::Request& request, const Link& link);

/// Returns a sentence on what it did.
std::string keep_or_forget(const protocol::Request& request);

/// Waits for its turn, where the GPU is not open yet.
measure::Gpu& open_gpu(Resources& resources, const Device& device, const RunOptions& options, const Link& link);

}  // namespace warpmeter::worker
