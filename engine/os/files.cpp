#include "os/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <sstream>

#include <poll.h>
#include <chrono>
#include <thread>
#include "os/descriptor.hpp"
#include "os/errors.hpp"

namespace warpmeter::os {
namespace fs = std::filesystem;
namespace {

/// Time enough for the program at a pipe's other end, started along with this one, to open it.
constexpr std::chrono::milliseconds pipe_patience(2000);

[[noreturn]] void refuse_write(const fs::path& path, const std::string& cause) {
  throw InputError(fmt::format("Cannot write {}: {}. Choose another place, or make room there.", path.string(), cause));
}

[[noreturn]] void refuse_read(const fs::path& path) {
  throw InputError(fmt::format("Cannot read {}: {}. Check the path.", path.string(), last_error()));
}

void check_size(const fs::path& path, std::uint64_t size, std::uint64_t limit) {
  if (size <= limit) return;
  throw InputError(fmt::format("{} is larger than {} MiB, the limit for such a file. Check that it is the right one.",
                               path.string(), limit / mebibyte));
}

Descriptor open_for_writing(const fs::path& path, int flags) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666));
}

fs::path followed(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  return error ? path : target;
}

bool is_pipe(const fs::path& path) {
  std::error_code error;
  return fs::is_fifo(path, error);
}

/// From here on a read or a write waits for the other end, however slow that is.
void make_blocking(const Descriptor& pipe) { ::fcntl(pipe.get(), F_SETFL, 0); }

/// Returns what the writer has sent so far.
std::string await_writer(const Descriptor& pipe, const fs::path& path) {
  const bool stirred = pipe.readable(pipe_patience);
  std::string content;
  errno = 0;
  if (!pipe.read_some(content) && errno != EAGAIN && !stirred) {
    throw InputError(
        fmt::format("{} is a pipe that no program writes to. Start its writer first, or name a file.", path.string()));
  }
  make_blocking(pipe);
  return content;
}

/// A terminal may take the text in pieces. A device that stops taking it is given up.
void write_in_place(const fs::path& path, std::string_view content) {
  constexpr int stall_ms = 10'000;
  const Descriptor target = open_special(path);
  while (!content.empty()) {
    const ssize_t written = ::write(target.get(), content.data(), content.size());
    if (written < 0 && errno != EAGAIN && errno != EINTR) refuse_write(path, last_error());
    pollfd request{.fd = target.get(), .events = POLLOUT, .revents = 0};
    if (written < 0 && ::poll(&request, 1, stall_ms) == 0) refuse_write(path, "the device takes no more");
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
}

}  // namespace

bool is_special(const fs::path& path) {
  std::error_code error;
  return fs::is_other(path, error);
}

void refuse_special(const fs::path& path) {
  if (!is_special(path)) return;
  throw InputError(fmt::format("{} is a {}, not a file. Copy what it should hold to a file, and name that.",
                               path.string(), is_pipe(path) ? "pipe" : "device or socket"));
}

Descriptor open_special(const fs::path& path) {
  if (std::error_code error; fs::is_block_file(path, error)) refuse_write(path, "it is a disk");
  const auto deadline = std::chrono::steady_clock::now() + pipe_patience;
  while (true) {
    Descriptor target = open_for_writing(path, O_NONBLOCK | O_NOCTTY);
    if (!target.valid() && (errno != ENXIO || !is_pipe(path))) refuse_write(path, last_error());
    if (target.valid()) {
      if (is_pipe(path)) make_blocking(target);
      return target;
    }
    if (std::chrono::steady_clock::now() > deadline) {
      throw InputError(
          fmt::format("{} is a pipe that no program reads. Start its reader first, or name a file.", path.string()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  return fs::equivalent(a, b, error) || followed(fs::absolute(a, error)) == followed(fs::absolute(b, error));
}

std::string read_file(const fs::path& path, std::uint64_t limit) {
  std::error_code error;
  if (fs::is_directory(path, error)) {
    throw InputError(fmt::format("{} is a folder. Name a file inside it.", path.string()));
  }
  const bool pipe = is_pipe(path);
  if (!pipe) refuse_special(path);
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file.valid()) refuse_read(path);
  // A pipe has no size to go by.
  struct stat status{};
  ::fstat(file.get(), &status);
  check_size(path, static_cast<std::uint64_t>(status.st_size), limit);
  std::string content = pipe ? await_writer(file, path) : std::string();
  content.reserve(static_cast<std::size_t>(status.st_size));
  for (errno = 0; file.read_some(content); errno = 0) check_size(path, content.size(), limit);
  if (errno != 0 && errno != EINTR) refuse_read(path);
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  if (is_special(path)) {
    write_in_place(path, content);
    return;
  }
  const fs::path target = followed(path);
  const fs::path partial = fmt::format("{}.{}-{}.partial", target.string(), ::getpid(), ::syscall(SYS_gettid));
  const Descriptor file = open_for_writing(partial, O_CREAT | O_TRUNC);
  if (!file.valid()) refuse_write(path, last_error());
  if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode);
  if (!file.write_all(content) || ::fsync(file.get()) != 0 || ::rename(partial.c_str(), target.c_str()) != 0) {
    const std::string cause = last_error();
    ::unlink(partial.c_str());
    refuse_write(path, cause);
  }
}

void check_writable(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) refuse_write(path, "it is a folder");
  // The trailing slash makes the check fail where the parent is a file.
  const fs::path needed = is_special(path) ? path : followed(fs::absolute(path, error)).parent_path() / "";
  if (::access(needed.c_str(), W_OK) != 0) refuse_write(path, last_error());
}

fs::path program_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path user_folder(const char* variable, std::string_view in_home) {
  const std::string named = environment(variable).value_or("");
  return (named.starts_with('/') ? fs::path(named) : fs::path(environment("HOME").value_or("/")) / in_home) /
         "warpmeter";
}

std::optional<fs::path> find_on_path(std::string_view program) {
  std::istringstream folders(environment("PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path candidate = fs::path(folder) / program;
    if (!folder.empty() && ::access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return std::nullopt;
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string pattern = (parent / "warpmeter-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw SetupError(fmt::format("Cannot make a temporary folder in {}: {}. Set TMPDIR to a writable folder.",
                                 parent.string(), last_error()));
  }
  path_ = fs::canonical(pattern);
}

fs::path ScratchFolder::put(const fs::path& relative, std::string_view content) const {
  fs::path path = (path_ / relative).lexically_normal();
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  const Descriptor file = open_for_writing(path, O_CREAT | O_TRUNC);
  if (!file.valid() || !file.write_all(content)) {
    throw SetupError(fmt::format("Cannot write {}: {}. Make room there, or set TMPDIR to another folder.",
                                 path.string(), last_error()));
  }
  return path;
}

void ScratchFolder::remove() const noexcept {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace warpmeter::os
