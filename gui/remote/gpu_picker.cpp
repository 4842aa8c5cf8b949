#include "remote/gpu_picker.hpp"

#include <QAbstractItemView>

#include "document/session.hpp"
#include "os/errors.hpp"
#include "remote/remotes_dialog.hpp"
#include "style/choice_box.hpp"

namespace warpmeter::gui {

GpuPicker::GpuPicker(Session& session, QComboBox& box) : QObject(&box), session_(&session), box_(&box) {
  connect(&box, &QComboBox::activated, this, &GpuPicker::pick);
  connect(&session, &Session::status_changed, this, &GpuPicker::refresh);
  // A free command may ask for an allocation in ways that cannot be seen, even just to compile.
  if (saved_.chosen >= 0 && saved_.all.begin()[saved_.chosen].kind == client::RemoteKind::command)
    saved_.chosen = SavedRemotes::this_machine;
  if (saved_.chosen >= 0) use_chosen();
  refresh();
}

QStringList GpuPicker::captions_for(int remote) const {
  const QString title = remote < 0 ? "This machine" : qs(saved_.all.begin()[remote].title());
  const auto& diagnosis = session_->diagnosis();
  if (remote != saved_.chosen) return {title};
  if (!diagnosis) return {"Looking…"};
  if (diagnosis->devices.empty()) return {remote < 0 ? "None found" : title};
  QStringList captions;
  for (const Device& device : diagnosis->devices) {
    const QString name = qs((diagnosis->devices.size() > 1 ? std::to_string(device.ordinal) + ": " : "") + device.name);
    captions << (remote < 0 ? name + " · " + qs(device.arch()) : title + " · " + name);
  }
  return captions;
}

void GpuPicker::refresh() {
  QStringList captions;
  entries_.clear();
  int current = 0;
  for (int remote = SavedRemotes::this_machine; remote < std::ssize(saved_.all); ++remote) {
    for (int device = 0; const QString& caption : captions_for(remote)) {
      if (remote == saved_.chosen && device <= session_->options().device) current = static_cast<int>(captions.size());
      entries_.push_back({remote, device++});
      captions << caption;
    }
  }
  set_choices(box_, captions << "Other machines…", current);
  box_->view()->setMinimumWidth(std::min(480, box_->view()->sizeHintForColumn(0) + 24));
}

void GpuPicker::pick(int index) {
  if (index >= std::ssize(entries_)) {
    refresh();
    open_dialog();
    return;
  }
  const Entry entry = entries_.begin()[index];
  if (entry.remote == saved_.chosen) {
    RunOptions options = session_->options();
    options.device = entry.device;
    session_->set_options(options);
    return;
  }
  adopt({saved_.all, entry.remote});
}

// Looking at a cluster's GPU would take an allocation.
void GpuPicker::adopt(const SavedRemotes& saved) {
  saved_ = saved;
  saved_.save();
  use_chosen();
  if (!session_->route().unqueued) session_->look_for_gpus();
}

void GpuPicker::open_dialog() {
  auto* dialog = new RemotesDialog(saved_, [this](const SavedRemotes& saved) { adopt(saved); }, box_->window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

void GpuPicker::use_chosen() {
  std::optional<client::Route> route;
  try {
    if (saved_.chosen >= 0) route = client::route_to(saved_.all.begin()[saved_.chosen]);
  } catch (const InputError&) {
    // Only settings that were edited by hand get here, and the dialog shows what is wrong with them.
    saved_.chosen = SavedRemotes::this_machine;
  }
  session_->use(route);
}

}  // namespace warpmeter::gui
