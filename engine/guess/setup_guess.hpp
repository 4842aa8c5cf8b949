#pragma once

#include <span>
#include <string>

#include "guess/kernel_guess.hpp"
#include "model/proposal.hpp"

namespace warpmeter::guess {

/// Gives the proposal its parameters, and the one launch of each variant all its values. `kernels` has the guess for
/// each variant. `initialised` names the device variables that keep the source's values.
void guess_setup(std::span<const KernelGuess> kernels, std::span<const std::string> initialised, Proposal& proposal);

}  // namespace warpmeter::guess
