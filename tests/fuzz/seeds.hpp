#pragma once

#include "fuzz/targets.hpp"

/// Valid inputs, from the project's own kernels and recordings and from the real compilers.
namespace warpmeter::fuzz::seeds {

Seeds expressions();
Seeds sweeps();
Seeds flags();
Seeds vias();
Seeds sources();
Seeds experiments();
Seeds edits();
Seeds lessons();

Seeds ptx();
Seeds sass();
Seeds logs();
Seeds names();
Seeds cubins();
/// The folder in which the compilers' outputs name the source, k.cu.
constexpr const char* source_folder = "/fuzz";

Seeds results();
Seeds events();
Seeds requests();
Seeds launch_logs();

}  // namespace warpmeter::fuzz::seeds
