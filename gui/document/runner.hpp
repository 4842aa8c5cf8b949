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
};

/// A client on its own thread. Its callbacks come on the GUI thread.
class Runner {
 public:
  struct Callbacks {
    std::function<void(const protocol::Progress&)> progress;
    std::function<void(ResultPtr)> changed;
    std::function<void(const Ending&)> ended;
  };

  explicit Runner(std::vector<std::string> worker) : client_(std::move(worker)) {}

  /// Queues the request behind any earlier ones.
  void ask(protocol::Request request, Callbacks callbacks);
  void cancel() { background_.cancel(); }
  void abandon() { background_.abandon(); }

 private:
  client::Client client_;
  Background background_;
};

}  // namespace warpmeter::gui
