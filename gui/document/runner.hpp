#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "document/background.hpp"
#include "workflow/workflow.hpp"

namespace warpmeter::gui {

using ResultPtr = std::shared_ptr<const Result>;

/// How a job ended.
struct Ending : workflow::Report {
  ResultPtr result;  ///< Taken out of the answer. Null if nothing was compiled.
};

/// Performs jobs on a thread of its own. Its callbacks come on the GUI thread.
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

  /// Queues the job behind any earlier ones.
  void perform(workflow::Job job, Callbacks callbacks);
  /// Stops the program of the job under way, which goes on with what it has captured.
  void stop_program() { has_enough_ = true; }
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
  std::atomic<bool> has_enough_ = false;
  Background background_;
};

}  // namespace warpmeter::gui
