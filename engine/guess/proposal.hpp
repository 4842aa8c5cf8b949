#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/proposal.hpp"
#include "model/result.hpp"
#include "source/launch_sites.hpp"

namespace warpmeter::guess {

/// Whether the result of compiling a lone source has a kernel to propose for.
bool has_kernel(const Result& compiled);

/// Guesses a launch and arguments for every kernel. Throws InputError if none of them can be launched.
/// `program_notes` say why running its main() gave nothing better.
Proposal propose(const Result& compiled, std::span<const std::string> program_notes = {});

/// Takes variants whose launches are each complete, moves the values that most ticked ones have into `shared`, and
/// leaves each launch with those that it does not inherit.
void share_common_values(Proposal& proposal);

/// Those of all the experiment's sources, since one may launch another's kernel.
std::vector<LaunchSite> launch_sites_of(const Experiment& experiment, std::span<const TextFile> files);

/// The group of the variants that are not measured unless they are asked for.
constexpr const char* set_aside_group = "set aside";
/// Adds a note for each reason that variants are unticked for.
void note_set_aside(Proposal& proposal);

/// "“a”, “b”, “c”, “d” and 5 more".
std::string some_of(std::vector<std::string> names);

/// For each kernel template of which `compiled` has no instance, a request for its arguments.
std::vector<std::string> template_notes(const Bundle& bundle, const std::vector<Variant>& compiled);

}  // namespace warpmeter::guess
