#include "compile/core_slot.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <thread>
#include <vector>

#include "os/errors.hpp"
#include "os/files.hpp"
#include "os/machine_lock.hpp"

namespace warpmeter::compile {
namespace {

/// Their numbers. taskset and Slurm leave a process fewer cores than the machine has.
std::vector<unsigned> usable_cores() {
  std::vector<unsigned> cores;
  if (cpu_set_t allowed{}; ::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    for (unsigned core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &allowed)) cores.push_back(core);
    }
    return cores;
  }
  cores.resize(std::max(1U, std::thread::hardware_concurrency()));
  std::iota(cores.begin(), cores.end(), 0U);
  return cores;
}

// Hundreds may wait, and std::counting_semaphore would wake them all at each release, in no order.
sem_t& free_cores() {
  static sem_t cores;
  [[maybe_unused]] static const int made = ::sem_init(&cores, 0, static_cast<unsigned>(usable_cores().size()));
  return cores;
}

/// In /tmp, another user may have taken the name.
bool make_private_folder(const std::filesystem::path& folder) {
  ::mkdir(folder.c_str(), S_IRWXU);
  struct stat found{};
  return ::lstat(folder.c_str(), &found) == 0 && S_ISDIR(found.st_mode) && found.st_uid == ::geteuid() &&
         (found.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/// Not valid where the files cannot serve, or the holders seem stuck.
os::Descriptor lock_a_core(const std::filesystem::path& folder) try {
  if (!make_private_folder(folder)) return {};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  const auto check_patience = [&] {
    if (std::chrono::steady_clock::now() > deadline) throw SetupError("No core came free.");
  };
  const std::vector<unsigned> cores = usable_cores();
  // Only the first in line may take a core. Otherwise a process with many jobs would take back each one that it frees.
  const os::MachineLock first_in_line(folder / fmt::format("line-{}", cores.front()), check_patience);
  while (true) {
    for (const unsigned core : cores) {
      const std::filesystem::path path = folder / fmt::format("core-{}", core);
      os::Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
      if (file.valid() && ::flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
      if (errno != EWOULDBLOCK) return {};
    }
    check_patience();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
} catch (const SetupError&) {
  return {};
}

}  // namespace

// Not XDG_RUNTIME_DIR or TMPDIR, which differ between a desktop, ssh and a batch job.
std::filesystem::path CoreSlot::users_folder() {
  return std::filesystem::path(os::environment("WARPMETER_LOCK_DIR").value_or("/tmp")) /
         fmt::format("warpmeter-cores-{}", ::geteuid());
}

CoreSlot::CoreSlot(const std::filesystem::path& folder) {
  while (::sem_wait(&free_cores()) != 0) {
  }
  lock_ = lock_a_core(folder);
}

CoreSlot::~CoreSlot() {
  lock_.close();
  ::sem_post(&free_cores());
}

}  // namespace warpmeter::compile
