#pragma once

#include <span>

#include "model/code.hpp"
#include "plan/buffers.hpp"
#include "plan/shape.hpp"

namespace warpmeter::plan {

/// Turns the [args] that the kernel names into bytes and buffers. A variant's launches share `buffers`.
/// Throws InputError.
Launch plan_launch(const Experiment& experiment, const VariantSpec& variant, const Code& code, const Scope& scope,
                   BufferPlanner& buffers);

/// Throws InputError for an entry that none of these kernels names, nor any other entry.
void check_args_are_named(const Experiment& experiment, const Args& args, std::span<const Code* const> kernels);

}  // namespace warpmeter::plan
