#include "document/runner.hpp"

#include <algorithm>

namespace warpmeter::gui {
namespace {

/// Copies a growing result for the GUI thread, seldom enough that the copying and the drawing stay a small part.
class Snapshots {
 public:
  explicit Snapshots(std::function<void(ResultPtr)> send) : send_(std::move(send)) {}

  // A quick run's first times are worth waiting for: a chart without bars would only flash, and delay them.
  void note(const Result& result) {
    if (unsent_ == nullptr && !sent_) due_ = Clock::now() + std::chrono::milliseconds(150);
    if (!timed_ && std::ranges::any_of(result.variants, has_a_time)) {
      timed_ = true;
      due_ = Clock::now();
    }
    unsent_ = &result;
  }

  void send_if_due() {
    const auto now = Clock::now();
    if (unsent_ == nullptr || now < due_) return;
    send_(std::make_shared<const Result>(*std::exchange(unsent_, nullptr)));
    sent_ = true;
    due_ = now + pause_ + (20 * (Clock::now() - now));
    pause_ = std::min(2 * pause_, std::chrono::milliseconds(50));
  }

 private:
  using Clock = std::chrono::steady_clock;

  static bool has_a_time(const Variant& variant) {
    return std::ranges::any_of(variant.points, [](const Point& point) { return point.timing.has_value(); });
  }

  std::function<void(ResultPtr)> send_;
  const Result* unsent_ = nullptr;
  bool sent_ = false;
  bool timed_ = false;
  std::chrono::milliseconds pause_{5};  ///< Short at first, since a preview is soon followed by settled times.
  Clock::time_point due_;
};

}  // namespace

Runner::Runner(std::vector<std::string> worker)
    : route_(std::make_shared<const client::Route>(client::Route{.command = std::move(worker)})) {}

void Runner::use(client::Route route) {
  route_ = std::make_shared<const client::Route>(std::move(route));
  background_.post([this, route = route_](const std::stop_token&, const Background::Deliver&) { follow(route); });
}

void Runner::follow(const RoutePtr& route) {
  if (std::exchange(followed_, route) == route) return;
  client_.emplace(*route);
  unqueued_.reset();
  arch_.clear();
  if (!route->unqueued) return;
  client::Route direct = *route;
  direct.command = *route->unqueued;
  unqueued_.emplace(direct);
}

client::Answer Runner::put(protocol::Request request, const client::Observer& observer, const std::stop_token& stop) {
  if (unqueued_ && request.task == protocol::Task::inspect) {
    if (request.arch.empty()) request.arch = arch_;
    return unqueued_->ask(std::move(request), observer, stop);
  }
  client::Answer answer = client_->ask(std::move(request), observer, stop);
  if (answer.result.device) arch_ = answer.result.device->arch();
  return answer;
}

void Runner::perform(workflow::Job job, Callbacks callbacks) {
  background_.post(
      [this, route = route_, job = std::move(job), to = std::make_shared<const Callbacks>(std::move(callbacks))](
          const std::stop_token& stop, const Background::Deliver& deliver) {
        const auto ask = [&](const protocol::Request& request) {
          Snapshots snapshots([&](const ResultPtr& result) { deliver([to, result] { to->changed(result); }); });
          client::Observer observer;
          if (to->progress)
            observer.progress = [&](const protocol::Progress& progress) {
              deliver([to, progress] { to->progress(progress); });
              snapshots.send_if_due();
            };
          // A search shows its best so far, and not each round as it grows.
          if (to->changed && !job.tune) observer.changed = [&](const Result& result) { snapshots.note(result); };
          observer.tick = [&] { snapshots.send_if_due(); };
          has_enough_ = false;
          observer.has_enough = [this] { return has_enough_.exchange(false); };
          return put(request, observer, stop);
        };
        follow(route);
        workflow::Job heard = job;
        heard.on_tuning = [&](const Result& so_far) {
          deliver([to, result = std::make_shared<const Result>(so_far)] { to->changed(result); });
        };
        Ending ending{workflow::perform(std::move(heard), ask)};
        Result& result = ending.answer.result;
        if (!result.variants.empty()) ending.result = std::make_shared<const Result>(std::exchange(result, {}));
        deliver([to, ending = std::move(ending)] { to->ended(ending); });
      });
}

}  // namespace warpmeter::gui
