#pragma once

#include "lesson/formula.hpp"
#include "model/bundle.hpp"
#include "sheets/pictures.hpp"

namespace warpmeter::lesson {

enum class ChartKind : std::uint8_t {
  all,
  time,
  instructions,
  throughput,
  outputs,
  waterfall,
  sweep,
  sweep_throughput
};
constexpr auto enum_names(ChartKind) {
  return spelled("all", "time", "instructions", "throughput", "outputs", "waterfall", "sweep", "sweep-throughput");
}

/// A line of source that a step shows.
struct ShownLine {
  std::string file;
  std::uint32_t number = 0;  ///< From 1.
  bool marked = false;
};

/// Asks for the code that the marked lines became.
struct ListingSpec {
  bool ptx = false;
  std::string variant;
  std::vector<std::string> opcodes;  ///< Empty: all.
};

constexpr std::size_t most_choices = 8;

struct Step {
  std::string title;
  Template setup;
  Template question;
  std::string group;
  std::vector<std::string> variants;  ///< The first is the baseline. Empty: the whole group.
  PointChoice point;
  std::vector<ShownLine> code;
  std::vector<std::string> choices;  ///< Empty: the class picks the fastest variant.
  std::string answer;                ///< One of the choices.
  ChartKind chart = ChartKind::all;
  std::optional<sheets::PictureChoice> picture;  ///< It gets a slide after the explanation. See picture_of.
  Template why;
  std::vector<ListingSpec> listings;
  std::vector<Claim> claims;
  std::string finding;  ///< The id of a finding that the step expects; empty for none.
};

struct Lesson {
  std::string title;
  Template intro;
  std::vector<Step> steps;
  Template summary;
};

std::vector<SourceLine> marked_lines(const Step& step, const Bundle& experiment);

/// Of the step's first two variants, at its marked lines.
sheets::PictureChoice picture_of(const Step& step, const Bundle& experiment);

/// Every name is held against the experiment. Throws InputError, with the file, the line and the remedy.
Lesson parse_lesson(const TextFile& file, const Bundle& experiment);

}  // namespace warpmeter::lesson
