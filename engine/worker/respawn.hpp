#pragma once

#include <filesystem>
#include <functional>

namespace warpmeter::worker {

/// The exit status with which a worker asks for a successor.
constexpr int successor_wanted = 75;

/// Calls `serve` in a child process. Whenever a child asks for a successor, runs this program again with that flag and
/// the folder. So a faulting kernel costs neither the login nor Slurm's allocation, and the rest of the run is on the
/// same GPU. `serve` must not return. The folder is removed however it ends. Call this before there is any thread.
[[noreturn]] void serve_with_respawn(const std::function<void(const std::filesystem::path& folder)>& serve,
                                     const char* successor_flag);

}  // namespace warpmeter::worker
