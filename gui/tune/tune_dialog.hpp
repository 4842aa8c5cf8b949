#pragma once

#include <QDialog>

#include "model/tuning.hpp"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;

namespace warpmeter::gui {

class Notice;

/// All that a search is started with.
struct TuneRequest {
  RunOptions options;
  TuneOptions tune;
};

/// Asks for the values to search, and counts the configurations as they are typed.
class TuneDialog : public QDialog {
  Q_OBJECT

 public:
  TuneDialog(Experiment experiment, TuneRequest last, std::uint32_t sm_count, QWidget* parent);

  void accept() override;

 signals:
  void chosen(const TuneRequest& request);

 private:
  QWidget* make_axes();
  [[nodiscard]] std::vector<Expression> own_values(const std::string& name) const;
  [[nodiscard]] std::vector<Expression> last_values(const std::string& name) const;
  /// Throws InputError.
  [[nodiscard]] TuneRequest typed() const;
  bool count();

  Experiment experiment_;
  TuneRequest last_;
  std::uint32_t sm_count_;
  std::vector<std::pair<std::string, QLineEdit*>> axes_;
  QLineEdit* where_;
  QComboBox* variant_;
  QSpinBox* budget_;
  QCheckBox* fresh_;
  Notice* size_;
  Notice* problem_;
};

}  // namespace warpmeter::gui
