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
      const std::vector<explain::Work> work = explain::work_of(comparison);
      explanation.findings = explain::findings_of(*state.result, comparison, work);
      const std::vector<explain::Waterfall> ladder = explain::ladder_of(*state.result, comparison, work);
      explanation.waterfall = sheets::waterfall_sheet(ladder);
      explanation.costs = sheets::line_costs(ladder, explanation.findings);
      explanation.headline = explain::headline(comparison, state.choices.tolerance, explanation.findings);
    }
    deliver([this, explanation] { emit explained(explanation); });
  });
}

}  // namespace warpmeter::gui
