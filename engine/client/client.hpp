#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "client/route.hpp"
#include "protocol/messages.hpp"

namespace warpmeter::client {

class Connection;

/// How a request ended, with everything that arrived until then.
struct Answer {
  protocol::Outcome outcome = protocol::Outcome::done;
  std::string message;
  std::string remark;  ///< About the connection: something that did no harm, and can be mended.
  Result result;       ///< Without variants, if nothing was compiled.
  protocol::Diagnosis diagnosis;
  std::optional<protocol::Captured> captured;
  std::vector<std::string> wanted;  ///< In answer to an offer.
  std::optional<std::size_t> wanted_header;
};

/// All are called on the thread that made the request.
struct Observer {
  std::function<void(const protocol::Progress&)> progress;
  std::function<void(const Result&)> changed;  ///< The result lives until the request ends.
  std::function<void()> tick;                  ///< Whenever the worker has been quiet for a moment.
  /// Asked again and again while a program runs. True stops the program, and the capture goes on with what it has.
  std::function<bool()> has_enough;
};

/// The warpmeter-worker beside this program, or else the one on PATH.
std::vector<std::string> local_worker();

/// Keeps a worker alive between requests, and replaces it when a kernel ruins it or it dies.
class Client {
 public:
  explicit Client(std::vector<std::string> worker = local_worker());
  explicit Client(Route route);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  /// Blocks until the request ends. Every way in which it can fail is an Answer with a message.
  Answer ask(protocol::Request request, const Observer& observer = {}, const std::stop_token& stop = {});

 private:
  /// Puts the request to a worker, and then to its successors.
  void ask_with_restarts(protocol::Request& request, const Observer& observer, const std::stop_token& stop,
                         Answer& answer);
  /// Returns where to go on from, if the worker asks for a successor.
  std::optional<protocol::Resume> exchange_events(const protocol::Request& request, const Observer& observer,
                                                  const std::stop_token& stop, Answer& answer);

  /// Sends the files that the request's fills read and the worker lacks. Returns whether the request may go on.
  bool deliver_inputs(protocol::Request& request, const Observer& observer, const std::stop_token& stop,
                      Answer& answer);

  Route route_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace warpmeter::client
