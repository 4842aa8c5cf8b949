#include "client/client.hpp"

#include <utility>

#include "client/connection.hpp"
#include "client/input_files.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "protocol/apply.hpp"
#include "source/withheld.hpp"

namespace warpmeter::client {
namespace {

using namespace protocol;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void take(Event event, const Observer& observer, Answer& answer) {
  if (auto* started = std::get_if<Started>(&event)) std::erase_if(started->result.experiment.sources, is_stand_in);
  if (const auto* progress = std::get_if<Progress>(&event)) {
    if (observer.progress) observer.progress(*progress);
  } else if (auto* diagnosis = std::get_if<Diagnosis>(&event)) {
    answer.diagnosis = std::move(*diagnosis);
  } else if (auto* captured = std::get_if<Captured>(&event)) {
    answer.captured = std::move(*captured);
  } else if (auto* wanted = std::get_if<Wanted>(&event)) {
    answer.wanted = std::move(wanted->digests);
    answer.wanted_header = wanted->header;
  } else if (protocol::apply(std::move(event), answer.result) && observer.changed) {
    observer.changed(answer.result);
  }
}

void note_asked(const Bundle& sent, std::size_t header, std::set<std::string>& asked) {
  if (header >= sent.sources.size() || !asked.insert(sent.sources[header].path).second)
    throw SetupError("The worker asked for a header that it has or cannot have. Check that it is of this version.");
}

std::nullopt_t cancelled(Answer& answer) {
  answer.outcome = Outcome::cancelled;
  answer.message = "Cancelled.";
  return std::nullopt;
}

}  // namespace

std::vector<std::string> local_worker() {
  constexpr const char* name = "warpmeter-worker";
  const std::filesystem::path beside = os::program_folder() / name;
  return {std::filesystem::exists(beside) ? beside.string() : name};
}

Client::Client(std::vector<std::string> worker) : route_{.command = std::move(worker)} {}

Client::Client(Route route) : route_(std::move(route)) {}

Client::~Client() = default;

Answer Client::ask(Request request, const Observer& observer, const std::stop_token& stop) {
  Answer answer;
  try {
    try {
      ask_with_restarts(request, observer, stop, answer);
    } catch (const WorkerGone&) {
      // The rest of a run must not go to another GPU.
      if (request.resume) throw;
      connection_.reset();
      ask_with_restarts(request, observer, stop, answer);
    }
  } catch (const InputError& error) {
    answer.outcome = Outcome::bad_input;
    answer.message = error.what();
  } catch (const SetupError& error) {
    connection_.reset();
    answer.outcome = Outcome::no_setup;
    answer.message = error.what();
  }
  if (connection_) answer.remark = connection_->take_remark();
  return answer;
}

void Client::ask_with_restarts(Request& request, const Observer& observer, const std::stop_token& stop,
                               Answer& answer) {
  if (connection_ && !connection_->alive()) connection_.reset();
  if (!connection_) connection_ = std::make_unique<Connection>(route_);
  std::set<std::string> asked;
  for (Request sent = request;;) {
    sent.experiment = with_unread_withheld(request.experiment, asked);
    if (sent.task == Task::run && !deliver_inputs(sent, observer, stop, answer)) return;
    const std::optional<Resume> resume = exchange_events(sent, observer, stop, answer);
    if (const auto header = std::exchange(answer.wanted_header, std::nullopt)) {
      note_asked(sent.experiment, *header, asked);
      if (!stop.stop_requested()) continue;
      cancelled(answer);
    }
    sent.resume = request.resume = resume;
    if (!resume) return;
  }
}

bool Client::deliver_inputs(Request& request, const Observer& observer, const std::stop_token& stop, Answer& answer) {
  if (!request.resume) request.inputs = input_digests(request);
  if (request.inputs.empty()) return true;
  const auto send = [&](const Request& part) {
    exchange_events(part, observer, stop, answer);
    if (stop.stop_requested())
      answer = {.outcome = Outcome::cancelled, .message = "Cancelled.", .result = answer.result};
    return answer.outcome == Outcome::done;
  };
  send({.task = Task::offer, .inputs = request.inputs});
  for (const auto& [path, digest] : request.inputs) {
    if (answer.outcome != Outcome::done || std::erase(answer.wanted, digest) == 0) continue;
    if (observer.progress) observer.progress({"Sending " + path, 0});
    upload(std::filesystem::path(request.folder) / path, digest, send);
  }
  return answer.outcome == Outcome::done;
}

std::optional<Resume> Client::exchange_events(const Request& request, const Observer& observer,
                                              const std::stop_token& stop, Answer& answer) {
  connection_->send(request);
  // The events of one step come together, so a pause after them, however short, means that the step is whole.
  auto patience = 1ms;
  bool in_program = false;
  for (auto give_up = Clock::time_point::max(); Clock::now() < give_up;) {
    if (stop.stop_requested() && give_up == Clock::time_point::max()) {
      connection_->send({.task = Task::cancel});
      give_up = Clock::now() + connection_->cancel_patience();
    }
    if (in_program && observer.has_enough && observer.has_enough()) connection_->send({.task = Task::enough});
    std::optional<Event> event = connection_->receive(patience);
    patience = event ? 1ms : 5ms;
    if (!event && observer.tick) observer.tick();
    if (!event) continue;
    if (const auto* progress = std::get_if<Progress>(&*event)) in_program = progress->in_program;
    if (const auto* finished = std::get_if<Finished>(&*event)) {
      answer.outcome = finished->outcome;
      answer.message = finished->message;
      return std::nullopt;
    }
    if (auto* restart = std::get_if<Restart>(&*event)) {
      if (!stop.stop_requested()) return std::move(restart->resume);
      return cancelled(answer);
    }
    take(std::move(*event), observer, answer);
  }
  connection_.reset();
  return cancelled(answer);
}

}  // namespace warpmeter::client
