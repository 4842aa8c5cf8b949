#pragma once

#include "compile/translation.hpp"
#include "os/files.hpp"

namespace warpmeter::compile {

/// A source with a main(), built whole.
struct Program {
  std::filesystem::path executable;  ///< Empty on failure.
  std::string log;
  std::string ptx;
  SourceMap sources;

  /// Its own linkage name for a variable. Those in an unnamed namespace differ from one compile to the next.
  [[nodiscard]] std::string symbol_like(const std::string& other) const;
};

/// Builds it in `folder`, linking the toolkit's libraries whose headers it includes. Throws SetupError without nvcc.
Program build_program(const Toolkit& toolkit, const Unit& unit, const os::ScratchFolder& folder);

}  // namespace warpmeter::compile
