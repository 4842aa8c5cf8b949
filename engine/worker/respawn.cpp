#include "worker/respawn.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>

#include "os/descriptor.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"

namespace warpmeter::worker {
namespace {

sigset_t awaited_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) ::sigaddset(&signals, signal);
  return signals;
}

/// The child's status as a shell gives it. A signal to end this process ends the child first.
int await(pid_t child, const sigset_t& signals) {
  int status = 0;
  for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) != child;) {
    if (ended > 0) continue;
    const int signal = ::sigwaitinfo(&signals, nullptr);
    if (signal < 0 || signal == SIGCHLD) continue;
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    return 128 + signal;
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/// A child that was killed leaves its compilers, or the user's program, to this process. Each leads a group.
void kill_orphans() {
  std::ifstream orphans(fmt::format("/proc/self/task/{}/children", ::getpid()));
  for (pid_t orphan = 0; orphans >> orphan;) {
    ::kill(-orphan, SIGKILL);
    ::kill(orphan, SIGKILL);
    ::waitpid(orphan, nullptr, 0);
  }
}

void follow(pid_t parent) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(0);
}

/// A fork would have its libraries and its mappings where the last one had them. A replay that found its addresses
/// taken needs another layout, and Linux draws one only for a new program.
[[noreturn]] void run_again(const char* flag, const std::filesystem::path& folder) {
  std::array<char, 16> name{};
  ::prctl(PR_GET_NAME, name.data());
  ::execl("/proc/self/exe", name.data(), flag, folder.c_str(), nullptr);
  throw SetupError(
      fmt::format("The worker cannot start its successor: {}. Check that /proc is mounted.", os::last_error()));
}

}  // namespace

void serve_with_respawn(const std::function<void(const std::filesystem::path&)>& serve, const char* successor_flag) {
  const sigset_t signals = awaited_signals();
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  const os::ScratchFolder folder;
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t parent = ::getpid();
  int status = successor_wanted;
  for (bool successor = false; status == successor_wanted; successor = true) {
    const pid_t child = ::fork();
    if (child < 0)
      throw SetupError(fmt::format("The worker cannot start a process: {}. Check ulimit -u.", os::last_error()));
    if (child == 0) {
      follow(parent);
      ::sigprocmask(SIG_UNBLOCK, &signals, nullptr);
      if (successor) run_again(successor_flag, folder.path());
      serve(folder.path());
    }
    status = await(child, signals);
    kill_orphans();
  }
  folder.remove();
  ::_exit(status);
}

}  // namespace warpmeter::worker
