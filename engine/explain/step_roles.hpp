#pragma once

#include "explain/work.hpp"

/// Reads from the machine code what each instruction is there for.
namespace warpmeter::explain {

/// Both leave out what never ran.
std::vector<Step> sass_steps(const Code& code, const Executed& executed);
std::vector<Step> ptx_steps(const Code& code, const Executed& executed);

}  // namespace warpmeter::explain
