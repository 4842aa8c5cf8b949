#pragma once

#include "compile/translation.hpp"
#include "ptx/probes.hpp"

namespace warpmeter::compile {

/// Some kernels of a unit, after a pass over its PTX.
struct RewrittenPtx {
  std::string text;
  std::vector<std::string> kernels;
  std::uint32_t most_registers = 0;  ///< Launch bounds outrank this cap.
};

/// The registers with which an instrumented copy fits every launch that the original did.
std::uint32_t register_cap(std::uint32_t used);

RewrittenPtx for_assembly(const ptx::ProbedPtx& probed);

/// Assembles it with ptxas, since a driver may be too old for the toolkit's PTX. Throws SetupError.
std::string rewritten_cubin(const std::filesystem::path& ptxas, const Unit& unit, const RewrittenPtx& rewritten,
                            const std::filesystem::path& scratch);

/// Assembles the PTX of a -G build without its instructions, which leaves the DWARF whole. Code that is not optimised
/// keeps its dead branches, whose shared memory, calls or inline PTX may be more than ptxas accepts.
/// Empty on failure.
std::string declarations_cubin(const std::filesystem::path& ptxas, std::string_view debug_ptx, const std::string& arch,
                               const os::ScratchFolder& folder);

}  // namespace warpmeter::compile
