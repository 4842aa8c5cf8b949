#pragma once

#include <set>
#include <string>

namespace warpmeter::compile {

/// The paths of the files that a cubin's line table names. None without -lineinfo.
std::set<std::string> line_files(std::string cubin);

}  // namespace warpmeter::compile
