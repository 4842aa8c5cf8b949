#pragma once

#include <QObject>

#include "document/background.hpp"
#include "sheets/waterfall.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {

/// Findings, with the state that they were drawn from.
struct Explanation {
  ViewState state;
  std::string headline;
  std::vector<explain::Finding> findings;
  sheets::WaterfallSheet waterfall;
  std::vector<sheets::LineCost> costs;
};

/// Works out the findings off the GUI thread, since they read every instruction of every variant.
class Explainer : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  /// Drops the answer to any earlier state.
  void explain_state(const ViewState& state);

 signals:
  void explained(const warpmeter::gui::Explanation& explanation);

 private:
  Background thinking_;
};

}  // namespace warpmeter::gui
