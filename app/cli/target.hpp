#pragma once

#include "cli/commands.hpp"
#include "workflow/workflow.hpp"

/// What `run` and `init` are given: an experiment, a source or a program.
namespace warpmeter::cli {

/// The job that opens or captures it. Commands and host flags from a file are first shown, and need the user's consent.
/// `place` is the worker's machine; empty for this one. Throws InputError.
workflow::Job job_of(const Settings& settings, bool captures_by_default, const std::string& place);

/// Says what a run rests on, and how to change it.
void announce(const Settings& settings, const workflow::Proposed& proposed);

}  // namespace warpmeter::cli
