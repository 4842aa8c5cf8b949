#include "document/session.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

void Session::use(const std::optional<client::Route>& route) {
  runs_.abandon();
  busy_ = false;
  ++generation_;
  route_ = route.value_or(local_);
  runs_.use(route_);
  compiles_.use(route_);
  options_.device = 0;
  diagnosis_ = protocol::Diagnosis{.archs = diagnosis_.value_or(protocol::Diagnosis{}).archs};
  emit diagnosed();
  emit options_changed();
  report({});
}

// Unlike the search on this machine it may wait for long, so it is a request that can be cancelled or replaced. If it
// fails, Run stays on, to try again.
void Session::look_there() {
  busy_ = true;
  const auto current = [this, generation = ++generation_] { return generation == generation_; };
  runs_.ask({.task = protocol::Task::doctor, .options = options_},
            {.progress =
                 [=, this](const protocol::Progress& progress) {
                   if (current()) emit progressed(qs(progress.text), progress.fraction);
                 },
             .ended =
                 [=, this](const Ending& ending) {
                   if (!current()) return;
                   busy_ = false;
                   const bool answered = ending.outcome == protocol::Outcome::done;
                   if (answered) diagnosis_ = ending.diagnosis;
                   emit diagnosed();
                   report(answered ? ending.remark : ending.message);
                 }});
  emit progressed(qs("Looking for GPUs on " + route_.place), 0);
  report({});
}

}  // namespace warpmeter::gui
