#pragma once

#include <optional>
#include <span>

#include "model/experiment.hpp"
#include "plan/expression.hpp"

namespace warpmeter::plan {

/// What a quantity was where the names had these values.
struct Observation {
  Names names;
  Number value = 0;
};

/// The simplest expression in `variable` that gives every observation, of which `stated` gives the first. It builds on
/// `stated` where it can, and so goes on following what that follows. If the observations are `exhaustive`, a table of
/// them will do.
std::optional<Expression> fit(const Expression& stated, const std::string& variable, std::span<const Observation> seen,
                              bool exhaustive);

}  // namespace warpmeter::plan
