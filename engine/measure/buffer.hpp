#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "measure/address_space.hpp"
#include "measure/contents.hpp"
#include "measure/helpers.hpp"
#include "model/launch.hpp"

namespace warpmeter::measure {

class BufferPool;

/// Device memory that can be put back as it was before any kernel ran.
class Buffer {
 public:
  /// Allocates and fills it, between guard zones.
  Buffer(BufferPlan plan, const Helpers& helpers);
  /// Fills the memory at the plan's address, which the pool has mapped. Other buffers of the pool may lie there too.
  Buffer(BufferPlan plan, const Helpers& helpers, BufferPool& pool);
  /// Adopts a module's variable.
  Buffer(const SymbolPlan& plan, CUdeviceptr address, const Helpers& helpers);

  [[nodiscard]] const BufferPlan& plan() const { return plan_; }
  [[nodiscard]] CUdeviceptr address() const { return address_; }
  [[nodiscard]] std::uint64_t digest() const { return helpers_->digest(address_, plan_.bytes()); }
  [[nodiscard]] std::uint64_t initial_digest() const { return initial_digest_; }
  /// Where its first contents are kept; 0 where they are zeros.
  [[nodiscard]] CUdeviceptr original() const { return original_ ? original_->address() : 0; }
  [[nodiscard]] bool has_guards() const { return guard_bytes_ != 0; }

  void mark_written();
  /// Another buffer at the same addresses has been written.
  void mark_displaced() { written_ = true; }
  void restore();
  void restore_guards();
  /// Restores it and all its guard zones, whatever a kernel may have written.
  void repair();
  /// These two last until it is restored. A `source` of 0 stands for zeros.
  void overwrite(CUdeviceptr source);
  void poison(std::uint8_t byte);
  /// Likewise, for the near part of the guard zones.
  void surround_with(std::uint64_t pattern);

  /// Describes a write into the guard zones, with the remedy.
  [[nodiscard]] std::optional<std::string> overrun() const;

 private:
  void fill();
  void remember();
  void fill_guards() const;
  void fill_near_guards(std::uint64_t pattern) const;

  BufferPlan plan_;
  const Helpers* helpers_;
  std::uint64_t guard_bytes_ = 0;
  DeviceMemory memory_;
  std::optional<Snapshot> original_;  ///< Not needed where the contents are zero.
  BufferPool* sharing_ = nullptr;
  CUdeviceptr address_ = 0;
  std::uint64_t initial_digest_ = 0;
  bool written_ = false;
  std::optional<std::uint64_t> surroundings_;
};

/// Lets variants, points and runs share the buffers that they plan alike.
class BufferPool {
 public:
  explicit BufferPool(const Helpers& helpers) : helpers_(&helpers) {}

  std::shared_ptr<Buffer> get(const BufferPlan& plan);
  /// Frees the buffers that none of these launches uses, and says whether there were any.
  bool keep_for(std::span<const Launch* const> launches);
  /// Frees everything if the buffers together are larger than this.
  void limit_to(std::uint64_t bytes);

  /// Takes the addresses at which these launches place their buffers, in place of any before. Throws NeedsFreshProcess.
  void reserve_for(int ordinal, std::span<const Launch* const> launches);
  void release_addresses();
  void displace_others(const Buffer& written);

 private:
  const Helpers* helpers_;
  std::optional<AddressSpace> addresses_;
  std::vector<std::shared_ptr<Buffer>> buffers_;
};

}  // namespace warpmeter::measure
