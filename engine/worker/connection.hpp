#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "os/descriptor.hpp"
#include "protocol/messages.hpp"

namespace warpmeter::worker {

/// The worker's end of the connection, on standard input and output. It ends the process when the client has gone,
/// whatever the other threads are doing, and so is never destroyed.
class Connection {
 public:
  /// Greets the client.
  explicit Connection(bool successor);

  /// Blocks until one comes. Throws SetupError for a line that is no request.
  protocol::Request next_request();
  /// Whether the client has cancelled the request that next_request() gave.
  [[nodiscard]] const std::atomic<bool>& cancelled() const { return cancelled_; }
  [[nodiscard]] const std::atomic<bool>& enough() const { return enough_; }

  void send(const protocol::Event& event);
  /// The last event for a request.
  void finish(const protocol::Finished& finished);
  /// After a Restart, a successor takes the connection over.
  [[noreturn]] void leave_with(const protocol::Event& last);

 private:
  [[noreturn]] void listen(bool successor);
  void accept(const std::string& line);
  void cancel();
  [[noreturn]] void pulse();
  void write(std::string_view line);

  os::Descriptor input_;
  os::Descriptor output_;
  os::Descriptor errors_;
  std::atomic<protocol::Lease> lease_ = protocol::first_lease;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> enough_ = false;
  std::uint64_t accepted_ = 0;  ///< The listening thread's own.
  std::uint64_t finished_ = 0;  ///< Under output_mutex_.
  std::recursive_mutex output_mutex_;
  std::mutex queue_mutex_;
  std::condition_variable queued_;
  std::deque<std::variant<protocol::Request, std::string>> queue_;  ///< A request, or why a line is none.
};

}  // namespace warpmeter::worker
