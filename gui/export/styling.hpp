#pragma once

#include "formats/figure_style.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {

std::string label_in(const FigureStyle& style, const std::string& name);

/// The state with the style's labels, order and hidden variants in the group on show. The baseline
/// stays, so no figure changes. Throws InputError where two variants would have one label.
ViewState styled(ViewState state, const FigureStyle& style);

/// The result whose experiment has this style. Throws InputError.
std::shared_ptr<const Result> with_figure_style(const Result& result, const FigureStyle& style);

}  // namespace warpmeter::gui
