#pragma once

#include <QWidget>

#include "client/remote.hpp"
#include "document/runner.hpp"

class QPlainTextEdit;
class QPushButton;

namespace warpmeter::gui {

/// The Test button, and what the doctor found on the other side. It keeps no worker there afterwards.
class RemoteTrial : public QWidget {
 public:
  RemoteTrial();

  /// Stops a test of the last one.
  void set_remote(const client::Remote& remote);

 private:
  void start();
  void finish(const std::string& report);

  client::Remote remote_;
  bool testing_ = false;
  QPushButton* button_;
  QPlainTextEdit* report_;
  Runner runner_{client::local_worker()};
};

}  // namespace warpmeter::gui
