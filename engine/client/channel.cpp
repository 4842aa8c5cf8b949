#include "client/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdio>

namespace warpmeter::client {

using namespace std::chrono_literals;

Channel::Channel(const Route& route)
    : child_({.arguments = route.command,
              .environment = route.environment,
              .read_errors = true,
              .terminal = route.prompts == Prompts::terminal ? os::Terminal::shared : os::Terminal::none}),
      showing_errors_(route.prompts == Prompts::terminal) {}

void Channel::post(std::string_view bytes) {
  outbox_ += bytes;
  write_some();
}

// A failure shows as the end of the output, after whatever the other side still managed to say.
void Channel::write_some() {
  const ssize_t written = ::send(child_.input().get(), outbox_.data(), outbox_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (written >= 0) outbox_.erase(0, static_cast<std::size_t>(written));
  if (written < 0 && errno != EAGAIN && errno != EINTR) outbox_.clear();
}

void Channel::read_errors() {
  constexpr std::size_t kept = 4096;
  std::string fresh;
  errors_open_ = child_.errors().read_some(fresh);
  if (showing_errors_) static_cast<void>(std::fwrite(fresh.data(), 1, fresh.size(), stderr));
  errors_ += fresh;
  if (errors_.size() > kept) errors_.erase(0, errors_.size() - kept);
}

void Channel::pump(std::chrono::milliseconds patience) {
  std::array<pollfd, 3> streams{pollfd{outbox_.empty() ? -1 : child_.input().get(), POLLOUT, 0},
                                pollfd{output_open_ ? child_.output().get() : -1, POLLIN, 0},
                                pollfd{errors_open_ ? child_.errors().get() : -1, POLLIN, 0}};
  if (::poll(streams.data(), streams.size(), static_cast<int>(patience.count())) <= 0) return;
  if (streams[0].revents != 0) write_some();
  if (streams[2].revents != 0) read_errors();
  if (streams[1].revents == 0) return;
  output_open_ = child_.output().read_some(inbox_);
  last_heard_ = Clock::now();
}

std::optional<std::string> Channel::next_line() {
  const auto end = inbox_.find('\n', searched_);
  searched_ = end == std::string::npos ? inbox_.size() : 0;
  if (end == std::string::npos) return std::nullopt;
  std::string line = inbox_.substr(0, end);
  inbox_.erase(0, end + 1);
  return line;
}

void Channel::logged_in() {
  errors_.clear();
  showing_errors_ = false;
}

std::optional<os::Exit> Channel::await_exit(std::chrono::milliseconds patience) {
  for (const auto deadline = Clock::now() + patience; !child_.wait(0ms) && Clock::now() < deadline;) {
    pump(1ms);
    inbox_.clear();
    searched_ = 0;
  }
  pump(0ms);
  return child_.wait(0ms);
}

}  // namespace warpmeter::client
