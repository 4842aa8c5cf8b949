#include "worker/server.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/prctl.h>

#include <csignal>

#include "compile/nvrtc_pool.hpp"
#include "os/errors.hpp"
#include "source/withheld.hpp"
#include "worker/connection.hpp"
#include "worker/inputs.hpp"
#include "worker/respawn.hpp"
#include "worker/tasks.hpp"

namespace warpmeter::worker {
namespace {

using namespace protocol;

class Server {
 public:
  Server(std::filesystem::path scratch, bool successor) : scratch_(std::move(scratch)), connection_(successor) {}

  [[noreturn]] void serve() {
    while (true) connection_.finish(answer());
  }

 private:
  Finished answer() {
    const Link link{[this](const Event& event) { connection_.send(event); },
                    [this](const Event& event) { connection_.leave_with(event); }, &connection_.cancelled(),
                    &connection_.enough()};
    try {
      const Request request = connection_.next_request();
      if (request.task == Task::run || request.task == Task::inspect || request.task == Task::capture)
        check_parsed(request.experiment);
      if (request.task == Task::run) run(resources(), request, link);
      if (request.task == Task::inspect) inspect(resources(), request, link);
      if (request.task == Task::doctor) doctor(resources(), request, link);
      if (request.task == Task::capture) capture_program(resources(), request, link);
      if (request.task == Task::offer) consider_offer(request, link);
      if (request.task == Task::upload) accept_upload(request);
      if (request.task == Task::keep || request.task == Task::forget) return {.message = keep_or_forget(request)};
      return {};
    } catch (const HeaderNeeded& needed) {
      link.send(Wanted{.header = needed.index()});
      return {};
    } catch (const Cancelled&) {
      return {Outcome::cancelled, "Cancelled."};
    } catch (const InputError& error) {
      return {Outcome::bad_input, error.what()};
    } catch (const SetupError& error) {
      return {Outcome::no_setup, error.what()};
    } catch (const std::exception& error) {
      connection_.leave_with(Finished{
          Outcome::no_setup,
          fmt::format("The worker failed ({}). Run again; if it recurs, see warpmeter-cli doctor.", error.what())});
    }
  }

  /// Made at first need, so that a toolkit that cannot be chosen is that request's answer.
  Resources& resources() { return resources_ ? *resources_ : resources_.emplace(scratch_); }

  std::filesystem::path scratch_;
  std::optional<Resources> resources_;
  Connection connection_;
};

/// Each compile takes and frees megabytes. Given back to Linux, they must be faulted in again, one thread at a time.
void keep_freed_memory() {
  constexpr int mebibyte = 1 << 20;
  ::mallopt(M_TRIM_THRESHOLD, 32 * mebibyte);
  ::mallopt(M_MMAP_THRESHOLD, 16 * mebibyte);
  ::mallopt(M_TOP_PAD, 16 * mebibyte);
}

}  // namespace

void serve_as_compiler() {
  keep_freed_memory();
  compile::serve_nvrtc();
}

void serve() {
  keep_freed_memory();
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  // Stopped by Ctrl+Z along with its client, a worker would keep its turn on the GPU from everyone else.
  static_cast<void>(std::signal(SIGTSTP, SIG_IGN));
  serve_with_respawn([](const std::filesystem::path& scratch) { Server(scratch, false).serve(); }, successor_flag);
}

void serve_as_successor(const char* name, const std::filesystem::path& scratch) {
  ::prctl(PR_SET_NAME, name);
  keep_freed_memory();
  Server(scratch, true).serve();
}

}  // namespace warpmeter::worker
