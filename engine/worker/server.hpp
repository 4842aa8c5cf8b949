#pragma once

namespace warpmeter::worker {

/// Serves requests from standard input until it closes or falls silent, even in the middle of a kernel, and then ends
/// the process.
[[noreturn]] void serve();

}  // namespace warpmeter::worker
