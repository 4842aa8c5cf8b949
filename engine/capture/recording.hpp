#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/bundle.hpp"
#include "model/launch.hpp"
#include "os/page_store.hpp"

/// What was seen of a program's own launches. Their bytes are in the capture's pages.
namespace warpmeter {

enum class Residence : std::uint8_t { device, host, managed };
constexpr auto enum_names(Residence) { return spelled("device", "host", "managed"); }

/// An allocation that a launch can reach, or a variable of its module.
struct CapturedMemory {
  std::string symbol;  ///< Of a variable.
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  Residence residence = Residence::device;
  os::PageId before = 0;            ///< Its list of pages.
  std::optional<os::PageId> after;  ///< Absent where the launch did not end well.
  bool holds_pointers = false;
  bool indirect = false;  ///< It is reached through other memory or a texture.
  std::uint64_t id = 0;   ///< The driver's. It tells this allocation from an earlier one at its address.

  [[nodiscard]] bool holds(std::uint64_t at) const { return symbol.empty() && at - address < bytes; }
};

/// What a launch does with a stretch of one of its memories.
struct MemoryUse {
  std::size_t memory = 0;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  PointerAccess access;
  std::string name;           ///< Of the parameter or the variable, where the kernel's source is known.
  std::uint64_t changed = 0;  ///< Of a whole memory: one past the last byte that the program's launch changed.
};

/// One time that an NVTX range was open.
struct RangeMark {
  std::string name;
  std::uint64_t instance = 0;
  std::uint64_t position = 0;  ///< Of the launch, among those in it.
  std::uint64_t launches = 0;  ///< In it, saved or not. 0 where it was never closed.
};

struct ParameterPlace {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct CapturedLaunch {
  std::uint32_t process = 0;   ///< In the order of their start.
  std::uint32_t command = 0;   ///< Of several that were run in turn.
  std::uint64_t sequence = 0;  ///< Among all its process's launches, saved or not.
  std::string symbol;
  os::PageId cubin = 0;
  std::uint32_t registers = 0;
  std::uint32_t stack_bytes = 0;
  std::uint32_t static_shared_bytes = 0;
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  std::uint64_t shared_bytes = 0;
  bool cooperative = false;
  LaunchAttributes attributes;
  std::vector<std::uint8_t> arguments;  ///< As they lie in constant memory.
  std::vector<ParameterPlace> parameters;
  std::vector<CapturedMemory> memory;
  std::vector<RangeMark> ranges;       ///< From the outermost.
  std::optional<std::uint64_t> graph;  ///< The sequence of its graph's first kernel. Its memory is as around the whole.
  bool follows_copy = false;           ///< The host copied or filled some memory since the launch before.
  bool beside_copy = false;            ///< The host has not waited for an asynchronous copy that it started before.
  bool other_gpu = false;              ///< It ran on another GPU than the chosen one.
  std::string refusal;                 ///< Why it cannot be replayed, with the remedy; empty if it can.
  std::vector<double> times_ns;        ///< In the program, with some repeats. A graph's are with its first kernel.
  std::vector<MemoryUse> uses;         ///< Known once the worker has surveyed it.

  /// Equal for launches of one kernel in one shape.
  [[nodiscard]] std::uint64_t family() const;
  /// Equal for equal arguments, whatever addresses of the host lie in their padding. `is_device` knows the GPU's.
  [[nodiscard]] std::uint64_t argument_key(const std::function<bool(std::uint64_t)>& is_device) const;
  [[nodiscard]] std::uint64_t argument_key() const;
  /// The eight bytes at that offset of the arguments.
  [[nodiscard]] std::uint64_t word_at(std::size_t offset) const;
  /// The index of the allocation that an address lies in.
  [[nodiscard]] std::optional<std::size_t> memory_at(std::uint64_t address) const;
};

/// Whether a word is in the range where Linux and the driver put memory.
constexpr bool may_be_address(std::uint64_t word) { return word >> 32 != 0 && word >> 47 == 0; }

/// A source of the program that Warpmeter built.
struct BuiltSource {
  std::string source;
  std::string arch;
  os::PageId ptx = 0;
  os::PageId log = 0;
  os::PageId debug_cubin = 0;  ///< For the names and types of the parameters.
};

struct Capture {
  std::vector<CapturedLaunch> launches;  ///< An experiment numbers them from 1.
  std::set<std::string> launched;        ///< The symbols of all kernels that ran.
  std::set<std::string> notes;
  std::string output;
  /// The files that the compiler read; of another's build, those that the cubins' lines refer to.
  std::vector<TextFile> sources;
  std::vector<std::string> source_paths;  ///< Of another's build: how the cubins spell each.
  std::string build_folder;               ///< Of Warpmeter's own build, as are the next three.
  std::vector<std::string> flags;
  std::string arch;
  std::vector<BuiltSource> built;
};

}  // namespace warpmeter
