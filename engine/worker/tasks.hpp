#pragma once

#include "worker/lab.hpp"

namespace warpmeter::worker {

/// Each sends its events, all but Finished, and throws InputError, SetupError or Cancelled.
void run(Lab& lab, const protocol::Request& request, const Link& link);
void inspect(Lab& lab, const protocol::Request& request, const Link& link);
/// Builds and runs the program, and answers with Captured; or with Started, where its source does not compile.
void capture_program(Lab& lab, const protocol::Request& request, const Link& link);
void doctor(Lab& lab, const protocol::Request& request, const Link& link);

}  // namespace warpmeter::worker
