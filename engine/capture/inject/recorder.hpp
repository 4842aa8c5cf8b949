#pragma once

#include <mutex>
#include <regex>

#include "capture/inject/kernel_times.hpp"
#include "capture/inject/nvtx.hpp"
#include "capture/inject/snapshot.hpp"
#include "capture/repeat_filter.hpp"

namespace warpmeter::capture {

/// Writes down the launches of the program that it is part of. Safe to call from any thread.
class Recorder {
 public:
  /// A call that the driver has yet to carry out. While it is being saved, other threads' launches wait.
  struct Pending {
    std::vector<LaunchCall> calls;
    std::unique_lock<std::mutex> saving;
  };

  /// `name` is that of this process's files.
  Recorder(Config config, const Cupti& cupti, const std::string& name);

  LoadedCode& code() { return code_; }

  /// Takes one launch, or all those of a graph.
  std::optional<Pending> enter(CUcontext context, std::vector<LaunchCall> calls, bool graph);
  void leave(Pending pending, CUresult outcome);
  /// Any other call that has succeeded.
  void observe(CUcontext context, std::string_view function, const void* parameters);
  std::vector<LaunchCall> kernels_of(CUgraphExec graph);
  void context_ends();
  void note(const std::string& text);

 private:
  /// The saved launch that the times of its repeats count for.
  struct Owner {
    std::uint64_t sequence = 0;
    std::uint32_t times = 0;
  };

  void observe_graphs(CUcontext context, std::string_view function, const void* parameters);
  bool is_on_chosen_gpu(CUcontext context);
  bool passes_filter(const CapturedLaunch& launch);
  /// Counts the launch, places it in its stream and ranges, and says whether it is worth saving.
  bool consider(LaunchCall& call, std::uint64_t arguments);
  void save(std::vector<LaunchCall>& calls);
  void note_once(const std::string& text);

  std::mutex mutex_;
  Config config_;
  std::optional<std::regex> wanted_;
  std::shared_ptr<Status> status_;
  LaunchLog log_;
  LoadedCode code_;
  Allocations allocations_;
  Snapshots snapshots_;
  KernelTimes times_;
  RepeatFilter filter_;
  std::map<std::string, bool> kernels_;  ///< Those launched so far, and whether the filter finds each.
  std::map<std::pair<std::uint64_t, std::uint64_t>, Owner> owners_;  ///< By family and arguments.
  std::map<CUgraphExec, std::vector<LaunchCall>> graphs_;
  std::map<CUstream, std::uint32_t> streams_;
  std::map<CUcontext, bool> contexts_;  ///< Whether each is on the chosen GPU.
  std::set<std::string> notes_;
  std::uint64_t sequence_ = 0;
  int graphs_being_built_ = 0;
  bool waited_ = true;  ///< Since the last launch, as is the next.
  bool copied_ = false;
  bool copying_ = false;
  bool used_chosen_gpu_ = false;
};

}  // namespace warpmeter::capture
