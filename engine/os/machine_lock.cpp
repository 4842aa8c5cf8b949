#include "os/machine_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <future>
#include <thread>

#include "os/errors.hpp"

namespace warpmeter::os {
namespace {

using namespace std::chrono_literals;

// Linux refuses O_CREAT on another user's file in a sticky folder, so opening and creating are two steps.
Descriptor open_or_create(const std::filesystem::path& path) {
  constexpr int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  constexpr mode_t readable_by_all = 0444;
  for (int tries = 5;; --tries) {
    if (Descriptor file(::open(path.c_str(), flags)); file.valid()) return file;
    if (errno == ENOENT) {
      Descriptor file(::open(path.c_str(), flags | O_CREAT | O_EXCL, readable_by_all));
      if (file.valid() && ::fchmod(file.get(), readable_by_all) == 0) return file;
    }
    // Another user may be between creating it and making it readable.
    if (tries == 0 || (errno != EEXIST && errno != EACCES))
      throw SetupError(fmt::format("{} cannot be opened: {}", path.string(), last_error()));
    std::this_thread::sleep_for(5ms);
  }
}

/// A sleeping flock keeps its place in the line, which polling would not. It cannot be interrupted, so it gets a
/// thread, which lets go at once if nobody wants the lock any more.
std::future<int> lock_later(std::shared_ptr<const Descriptor> file) {
  std::promise<int> promise;
  std::future<int> error = promise.get_future();
  std::thread([file = std::move(file), promise = std::move(promise)]() mutable {
    int status = 0;
    do {
      status = ::flock(file->get(), LOCK_EX) == 0 ? 0 : errno;
    } while (status == EINTR);
    file.reset();
    promise.set_value(status);
  }).detach();
  return error;
}

void acquire(const std::filesystem::path& path, const std::shared_ptr<const Descriptor>& file,
             const std::function<void()>& waiting) {
  if (::flock(file->get(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) {
    waiting();
    std::future<int> error = lock_later(file);
    while (error.wait_for(10ms) != std::future_status::ready) waiting();
    errno = error.get();
  }
  if (errno != 0) throw SetupError(fmt::format("{} cannot be locked: {}", path.string(), last_error()));
}

}  // namespace

MachineLock::MachineLock(const std::filesystem::path& file, const std::function<void()>& waiting) {
  struct stat held{};
  struct stat named{};
  // A cleaner of temporary folders may remove the file during the wait, and the next comer would lock a new one.
  do {
    file_ = std::make_shared<const Descriptor>(open_or_create(file));
    if (::fstat(file_->get(), &held) != 0 || !S_ISREG(held.st_mode))
      throw SetupError(fmt::format("{} is not a plain file", file.string()));
    acquire(file, file_, waiting);
  } while (::lstat(file.c_str(), &named) != 0 || named.st_ino != held.st_ino);
}

}  // namespace warpmeter::os
