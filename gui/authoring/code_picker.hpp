#pragma once

#include <QTreeWidget>

#include "lesson/step_text.hpp"

namespace warpmeter::gui {

/// The source's paragraphs, each with its lines. A ticked paragraph is shown, and a ticked line highlighted.
class CodePicker : public QTreeWidget {
 public:
  CodePicker(std::span<const lesson::Paragraph> paragraphs, const lesson::StepText& step);

  /// Sets the step's `code` and `mark`.
  void write_into(lesson::StepText& step) const;
};

}  // namespace warpmeter::gui
