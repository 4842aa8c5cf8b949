#pragma once

#include <span>

#include "guess/kernel_guess.hpp"
#include "model/proposal.hpp"

namespace warpmeter::guess {

/// Makes a group of steps of the kernels that one launcher calls in turn, in that order. The others are rivals, in a
/// group for each type of data where several types have their own. `kernels` stand beside the proposal's variants.
void group_kernels(std::span<const KernelGuess> kernels, Proposal& proposal);

}  // namespace warpmeter::guess
