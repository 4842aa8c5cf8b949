#pragma once

#include <QLabel>
#include <QStatusBar>

class QProgressBar;

namespace warpmeter::gui {

class LineLabel;
class Session;

/// The strip above the charts: that they are a recording or stale, why Run is off, and why a run failed.
class Banner : public QLabel {
 public:
  explicit Banner(Session& session);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void update_text();
  void show_refusal(const QString& refusal);

  Session* session_;
  QString refusal_;  ///< It may say more than the session's problem, and holds until the draft or a request moves on.
};

/// The strip along the bottom: where the figures come from, and a run's progress.
class StatusLine : public QStatusBar {
 public:
  explicit StatusLine(Session& session);

 private:
  void update_text();

  Session* session_;
  LineLabel* text_;
  QProgressBar* progress_;
};

}  // namespace warpmeter::gui
