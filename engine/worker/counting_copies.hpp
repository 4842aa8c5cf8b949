#pragma once

#include <future>
#include <map>
#include <optional>
#include <span>

#include "ptx/probes.hpp"
#include "worker/open_capture.hpp"

namespace warpmeter::worker {

/// A variant's kernels, rewritten to count their own PTX.
struct CountingCopy {
  ptx::ProbedPtx ptx;
  CodeObject object;
};

/// Assembles counting copies in the background. They outlast a run, so that one at other sizes waits for no ptxas,
/// and neither does a cancel.
class CountingCopies {
 public:
  /// Starts those of a run. Forgets the failed ones, whose cause may pass, and the finished ones of other code.
  void start_only(std::span<const std::vector<LaunchCode>> variants);

  /// Nothing for code that has no PTX, or is from several compiles. The future may throw SetupError.
  std::optional<std::shared_future<CountingCopy>> of(const std::vector<LaunchCode>& code);

 private:
  using Key = std::pair<compile::ModulePtr, std::vector<std::string>>;

  static std::optional<Key> key_of(const std::vector<LaunchCode>& code);

  std::map<Key, std::shared_future<CountingCopy>> copies_;
};

}  // namespace warpmeter::worker
