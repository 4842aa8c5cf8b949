#include "worker/server.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <deque>
#include <thread>

#include "measure/driver.hpp"
#include "model/version.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "worker/inputs.hpp"
#include "worker/tasks.hpp"

namespace warpmeter::worker {
namespace {

using namespace protocol;

/// Takes a standard stream for the protocol alone, since kernels print too.
os::Descriptor make_private(int fd) {
  os::Descriptor own(::fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  const os::Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  ::dup2(nothing.get(), fd);
  return own;
}

class Server {
 public:
  [[noreturn]] void serve() {
    send(Hello{.warpmeter = std::string(program_version())});
    std::thread([this] { read_requests(); }).detach();
    while (true) send(answer(next_request()));
  }

 private:
  /// Exits without unwinding: the GPU may be stuck in a kernel, and only the end of the process frees it.
  [[noreturn]] void leave() {
    os::kill_all_children();
    scratch_.remove();
    ::_exit(0);
  }

  void send(const Event& event) {
    const std::string line = encode(event);
    const std::scoped_lock lock(output_mutex_);
    if (!output_.write_all(line)) leave();
  }

  [[noreturn]] void leave_with(const Event& last) {
    send(last);
    leave();
  }

  void read_requests() {
    os::LineReader reader(input_);
    while (!reader.ended()) {
      const auto line = reader.next(std::chrono::hours(1));
      if (!line || line->empty()) continue;
      try {
        accept(decode_request(*line));
      } catch (const SetupError& error) {
        send(Finished{Outcome::no_setup, error.what()});
      }
    }
    leave();
  }

  void accept(Request request) {
    cancelled_ = request.task == Task::cancel;
    if (cancelled_) return;
    const std::scoped_lock lock(queue_mutex_);
    queue_.push_back(std::move(request));
    queued_.notify_one();
  }

  Request next_request() {
    std::unique_lock lock(queue_mutex_);
    queued_.wait(lock, [&] { return !queue_.empty(); });
    Request request = std::move(queue_.front());
    queue_.pop_front();
    return request;
  }

  Finished answer(const Request& request) {
    const Link link{[this](const Event& event) { send(event); }, [this](const Event& event) { leave_with(event); },
                    &cancelled_};
    try {
      if (request.task == Task::run) run(lab_, request, link);
      if (request.task == Task::inspect) inspect(lab_, request, link);
      if (request.task == Task::doctor) doctor(lab_, request, link);
      if (request.task == Task::capture) capture_program(lab_, request, link);
      if (request.task == Task::offer) consider_offer(request, link);
      if (request.task == Task::upload) accept_upload(request);
      return {};
    } catch (const Cancelled&) {
      return {Outcome::cancelled, "Cancelled."};
    } catch (const InputError& error) {
      return {Outcome::bad_input, error.what()};
    } catch (const SetupError& error) {
      return {Outcome::no_setup, error.what()};
    } catch (const std::exception& error) {
      leave_with(Finished{
          Outcome::no_setup,
          fmt::format("The worker failed ({}). Run again; if it recurs, see warpmeter-cli doctor.", error.what())});
    }
  }

  os::Descriptor input_ = make_private(STDIN_FILENO);
  os::Descriptor output_ = make_private(STDOUT_FILENO);
  os::ScratchFolder scratch_;
  os::Descriptor errors_ = make_private(STDERR_FILENO);  // A failed assert prints a line for every thread.
  Lab lab_{scratch_.path()};
  std::mutex output_mutex_;
  std::mutex queue_mutex_;
  std::condition_variable queued_;
  std::deque<Request> queue_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace

void serve() {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  Server().serve();
}

}  // namespace warpmeter::worker
