#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "os/descriptor.hpp"

namespace warpmeter::os {

/// A lock that all users of a machine share, through a file in a folder where anyone may write. The file is never
/// written, followed as a link, or removed. The kernel releases the lock when its holder dies.
class MachineLock {
 public:
  /// Returns once the lock is held. Until then it calls `waiting` every few milliseconds, which may throw to give up.
  /// Throws SetupError when the file cannot serve.
  MachineLock(const std::filesystem::path& file, const std::function<void()>& waiting);

 private:
  std::shared_ptr<const Descriptor> file_;
};

}  // namespace warpmeter::os
