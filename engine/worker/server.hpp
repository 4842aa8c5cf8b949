#pragma once

#include <filesystem>

namespace warpmeter::worker {

/// Serves requests from standard input until it closes or falls silent, even in the middle of a kernel, and then ends
/// the process.
[[noreturn]] void serve();

/// For `warpmeter-worker --successor FOLDER`, which takes over from a worker that could not go on, under its name.
[[noreturn]] void serve_as_successor(const char* name, const std::filesystem::path& scratch);
constexpr const char* successor_flag = "--successor";

/// For `warpmeter-worker --nvrtc`, which a worker starts in order to compile several sources at once.
void serve_as_compiler();

}  // namespace warpmeter::worker
