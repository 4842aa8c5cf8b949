#include "document/capture_keeper.hpp"

#include "style/widgets.hpp"

namespace warpmeter::gui {

CaptureKeeper::CaptureKeeper(Draft& draft, const client::Route& route) : draft_(&draft), route_(&route) {
  connect(&draft, &Draft::opened, this, [this] { folder_ = draft_->location().parent_path(); });
  connect(&draft, &Draft::saved, this, &CaptureKeeper::keep_capture);
}

void CaptureKeeper::keep_capture() {
  const std::filesystem::path before = std::exchange(folder_, draft_->location().parent_path());
  if (draft_->texts().parsed.capture.empty()) return;
  start(
      [bundle = draft_->texts(), before, now = folder_, place = route_->place](const workflow::Ask& remote) {
        workflow::keep_capture_of(bundle, before, now, remote);
        return bundle.parsed.capture +
               (place.empty() ? " is kept beside the experiment." : " is kept on " + place + ".");
      },
      "The experiment was saved, but not its capture. ");
}

void CaptureKeeper::delete_capture() {
  start([bundle = draft_->texts(),
         folder = folder_](const workflow::Ask& remote) { return workflow::delete_capture_of(bundle, folder, remote); },
        "The capture was not deleted. ");
}

void CaptureKeeper::delete_cached_captures() {
  start([](const workflow::Ask& remote) { return workflow::delete_capture_of({}, {}, remote); },
        "The captures were not deleted. ");
}

void CaptureKeeper::start(Chore chore, const QString& lead_of_failure) {
  client::Route route = *route_;
  // Files need no GPU, and so no place in Slurm's queue.
  if (route.unqueued) route.command = *route.unqueued;
  last_ = std::async(
      std::launch::async, [this, before = std::move(last_), chore = std::move(chore), route, lead_of_failure] {
        if (before.valid()) before.wait();
        try {
          client::Client client(route);
          const workflow::Ask there = [&](const protocol::Request& request) { return client.ask(request); };
          const QString message = qs(chore(route.remote() ? there : workflow::Ask()));
          QMetaObject::invokeMethod(this, [this, message] { emit succeeded(message); }, Qt::QueuedConnection);
        } catch (const std::exception& error) {
          QMetaObject::invokeMethod(
              this, [this, message = lead_of_failure + error.what()] { emit failed(message); }, Qt::QueuedConnection);
        }
      });
}

}  // namespace warpmeter::gui
