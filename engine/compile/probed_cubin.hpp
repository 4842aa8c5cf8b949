#pragma once

#include "compile/probed_ptx.hpp"

namespace warpmeter::compile {

/// Assembles the probed kernels with ptxas, since a driver may be too old for the toolkit's PTX. The copy fits
/// every launch that the original did. Throws SetupError.
std::string probed_cubin(const std::filesystem::path& ptxas, const Unit& unit, const ProbedPtx& ptx,
                         const std::filesystem::path& scratch);

}  // namespace warpmeter::compile
