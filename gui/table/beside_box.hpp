#pragma once

#include <QComboBox>

#include "document/background.hpp"
#include "document/runner.hpp"

namespace warpmeter::gui {

/// Chooses the table to lay beside the one on show: one seen earlier, or a result file.
class BesideBox : public QComboBox {
  Q_OBJECT

 public:
  BesideBox();

  /// Null for none.
  [[nodiscard]] ResultPtr chosen() const;
  /// Lists the result, if it is a table.
  void offer(const ResultPtr& result);
  /// Reads it in the background, and chooses it.
  void open_file(const QString& path);

 signals:
  void changed();
  void failed(const QString& message);

 private:
  void activate(int index);
  /// Returns its index.
  int place_of(const ResultPtr& result);

  std::vector<ResultPtr> tables_;  ///< Beside the items, which begin with none and end with the file dialog.
  int chosen_ = 0;
  Background files_;
};

}  // namespace warpmeter::gui
