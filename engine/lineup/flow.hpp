#pragma once

#include <set>
#include <span>
#include <vector>

#include "lineup/uses.hpp"

/// Which launch read what another wrote.
namespace warpmeter::lineup {

struct Observed;

/// A use, in the program's addresses.
struct Touch {
  const CapturedMemory* memory = nullptr;
  const MemoryUse* use = nullptr;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  std::uint64_t start = 0;  ///< Where the first of its pointers into it points.
  bool reads = false;
  bool writes = false;
  os::PageId found = 0;                ///< A digest of its bytes before the launch; 0 for zeros.
  const Observed* producer = nullptr;  ///< The launch that left them so.

  [[nodiscard]] bool overlaps(const Touch& other) const {
    return address < other.address + other.bytes && other.address < address + bytes;
  }
  [[nodiscard]] bool is_input() const { return reads && !writes; }
  /// Of an output: how far it was written, as far as that is known.
  [[nodiscard]] std::uint64_t extent() const { return use->changed != 0 ? use->changed : bytes; }
  /// The same, but what it left unchanged is as long as an earlier launch made it, and 0 where none did.
  [[nodiscard]] std::uint64_t seen_extent() const;
};

struct Observed {
  std::uint32_t number = 0;  ///< As an experiment names it.
  const CapturedLaunch* launch = nullptr;
  const OwnKernel* own = nullptr;
  std::string name;
  std::uint64_t family = 0;
  std::uint64_t scalars = 0;  ///< A digest of its arguments, as far as they are surely no pointers or padding.
  std::vector<Touch> touches;
  bool follows_gap = false;  ///< It came at once after a launch that was not saved, which may have fed it.

  [[nodiscard]] std::uint64_t key() const { return family + os::word_hash(scalars, 0); }
  [[nodiscard]] double threads() const { return volume(launch->grid) * volume(launch->block); }
  /// Its largest; null if it has none.
  [[nodiscard]] const Touch* main_output() const;
};

/// How a launch depends on one that wrote what it reads.
enum class Link : std::uint8_t {
  none,
  in_turn,  ///< Both only update that memory, or compute it from the same inputs, as rivals do.
  feeds,
};

Link link_between(const Observed& earlier, const Observed& later);

/// Those that it is linked to at least so closely.
std::set<const Observed*> producers_of(const Observed& observed, Link least);

/// Whether the later one is pointed at a further part of an input, and goes on where the earlier one stopped writing.
bool completes(const Observed& earlier, const Observed& later);

/// Both are of one list.
bool host_waits_between(const Observed& earlier, const Observed& later);

/// The launches on the chosen GPU, in order, without what their bytes tell. They point into the capture and the
/// kernels.
std::vector<Observed> observe_launches(const Capture& capture, const OwnKernels& kernels);
/// The same with their digests and producers, which point into the list.
std::vector<Observed> observe(const Capture& capture, const OwnKernels& kernels, const os::PageReader& pages);

/// Whether the launch reads two arrays that hold nearly the same numbers, as one that compares results does.
bool compares_results(const Observed& observed, const os::PageReader& pages);

/// Whether it is passed nothing but its outputs, and fills those with zeros, as Thrust does for a new vector.
bool only_clears(const Observed& observed, const os::PageReader& pages);

/// Whether two outputs hold as many numbers, and nearly the same.
bool write_alike(const Touch& a, const Touch& b, const os::PageReader& pages);
/// Whether an output of one holds nearly the same numbers as an output of the other.
bool write_alike(const Observed& a, const Observed& b, const os::PageReader& pages);

}  // namespace warpmeter::lineup
