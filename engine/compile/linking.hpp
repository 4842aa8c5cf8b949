#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compile/toolkit.hpp"

namespace warpmeter::compile {

/// What nvcc links a program with: its author's `flags`, and NVIDIA's libraries whose functions the `objects` name.
std::vector<std::string> link_options(const Toolkit& toolkit, std::span<const std::string> flags,
                                      std::span<const std::filesystem::path> objects);

/// Removes the libraries of NVIDIA's that a failed link did not find, since the program may not call them. Returns
/// whether there were any.
bool drop_absent_libraries(std::string_view log, std::vector<std::string>& options);

/// The library of NVIDIA's that has this function, as in "cublas"; empty for any other.
std::string_view library_of(std::string_view symbol);

}  // namespace warpmeter::compile
