#pragma once

#include "lesson/listing.hpp"
#include "lesson/reading.hpp"

namespace warpmeter::lesson {

/// Something that the class can pick.
struct Option {
  std::string label;
  std::string detail;                    ///< A variant's kernel, where its name does not say it.
  std::optional<std::uint32_t> ordinal;  ///< A variant's, for its colour.
  bool right = false;
};

/// All that a slide or a handout says about one step, filled in from one point of one result.
struct Page {
  Prose setup;
  Prose question;
  std::vector<Option> options;
  std::string answer;  ///< Empty while there are no times.
  Prose why;
  std::vector<Listing> listings;
  std::string conditions;
  std::vector<std::string> remarks;  ///< Why figures are missing, and which outputs differ.
  std::vector<std::string> doubts;   ///< A sentence for each claim that these figures refute.
  std::string finding;               ///< What Warpmeter's own rules make of the comparison.
};

/// `result` is null where there is none yet.
Page page_of(const Step& step, const Experiment& experiment, const Result* result, std::size_t point);

}  // namespace warpmeter::lesson
