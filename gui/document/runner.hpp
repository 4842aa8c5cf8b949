#pragma once

#include <functional>
#include <memory>

#include "client/client.hpp"
#include "document/background.hpp"

namespace warpmeter::gui {

using ResultPtr = std::shared_ptr<const Result>;

/// How a request ended.
struct Ending {
  protocol::Outcome outcome = protocol::Outcome::done;
  std::string message;
  ResultPtr result;  ///< Null if nothing was compiled.
  protocol::Diagnosis diagnosis;
  std::optional<protocol::Captured> captured;
  std::string remark;
};

/// A client on its own thread. Its callbacks come on the GUI thread.
class Runner {
 public:
  struct Callbacks {
    std::function<void(const protocol::Progress&)> progress;
    std::function<void(ResultPtr)> changed;
    std::function<void(const Ending&)> ended;
  };

  explicit Runner(std::vector<std::string> worker);

  /// Later requests go this way, and the workers so far are let go. It contacts nothing.
  void use(client::Route route);

  /// Queues the request behind any earlier ones.
  void ask(protocol::Request request, Callbacks callbacks);
  void cancel() { background_.cancel(); }
  void abandon() { background_.abandon(); }

 private:
  using RoutePtr = std::shared_ptr<const client::Route>;

  /// These two belong to the background thread.
  void follow(const RoutePtr& route);
  client::Answer put(protocol::Request request, const client::Observer& observer, const std::stop_token& stop);

  RoutePtr route_;
  RoutePtr followed_;
  std::optional<client::Client> client_;
  std::optional<client::Client> unqueued_;  ///< Compiles, where the other would wait for Slurm.
  std::string arch_;                        ///< Of the GPU last seen, which `unqueued_` cannot see.
  Background background_;
};

}  // namespace warpmeter::gui
