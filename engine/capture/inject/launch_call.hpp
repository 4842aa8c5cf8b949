#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "capture/inject/loaded_code.hpp"

/// The driver's several ways to start a kernel, brought into one form.
namespace warpmeter::capture {

struct LaunchCall {
  std::shared_ptr<const LoadedKernel> kernel;
  CUstream stream = nullptr;
  CapturedLaunch launch;  ///< Its code, shape, attributes and arguments.
};

/// Nothing for a function that starts no kernel.
std::optional<LaunchCall> read_launch_call(LoadedCode& code, CUcontext context, std::string_view function,
                                           const void* parameters, const char* symbol);

/// A graph's kernels, in the order in which they were added.
std::vector<LaunchCall> kernels_of_graph(LoadedCode& code, CUcontext context, CUgraph graph);

/// Adds what is too costly to ask for at every launch.
void add_resources(const LoadedKernel& kernel, CapturedLaunch& launch);

}  // namespace warpmeter::capture
