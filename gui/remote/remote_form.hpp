#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "client/remote.hpp"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace warpmeter::gui {

/// The fields of one remote, above the command that they make or the reason why they make none.
class RemoteForm : public QWidget {
 public:
  explicit RemoteForm(std::function<void(const client::Remote&)> edited);

  void show_remote(const client::Remote& remote);

 private:
  void take_edit();
  void refresh();

  std::function<void(const client::Remote&)> edited_;
  client::Remote remote_;
  QFormLayout* rows_;
  QComboBox* kind_;
  std::vector<QLineEdit*> fields_;
  QLabel* command_;
};

}  // namespace warpmeter::gui
