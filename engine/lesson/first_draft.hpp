#pragma once

#include "lesson/step_text.hpp"

namespace warpmeter::lesson {

/// What the user is looking at, beside the comparison itself.
struct OnShow {
  ChartKind chart = ChartKind::all;
  std::optional<sheets::PictureChoice> picture;
  SourceLine line;  ///< In the result's sources. One that became no code is passed over.
};

/// Throws InputError unless the comparison has times, and the experiment's own files could measure them again.
void check_teachable(const Result& result, const explain::Comparison& comparison);

/// A step that can be presented as it is. The comparison must be teachable, and `paragraphs` are its experiment's.
StepText first_draft(const Result& result, const explain::Comparison& comparison, const OnShow& shown,
                     std::span<const Paragraph> paragraphs);

}  // namespace warpmeter::lesson
