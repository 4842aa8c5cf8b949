#pragma once

#include <span>

#include "model/counts.hpp"
#include "ptx/syntax.hpp"

namespace warpmeter::isa {

/// A division counts as one instruction of its type, whatever it becomes in SASS; `ld.param` is a move; an access that
/// names no memory is global, unless it goes through the stack pointer.
InstructionClass classify_ptx(const ptx::Statement& instruction);

/// The bytes that each thread moves in a load, a store or a copy; 0 where the instruction does not say.
std::uint64_t access_bytes(const ptx::Statement& instruction);

/// Sums the executions of each instruction by class, by type of arithmetic, and into global-memory bytes.
Executed tally_ptx(std::span<const ptx::Statement> instructions, std::span<const Executions> executions);

}  // namespace warpmeter::isa
