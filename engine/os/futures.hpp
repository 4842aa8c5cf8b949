#pragma once

#include <chrono>
#include <future>

namespace warpmeter::os {

template <class Value>
bool is_ready(const std::shared_future<Value>& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// It does not wait.
template <class Value>
bool has_thrown(const std::shared_future<Value>& future) try {
  if (is_ready(future)) future.get();
  return false;
} catch (const std::exception&) {
  return true;
}

}  // namespace warpmeter::os
