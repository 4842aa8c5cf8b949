#pragma once

#include <string>
#include <vector>

#include "os/files.hpp"
#include "protocol/messages.hpp"

namespace warpmeter::test {

inline const std::string capture_name = "bench-0000aaaa.capture";

/// Three real kernels as if a script had launched them: machine code alone, each faithful to its time in the program.
/// "torch" has no source lines, and "triton" has them in a .py. `more_toml` goes above the variants.
Result captured_result(const std::string& more_toml = "");

/// A worker that captures `result` from any program, and answers a run with it.
class ScriptedWorker {
 public:
  /// With `waits`, its program runs until it is told that there is enough.
  explicit ScriptedWorker(const Result& result, bool waits = false);

  /// It is called warpmeter-worker.
  [[nodiscard]] std::filesystem::path path() const { return folder_.path() / "warpmeter-worker"; }
  /// What XDG_CACHE_HOME must be for its capture to be found.
  [[nodiscard]] std::filesystem::path cache() const { return folder_.path() / "cache"; }
  /// All so far, apart from those for a diagnosis.
  [[nodiscard]] std::vector<protocol::Request> requests() const;
  [[nodiscard]] std::vector<protocol::Task> tasks() const;

 private:
  os::ScratchFolder folder_;
};

}  // namespace warpmeter::test
