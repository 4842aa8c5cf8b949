#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "measure/buffer.hpp"
#include "measure/failure.hpp"
#include "model/code.hpp"
#include "model/kernel_traits.hpp"

namespace warpmeter::measure {

/// A variant's code on the GPU. Each has modules of its own, so that no two share their device variables.
class Kernel {
 public:
  /// What one of the variant's launches starts.
  struct Entry {
    CUfunction function = nullptr;
    KernelLimits limits;
    CodePtr code;  ///< Null where the code object has no PTX for it.
    CUmodule module = nullptr;
    bool names_tf32 = false;  ///< In its symbol or its debugging text, which is all that tells without PTX.
  };

  /// The site of a launch's first placed buffer, which no parameter has.
  static constexpr std::size_t first_placed = std::size_t{1} << 20;

  /// Finds the kernel that each launch names in the object beside it. Throws LaunchFailure.
  Kernel(std::size_t variant, std::span<const CodeObject* const> objects, const Launches& launches);

  [[nodiscard]] std::size_t variant() const { return variant_; }
  [[nodiscard]] const Entry& entry(std::size_t launch) const { return entries_.at(launch); }
  /// For each launch. They are read from the PTX at first need.
  std::vector<KernelTraits> traits(const Launches& launches);
  /// Whether it may call printf or assert, and so may need the host while it runs.
  [[nodiscard]] bool prints() const { return prints_; }

  /// Null for a variable that the assembler removed. Throws CudaError.
  std::shared_ptr<Buffer> variable(std::size_t launch, const SymbolPlan& plan, const Helpers& helpers);
  /// Of a device variable that is no part of the experiment. Throws CudaError.
  [[nodiscard]] CUdeviceptr address_of(const std::string& variable) const;

 private:
  std::size_t variant_;
  std::map<const CodeObject*, LoadedModule> modules_;
  std::vector<Entry> entries_;
  std::vector<KernelTraits> traits_;
  bool prints_ = false;
  std::map<std::pair<CUmodule, std::string>, std::shared_ptr<Buffer>> variables_;
};

}  // namespace warpmeter::measure
