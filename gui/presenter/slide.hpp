#pragma once

#include <QSizeF>

#include "lesson/course.hpp"
#include "presenter/canvas.hpp"

namespace warpmeter::gui {

enum class Stage : std::uint8_t { opening, code, predict, reveal, why, picture, closing };
constexpr auto enum_names(Stage) {
  return spelled("Opening", "Code", "Predict", "Reveal", "Why", "Picture", "Closing");
}

/// Everything that one slide is drawn from.
struct Slide {
  const lesson::Course* course = nullptr;
  std::size_t step = 0;
  Stage stage = Stage::opening;
  Bundle texts;  ///< With the teacher's edits.
  ViewState state;
  std::string origin;  ///< Where the figures come from.
  bool outdated = false;
  std::optional<std::size_t> pick;
  std::string notice;
};

/// What came of drawing a slide.
struct SlideMap {
  std::vector<QRectF> options;
  std::vector<QRectF> lines;  ///< Beside Step::code.
  std::string words;          ///< For a screen reader.
  double tightest_fit = 1;
};

/// Slides are laid out at this size, and scaled to the screen. It leaves room for the controls on a 16:9 one.
constexpr QSizeF slide_size(1280, 672);

SlideMap draw_slide(const Slide& slide, Canvas& canvas);

/// The step's variants at a point of the result, which may be null.
ViewState state_of(const lesson::Step& step, std::shared_ptr<const Result> result, std::size_t point);

}  // namespace warpmeter::gui
