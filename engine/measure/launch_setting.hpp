#pragma once

#include <memory>
#include <vector>

#include "measure/driver.hpp"
#include "model/launch.hpp"

namespace warpmeter::measure {

/// What a program had set up round a launch. All of it throws CudaError.
class LaunchSetting {
 public:
  /// Holds while a launch runs: its textures under the handles that the program had, and its share of L2.
  class Active {
   public:
    explicit Active(const LaunchSetting& setting);

   private:
    std::vector<std::shared_ptr<void>> undo_;
  };

  LaunchSetting(LaunchAttributes attributes, bool cooperative, CUfunction function);

  [[nodiscard]] const LaunchAttributes& attributes() const { return attributes_; }
  /// Whether the launch must have ended before the next is made active.
  [[nodiscard]] bool is_exclusive() const { return attributes_.window || !attributes_.textures.empty(); }
  [[nodiscard]] std::vector<CUlaunchAttribute> for_the_driver() const;

 private:
  LaunchAttributes attributes_;
  bool cooperative_;
  std::vector<std::pair<CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC>> textures_;  ///< Beside the attributes'.
  std::vector<std::shared_ptr<CUarray_st>> arrays_;
};

/// Gives the context those limits, and says whether that changed it for good. Throws NeedsFreshProcess.
bool apply_limits(const ContextLimits& limits);

}  // namespace warpmeter::measure
