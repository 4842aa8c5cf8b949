#pragma once

#include <QDialog>
#include <functional>

#include "remote/saved_remotes.hpp"

class QListWidget;

namespace warpmeter::gui {

class RemoteForm;
class RemoteTrial;

/// Adds, edits, tests and removes remotes. Nothing changes until it is accepted, which chooses the one on show.
class RemotesDialog : public QDialog {
 public:
  RemotesDialog(const SavedRemotes& saved, std::function<void(const SavedRemotes&)> done, QWidget* parent);

  void accept() override;

 private:
  QLayout* make_list();
  void add(const client::Remote& remote);
  void remove_current();
  void show_current();
  void take_edit(const client::Remote& remote);

  std::vector<client::Remote> remotes_;
  std::function<void(const SavedRemotes&)> done_;
  QListWidget* list_;
  RemoteForm* form_;
  RemoteTrial* trial_;
};

}  // namespace warpmeter::gui
