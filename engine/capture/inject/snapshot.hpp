#pragma once

#include <span>

#include "capture/inject/allocations.hpp"
#include "capture/inject/launch_call.hpp"
#include "capture/launch_log.hpp"

namespace warpmeter::capture {

/// Saves the program's memory, from inside the program, while its GPU is idle. The GPU tells which pages are new, and
/// only those are copied. All of it throws InputError, with a clause that says why a launch cannot be replayed.
class Snapshots {
 public:
  Snapshots(const Config& config, std::string_view name, const Allocations& allocations, Status& status);

  /// Saves the kernel's code, and all memory that its arguments and variables lead to.
  void before(LaunchCall& call);
  void after(CapturedLaunch& launch);
  /// Until the next call, each memory is read only once, as suits the kernels of one graph.
  void memory_changed() { seen_.clear(); }
  void forget_contexts() { hashers_.clear(); }

  /// Without the variables that are still as their module had them.
  [[nodiscard]] CapturedLaunch worth_logging(CapturedLaunch launch) const;
  [[nodiscard]] std::uint64_t written() const { return pages_.written(); }

 private:
  struct Hasher {
    CUfunction kernel = nullptr;  ///< Null where it does not load, so that the host must do its work.
    CUdeviceptr sums = 0;
  };
  struct Contents {
    os::PageId list = 0;
    std::vector<std::uint64_t> pointers;
  };

  void add_variables(const LoadedKernel& kernel, CapturedLaunch& launch);
  void add_texture(Texture texture, CapturedLaunch& launch);
  void reach(std::uint64_t address, bool indirect, CapturedLaunch& launch) const;
  const Contents& save(const CapturedMemory& memory);
  const Hasher& hasher();
  void save_batch(std::uint64_t address, std::uint64_t bytes, std::span<os::PageId> ids);
  void save_page(os::PageId id, std::string_view bytes);

  std::string hasher_path_;
  const Allocations* allocations_;
  Status* status_;
  os::PageWriter pages_;
  std::map<CUcontext, Hasher> hashers_;
  std::mutex mutex_;                                                              ///< For the next.
  std::unordered_map<os::PageId, std::vector<std::uint64_t>> pointers_{{0, {}}};  ///< Of each page that is saved.
  std::map<std::uint64_t, Contents> seen_;                                        ///< By address.
  std::map<std::pair<os::PageId, std::string>, os::PageId> initial_;              ///< By cubin and variable.
};

}  // namespace warpmeter::capture
