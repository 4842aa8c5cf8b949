#pragma once

#include <QObject>
#include <future>

#include "document/draft.hpp"
#include "workflow/program.hpp"

namespace warpmeter::gui {

/// Keeps a draft's capture with it when it is saved, and deletes it on request, off the GUI thread. Nothing here is
/// abandoned: a save just before closing must still keep its capture, so the destructor waits.
class CaptureKeeper : public QObject {
  Q_OBJECT

 public:
  /// `route` is the session's, as it changes.
  CaptureKeeper(Draft& draft, const client::Route& route);

  void delete_capture();
  /// On the machine that measures. Those of saved experiments stay.
  void delete_cached_captures();

 signals:
  void succeeded(const QString& message);
  void failed(const QString& message);

 private:
  using Chore = std::function<std::string(const workflow::Ask& remote)>;

  void keep_capture();
  void start(Chore chore, const QString& lead_of_failure);

  Draft* draft_;
  const client::Route* route_;
  std::filesystem::path folder_;  ///< Where the draft was before its last save.
  std::future<void> last_;        ///< Each chore waits for the one before.
};

}  // namespace warpmeter::gui
