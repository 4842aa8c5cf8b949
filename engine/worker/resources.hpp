#pragma once

#include <memory>

#include "compile/module.hpp"
#include "worker/counting_copies.hpp"
#include "worker/link.hpp"

namespace warpmeter::measure {
class Gpu;
}

namespace warpmeter::worker {

/// What a worker keeps warm between requests: the compiled code and the open GPU.
class Resources {
 public:
  explicit Resources(const std::filesystem::path& scratch);
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;
  ~Resources();

  compile::ModuleCache& modules() { return modules_; }
  CountingCopies& counting_copies() { return counting_copies_; }
  [[nodiscard]] const compile::Toolkit& toolkit() const { return modules_.toolkit(); }

  /// Throws SetupError if there is no such GPU, or the toolkit cannot compile for it.
  Device usable_device(int ordinal);

  [[nodiscard]] bool has_open(const Device& device) const;
  /// Throws SetupError.
  measure::Gpu& gpu(const Device& device);
  void close_gpu();

 private:
  void start_loading();
  void check_supported(const Device& device) const;

  compile::ModuleCache modules_;
  CountingCopies counting_copies_;
  std::unique_ptr<measure::Gpu> gpu_;
  std::vector<std::future<void>> loading_;  ///< Whoever needs a library that failed to load meets the error again.
};

}  // namespace warpmeter::worker
