#pragma once

#include <QWidget>

#include "model/options.hpp"

class QAction;
class QComboBox;
class QLineEdit;
class QToolButton;

namespace warpmeter::gui {

class Layouts;
class RunActions;
class Session;

/// The strip along the top: Run, the grid and the block, the GPU, the layouts, and the way to sweeps and exports.
class RunBar : public QWidget {
 public:
  RunBar(Session& session, RunActions& actions, Layouts& layouts, QAction* export_action);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  using Extent = std::optional<Expression> RunOptions::*;

  QLineEdit* make_field(const QString& name, Extent extent, QAction* run);
  void take_typed(const QString& text, const std::string& name, Extent extent);
  void send_cache();
  void show_launch();
  void style_run_button();

  Session* session_;
  QToolButton* run_;
  QLineEdit* grid_;
  QLineEdit* block_;
  QComboBox* gpu_;
  QComboBox* cache_;
};

}  // namespace warpmeter::gui
