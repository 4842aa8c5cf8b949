#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "measure/helpers.hpp"
#include "measure/tolerance.hpp"
#include "model/launch.hpp"

/// What launches leave in a buffer, surveyed and compared on the GPU.
namespace warpmeter::measure {

/// Room for a copy of a buffer: on the GPU, or where that is full, in host memory that its kernels can read.
class Snapshot {
 public:
  explicit Snapshot(std::uint64_t bytes, bool may_use_host = true);

  [[nodiscard]] CUdeviceptr address() const { return address_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  std::uint64_t bytes_;
  DeviceMemory device_;
  std::unique_ptr<void, CUresult (*)(void*)> host_{nullptr, cu().cuMemFreeHost};
  CUdeviceptr address_ = 0;
};

/// Spares a sweep an allocation at each point.
class SnapshotPool {
 public:
  std::shared_ptr<const Snapshot> copy_of(CUdeviceptr address, std::uint64_t bytes);
  void free_spares();

 private:
  std::vector<std::shared_ptr<Snapshot>> all_;
};

/// An array in the GPU's reach.
struct Contents {
  Layout element;
  std::uint64_t count = 0;
  CUdeviceptr address = 0;                   ///< 0 stands for zeros.
  std::shared_ptr<const Snapshot> snapshot;  ///< Keeps the address alive, where no buffer does.

  [[nodiscard]] std::uint64_t bytes() const { return count * element.size; }
};

struct Summary {
  OutputFacts facts;  ///< Those that need no further launch.
  std::optional<std::uint64_t> nans;
};

/// `start` is where the contents from before the launch are.
Summary summarise(const Helpers& helpers, const Contents& contents, CUdeviceptr start);

/// Changes the last two bits of its floats and doubles.
void nudge(const Helpers& helpers, const Contents& contents, std::uint64_t seed);

/// What two contents are held to.
struct Standard {
  std::optional<Tolerance> stated;
  Rounding first;
  Rounding second;
};

struct Compared {
  OutputDifference difference;  ///< Without its digests.
  std::uint64_t poisoned = 0;
  std::uint64_t first_poisoned = 0;
};

/// Compares as far as both go; nothing where the types have no numbers in common. Numbers of the second that still
/// hold the byte `poison` are only counted.
std::optional<Compared> compare(const Helpers& helpers, const Contents& first, const Contents& second,
                                const Standard& standard, std::size_t examples,
                                std::optional<std::uint8_t> poison = {});

numbers::Format format_of(Scalar scalar);

}  // namespace warpmeter::measure
