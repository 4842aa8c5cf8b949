#pragma once

#include <functional>
#include <vector>

#include "measure/job.hpp"

namespace warpmeter::measure {

struct SurveyedAccess {
  PointerAccess access;
  std::uint64_t bytes = 0;  ///< Of a buffer that it writes: up to the last byte written.
};

/// Finds out what a kernel with no PTX does with each buffer that `launch` places, by running it with one after the
/// other set to zeros, which are safe as indices, or to ones if it holds zeros. Those that are not `alterable` keep
/// the access that the launch states.
/// `found` hears of each buffer once the launch has run as it was, and again after that. Throws LaunchFailure.
void survey_accesses(Job& job, const Launch& launch, const std::vector<bool>& alterable, const Helpers& helpers,
                     const std::function<void(std::size_t, const SurveyedAccess&)>& found);

}  // namespace warpmeter::measure
