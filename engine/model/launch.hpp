#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/experiment.hpp"
#include "model/kernel_traits.hpp"
#include "model/types.hpp"

namespace warpmeter {

using Dim3 = std::array<std::uint64_t, 3>;

/// In floating point, because an illegal launch may overflow any integer.
inline double volume(const Dim3& sides) {
  return static_cast<double>(sides[0]) * static_cast<double>(sides[1]) * static_cast<double>(sides[2]);
}

/// "8", "32 × 8" or "4 × 1 × 2".
std::string extent_text(const Dim3& sides, std::string_view separator = " × ");

/// "grid 8 × block (32, 8)".
std::string launch_label(const Dim3& grid, const Dim3& block);

using ParamValues = std::map<std::string, double>;

/// The concrete shape of one launch.
struct Shape {
  ParamValues params;
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  std::uint64_t shared_bytes = 0;
  std::optional<double> work_items;
};

/// Some bytes of a program's memory, as its capture holds them.
struct SavedBytes {
  std::string capture;      ///< The folder, on the worker's machine.
  std::uint64_t pages = 0;  ///< The id of their allocation's list of pages. 0 stands for zeros.
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;

  bool operator==(const SavedBytes&) const = default;
};

/// Device memory and how to fill it. Variants whose plans are equal share one buffer.
struct BufferPlan {
  std::string name;
  Layout element;
  std::uint64_t count = 0;
  Fill fill = Fill::zero;
  std::optional<Number> min;  ///< Also a constant fill's value.
  std::optional<Number> max;
  std::uint64_t seed = 0;
  Number mean = 0;
  Number stddev = 1;
  std::string file;  ///< On the worker's machine. Contents that are too short repeat.
  bool left_over = false;
  std::optional<SavedBytes> saved;  ///< In place of a file.
  std::uint64_t address = 0;        ///< Where the program had it. 0: anywhere, between guard zones.
  bool on_host = false;             ///< Pinned memory, at such an address.

  [[nodiscard]] std::uint64_t bytes() const { return count * element.size; }
  bool operator==(const BufferPlan&) const = default;
};

struct PointerPlan {
  std::uint64_t offset = 0;  ///< In the argument's bytes.
  BufferPlan buffer;
  std::uint64_t into_buffer = 0;  ///< Bytes from the buffer's start.
};

struct ArgumentPlan {
  std::vector<std::byte> bytes;
  std::vector<PointerPlan> pointers;
};

struct SymbolPlan {
  std::string linkage_name;
  BufferPlan buffer;
  bool filled = false;  ///< False: it starts as the source initialises it.
};

/// Memory that a replayed launch finds where the program had it, so that no pointer to it need be known.
struct PlacedBuffer {
  BufferPlan buffer;
  std::string symbol;  ///< Of a device variable, which lies wherever its module puts it.
  PointerAccess access;
  std::optional<SavedBytes> after;  ///< What the program's own launches left in it.
};

/// Addresses that the L2 cache treats specially: the driver's CUaccessPolicyWindow.
struct CacheWindow {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  double hit_ratio = 0;
  int on_hit = 0;
  int on_miss = 0;
};

/// A texture object, as the driver's own structs describe it.
struct Texture {
  std::uint64_t handle = 0;
  std::vector<std::uint8_t> resource;
  std::vector<std::uint8_t> sampling;
  std::vector<std::uint8_t> array;  ///< Where the resource is a CUDA array: its descriptor.
  SavedBytes texels;                ///< Of that array, row after row.
  std::uint64_t row_bytes = 0;
};

/// What a context grants its kernels, in bytes. 0 leaves a limit as it is.
struct ContextLimits {
  std::uint64_t stack = 0;
  std::uint64_t heap = 0;
};

/// What a program may set for a launch beside its shape.
struct LaunchAttributes {
  Dim3 cluster{};  ///< Zeros where the launch sets none.
  int cluster_policy = 0;
  int carveout = -1;  ///< The preferred percentage of shared memory; -1 for no preference.
  std::optional<CacheWindow> window;
  std::uint64_t persisting_bytes = 0;  ///< The part of L2 that is set aside for that window.
  std::vector<Texture> textures;
  ContextLimits limits;
  std::uint32_t stream = 0;  ///< 0 is the legacy default stream, and the others count up.
  bool waits = true;         ///< Whether all launches before it must have ended, and not only its stream's.
};

/// Everything needed to start one kernel at one point.
struct Launch {
  Shape shape;
  std::vector<ArgumentPlan> arguments;
  std::vector<SymbolPlan> symbols;
  std::string kernel;        ///< Its symbol in the code object.
  bool cooperative = false;  ///< It synchronises its whole grid, so all its blocks must be resident at once.
  bool packed = false;       ///< Its one argument holds all its parameters, as they lie in constant memory.
  std::vector<PlacedBuffer> placed;
  LaunchAttributes attributes;
};

/// The launches of one variant at one point, in order.
using Launches = std::vector<Launch>;

/// The sizes of the buffers that each launch is given, added up over the launches.
std::uint64_t bytes_of_buffers(const Launches& launches);

}  // namespace warpmeter
