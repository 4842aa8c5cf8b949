#include "document/explainer.hpp"

#include "explain/findings.hpp"

namespace warpmeter::gui {

void Explainer::explain_state(const ViewState& state) {
  thinking_.abandon();
  thinking_.post([this, state](const std::stop_token& stop, const Background::Deliver& deliver) {
    if (stop.stop_requested()) return;
    Explanation explanation{state};
    if (state.result) {
      const explain::Comparison comparison = state.comparison();
      explanation.findings = explain::findings_of(*state.result, comparison);
      explanation.headline = explain::headline(comparison, state.choices.tolerance, explanation.findings);
    }
    deliver([this, explanation] { emit explained(explanation); });
  });
}

}  // namespace warpmeter::gui
