#pragma once

#include "cuts/search.hpp"
#include "explain/rules/rule.hpp"

/// Findings from the runs of cut kernels.
namespace warpmeter::explain {

/// Nothing where it has no runs to go by.
std::optional<cuts::Side> cut_side(const Subject& subject);

/// The cause that a kind of cut removes, where that needs no rival to tell.
FindingId cause_of(CutKind kind);

/// A step of the path between the two as a cause. `earlier` is the finding of the step before it, if any.
Finding measured_cause(const Pair& pair, const cuts::Saving& saving, const Finding* earlier);
Finding cleared_cause(const Pair& pair, const cuts::Saving& saving);

/// Its largest saving; or, with the finding of its limit, that no cut saves much.
Found headroom(const Result& result, const Subject& subject, const Found& limit);
/// Whether its own cut shows that this fault costs it next to nothing.
bool is_cleared(const Subject& subject, FindingId id);

}  // namespace warpmeter::explain
