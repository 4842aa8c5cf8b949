#pragma once

#include "lesson/lesson.hpp"

namespace warpmeter::lesson {

/// A step as its author writes it. Each member is the key of that name in a lesson's file.
struct StepText {
  std::string title;
  std::string setup;
  std::string question;
  std::string why;
  std::string group;
  std::vector<std::string> variants;
  PointChoice point;
  std::vector<std::string> code;
  std::vector<std::string> mark;
  std::vector<std::string> choices;
  std::string answer;
  ChartKind chart = ChartKind::all;
  std::optional<sheets::PictureChoice> picture;  ///< With `warp`, `trip` and `accesses`; no variants or lines.

  bool operator==(const StepText&) const = default;
};

/// The lesson, which may be empty, with this step after its last. Its comments and layout stay. Throws InputError,
/// which names the field for a mistake in the step, and the line for one in the lesson.
TextFile with_step(const TextFile& lesson, const StepText& step, const Bundle& experiment);

/// "{time[a]}"; with `over`, "{time[a] / time[b]}". A figure of the GPU takes no variant.
std::string figure_text(const Quantity& quantity, const std::string& variant, const std::string& over = {});

/// A run of source lines between blank ones.
struct Paragraph {
  std::string words;  ///< What a step's `code` says to show it.
  std::string file;
  std::uint32_t first = 0;         ///< The number of its first line.
  std::vector<std::string> lines;  ///< Trimmed, as a step's `mark` names them.
};

/// All that `code` can name: one whose every line also stands earlier in the sources cannot be.
std::vector<Paragraph> paragraphs_of(const Bundle& experiment);

}  // namespace warpmeter::lesson
