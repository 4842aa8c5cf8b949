#pragma once

#include "explain/comparison.hpp"
#include "explain/finding.hpp"

/// Testing a finding: a copy of its variant gets the remedy, and runs beside it.
namespace warpmeter::explain {

/// The experiment with that copy added; unchanged if it has it already. `result` is the one that gave the finding,
/// which has a remedy. Throws InputError where the experiment no longer has the variant.
TextFile with_trial(const TextFile& toml, const Result& result, const std::string& group, const Finding& finding);

/// Nothing while the copy has not run.
std::optional<TrialReport> trial_of(const Result& result, const Comparison& comparison, const Finding& finding);

}  // namespace warpmeter::explain
