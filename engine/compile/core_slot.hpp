#pragma once

#include <filesystem>

#include "os/descriptor.hpp"

namespace warpmeter::compile {

/// Holds one of the cores that this process may use, and waits for one. Whoever runs a compiler, an assembler or a
/// disassembler holds a slot, and takes no second one meanwhile.
///
/// A user's processes share the slots, as a lock on one file for each core, which the kernel releases when its holder
/// dies. Where the folder cannot serve, or no slot comes free for a minute, the limit is this process's alone.
class CoreSlot {
 public:
  explicit CoreSlot(const std::filesystem::path& folder = users_folder());
  CoreSlot(const CoreSlot&) = delete;
  CoreSlot& operator=(const CoreSlot&) = delete;
  ~CoreSlot();

 private:
  static std::filesystem::path users_folder();

  os::Descriptor lock_;
};

}  // namespace warpmeter::compile
