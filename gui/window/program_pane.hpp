#pragma once

#include <QWidget>

class QAction;
class QPlainTextEdit;

namespace warpmeter::gui {

class LineLabel;
class Session;

/// What a program prints while it is captured, and the button that stops it. It stays if the capture fails.
class ProgramPane : public QWidget {
 public:
  ProgramPane(Session& session, QAction* stop);

 private:
  void follow_session();

  Session* session_;
  LineLabel* title_;
  QPlainTextEdit* output_;
  bool capturing_ = false;
};

}  // namespace warpmeter::gui
