#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/code.hpp"
#include "model/counts.hpp"

/// Inline assembly may put several instructions on a line. These functions read the first.
namespace warpmeter::isa {

/// "div.rn.f64", without the guard. Empty for a label, a directive, or the later lines of a call.
std::string ptx_opcode(std::string_view line);

/// Nothing for a line that is no instruction. A division counts as one instruction of its type, whatever it becomes in
/// SASS; `ld.param` is a move; an access that names no memory is global, unless it goes through the stack pointer.
std::optional<InstructionClass> classify_ptx(std::string_view line);

/// Sums the executions of each line by class, by type of arithmetic, and into global-memory bytes.
Executed tally_ptx(std::span<const PtxLine> lines, std::span<const Executions> executions);

}  // namespace warpmeter::isa
