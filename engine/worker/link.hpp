#pragma once

#include <atomic>
#include <functional>
#include <future>

#include "protocol/messages.hpp"

namespace warpmeter::worker {

/// Thrown to unwind a run that the client has cancelled.
class Cancelled : public std::exception {};

/// How many workers in a row may try to take on a program's addresses, of which about one in 40 fails by chance.
constexpr std::uint32_t most_attempts = 5;

/// A request's link to its client.
struct Link {
  std::function<void(const protocol::Event&)> send;
  /// Sends a last event and ends the process at once, from any thread.
  std::function<void(const protocol::Event&)> leave;
  const std::atomic<bool>* cancelled = nullptr;
  const std::atomic<bool>* enough = nullptr;  ///< The client wants a captured program stopped.

  [[nodiscard]] bool has_enough() const { return enough != nullptr && *enough; }
  void check_cancelled() const {
    if (*cancelled) throw Cancelled();
  }
  /// Throws Cancelled if a cancel comes first.
  template <class Value>
  void wait_for(const std::shared_future<Value>& work) const {
    while (work.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) check_cancelled();
  }
};

}  // namespace warpmeter::worker
