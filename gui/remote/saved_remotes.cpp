#include "remote/saved_remotes.hpp"

#include <QSettings>
#include <array>

#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

using client::Remote;

constexpr std::array fields{std::pair{"name", &Remote::name},
                            std::pair{"host", &Remote::host},
                            std::pair{"ssh_options", &Remote::ssh_options},
                            std::pair{"partition", &Remote::partition},
                            std::pair{"account", &Remote::account},
                            std::pair{"gres", &Remote::gres},
                            std::pair{"time", &Remote::time},
                            std::pair{"srun_options", &Remote::srun_options},
                            std::pair{"command", &Remote::command},
                            std::pair{"worker", &Remote::worker}};

}  // namespace

SavedRemotes SavedRemotes::load() {
  QSettings settings;
  SavedRemotes saved;
  const int count = settings.beginReadArray("remotes/saved");
  for (int i = 0; i < count; ++i) {
    settings.setArrayIndex(i);
    const auto kind = enum_named<client::RemoteKind>(settings.value("kind").toString().toStdString());
    if (!kind) break;
    Remote& remote = saved.all.emplace_back(Remote{.kind = *kind});
    for (const auto& [key, field] : fields) remote.*field = settings.value(key).toString().toStdString();
  }
  settings.endArray();
  const int chosen = settings.value("remotes/chosen", this_machine).toInt();
  if (chosen >= 0 && chosen < std::ssize(saved.all)) saved.chosen = chosen;
  return saved;
}

void SavedRemotes::save() const {
  QSettings settings;
  settings.remove("remotes");
  settings.setValue("remotes/chosen", chosen);
  settings.beginWriteArray("remotes/saved");
  for (int i = 0; const Remote& remote : all) {
    settings.setArrayIndex(i++);
    settings.setValue("kind", qs(name_of(remote.kind)));
    for (const auto& [key, field] : fields) settings.setValue(key, qs(remote.*field));
  }
  settings.endArray();
}

}  // namespace warpmeter::gui
