#pragma once

#include "workflow/workflow.hpp"

namespace warpmeter::workflow {

/// Searches the request's axes in rounds, races the fastest, and runs the winners beside the starting point. However
/// it ends, the answer's result has the tuning so far, with the best so far as its variants. `job` is as it was before
/// any proposal, and names what an earlier search has kept.
client::Answer tune(const Job& job, protocol::Request request, const Ask& ask);

/// The .toml with the best single choice as its own values. A list that gives way is kept in a comment.
/// Throws InputError.
TextFile with_winner(const TextFile& toml, const Result& tuned);

}  // namespace warpmeter::workflow
