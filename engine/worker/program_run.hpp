#pragma once

#include <chrono>
#include <filesystem>
#include <set>
#include <span>

#include "capture/launch_log.hpp"
#include "worker/link.hpp"

namespace warpmeter::worker {

struct ProgramRun {
  std::string output;  ///< Its start, capped.
  std::set<std::string> notes;
};

/// Runs the commands in turn, each with the recorder injected, and reports their progress and output. Each may take
/// `limit`, beyond the time spent on saving. Throws Cancelled, and SetupError where the recorder is missing.
ProgramRun run_recorded(std::span<const std::vector<std::string>> commands, const std::filesystem::path& folder,
                        capture::Config config, std::chrono::duration<double> limit, const Link& link);

}  // namespace warpmeter::worker
