#pragma once

#include <functional>

#include "model/bundle.hpp"
#include "model/options.hpp"

namespace warpmeter::workflow {

/// Proposes an experiment for a lone source; nothing where that fails.
using Proposer = std::function<std::optional<Bundle>(const Bundle& source)>;

/// The lone source, with a -D for each name that the options set or sweep and that it tests or uses but never defines.
Bundle with_first_values(const Bundle& source, const RunOptions& options);

/// A name that the options set or sweep, and that is no parameter of the proposal, is a macro of the source. This makes
/// it a compile-time parameter. Host code derives launches from such a macro in any way, so the source is proposed
/// again at two other values, and whatever changes gets an expression that gives all three. Throws InputError.
Bundle with_macro_axes(Bundle proposal, const Bundle& source, const RunOptions& options, const Proposer& propose);

}  // namespace warpmeter::workflow
