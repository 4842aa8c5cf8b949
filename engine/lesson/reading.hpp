#pragma once

#include "explain/comparison.hpp"
#include "lesson/lesson.hpp"

namespace warpmeter::lesson {

struct Run {
  Style style = Style::plain;
  std::string text;
};

/// A text with its figures filled in.
using Prose = std::vector<Run>;

std::string text_of(const Prose& prose);

/// The point that has these values, and otherwise those of `from`. A value that was not measured is passed over.
std::size_t point_with(const std::vector<Axis>& axes, const PointChoice& choice, std::size_t from = 0);

/// Hides the group's variants that the step leaves out.
explain::Choices choices_for(const Step& step, const Result& result);

/// Reads a lesson's figures from a result, which is null where there is none yet.
class Reading {
 public:
  Reading(const Result* result, std::size_t point, explain::Choices choices = {});

  [[nodiscard]] std::optional<double> value(const Formula& formula) const;
  [[nodiscard]] std::string text(const Formula& formula) const;
  [[nodiscard]] Prose fill(const Template& text) const;
  /// Whether the claim holds; nothing where one of its figures is unavailable.
  [[nodiscard]] std::optional<bool> holds(const Claim& claim) const;

 private:
  [[nodiscard]] std::optional<explain::Row> row_of(const Term& term) const;
  [[nodiscard]] std::optional<double> value(const Term& term) const;

  const Result* result_;
  std::size_t point_;
  explain::Choices choices_;
};

}  // namespace warpmeter::lesson
