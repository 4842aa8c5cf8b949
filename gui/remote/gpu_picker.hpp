#pragma once

#include <QObject>

#include "remote/saved_remotes.hpp"

class QComboBox;

namespace warpmeter::gui {

class Session;

/// Fills a drop-down list with this machine's GPUs and the saved remotes, and points the session at the one chosen.
class GpuPicker : public QObject {
 public:
  /// The box owns it. It goes back to the remote that was chosen last, without contacting it.
  GpuPicker(Session& session, QComboBox& box);

 private:
  struct Entry {
    int remote = SavedRemotes::this_machine;
    int device = 0;
  };

  void refresh();
  [[nodiscard]] QStringList captions_for(int remote) const;
  void pick(int index);
  void open_dialog();
  void adopt(const SavedRemotes& saved);
  void use_chosen();

  Session* session_;
  QComboBox* box_;
  SavedRemotes saved_ = SavedRemotes::load();
  std::vector<Entry> entries_;
};

}  // namespace warpmeter::gui
