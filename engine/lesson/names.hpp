#pragma once

#include "lesson/formula.hpp"

/// Holds the names in a lesson against its experiment. Each check throws InputError.
namespace warpmeter::lesson {

/// Empty for an experiment that lists no variants, since only the compiler knows those.
std::vector<std::string> variants_in(const Scope& scope);

void check_group(const Scope& scope);
void check_variant(const Scope& scope, const std::string& name);
void check_point(const Experiment& experiment, const PointChoice& point);

}  // namespace warpmeter::lesson
