#include "worker/connection.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <thread>

#include "model/version.hpp"
#include "os/errors.hpp"
#include "os/process.hpp"
#include "worker/respawn.hpp"

namespace warpmeter::worker {
namespace {

using namespace protocol;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A worker that hears a cancel in this time stays warm. One that is stuck in a kernel or a compiler is replaced.
constexpr auto cancel_patience = 300ms;

/// Takes a standard stream for the protocol alone, since kernels print too, and a failed assert for every thread.
os::Descriptor make_private(int fd) {
  os::Descriptor own(::fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  const os::Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  ::dup2(nothing.get(), fd);
  return own;
}

/// Exits without unwinding: the GPU may be stuck in a kernel, and only the end of the process frees it.
[[noreturn]] void leave(int status) {
  os::kill_all_children();
  ::_exit(status);
}

}  // namespace

Connection::Connection(bool successor)
    : input_(make_private(STDIN_FILENO)), output_(make_private(STDOUT_FILENO)), errors_(make_private(STDERR_FILENO)) {
  send(Hello{.warpmeter = std::string(program_version())});
  std::thread([this, successor] { listen(successor); }).detach();
  std::thread([this] { pulse(); }).detach();
}

// It never writes: on a dead connection a write blocks, and nothing would be left to end the process.
void Connection::listen(bool successor) {
  os::LineReader reader(input_);
  for (bool skipping = successor; !reader.ended();) {
    const Lease lease = lease_;
    const auto since = Clock::now();
    const auto line = reader.next(lease > 0s ? lease : 1h);
    if (!line && lease > 0s && Clock::now() - since >= lease) break;
    if (!line || line->empty()) continue;
    if (!skipping) accept(*line);
    skipping = skipping && *line != fresh_start;
  }
  leave(0);
}

void Connection::accept(const std::string& line) {
  if (const auto lease = decode_lease(line)) {
    lease_ = *lease;
    return;
  }
  decltype(queue_)::value_type entry;
  try {
    entry = decode_request(line);
  } catch (const SetupError& error) {
    entry = error.what();
  }
  const auto* request = std::get_if<Request>(&entry);
  if (request != nullptr && request->task == Task::cancel) {
    cancel();
    return;
  }
  enough_ = request != nullptr && request->task == Task::enough;
  if (enough_) return;
  cancelled_ = false;
  ++accepted_;
  const std::scoped_lock lock(queue_mutex_);
  queue_.push_back(std::move(entry));
  queued_.notify_one();
}

void Connection::cancel() {
  cancelled_ = true;
  std::thread([this, due = accepted_] {
    std::this_thread::sleep_for(cancel_patience);
    const std::scoped_lock lock(output_mutex_);
    if (finished_ < due) leave_with(Restart{});
  }).detach();
}

void Connection::pulse() {
  while (true) {
    // Often enough for any lease that the client may set meanwhile.
    std::this_thread::sleep_for(500ms);
    if (lease_.load() > 0s) write("\n");
  }
}

Request Connection::next_request() {
  std::unique_lock lock(queue_mutex_);
  queued_.wait(lock, [&] { return !queue_.empty(); });
  auto entry = std::move(queue_.front());
  queue_.pop_front();
  if (const auto* problem = std::get_if<std::string>(&entry)) throw SetupError(*problem);
  return std::get<Request>(std::move(entry));
}

void Connection::write(std::string_view line) {
  const std::scoped_lock lock(output_mutex_);
  if (!output_.write_all(line)) leave(0);
}

void Connection::send(const Event& event) { write(encode(event)); }

void Connection::finish(const Finished& finished) {
  const std::scoped_lock lock(output_mutex_);
  ++finished_;
  send(finished);
}

void Connection::leave_with(const Event& last) {
  const std::scoped_lock lock(output_mutex_);
  send(last);
  leave(std::holds_alternative<Restart>(last) ? successor_wanted : 0);
}

}  // namespace warpmeter::worker
