#pragma once

#include "compile/translation.hpp"
#include "os/files.hpp"

namespace warpmeter::compile {

/// A source with a main(), built whole.
struct Program {
  /// One of its sources that has device code.
  struct Part {
    Unit unit;  ///< As it was built in the end, which may be for another architecture than was asked for.
    std::string ptx;
    std::string log;
  };

  std::filesystem::path executable;  ///< Empty on failure.
  std::string log;
  std::vector<Part> parts;
  SourceMap sources;
};

/// Builds it in `folder`, with the other sources and the flags of `spec`, which need a person's consent, and with
/// NVIDIA's libraries that it calls. Throws SetupError without nvcc.
Program build_program(const Toolkit& toolkit, const Unit& unit, const ProgramSpec& spec,
                      const os::ScratchFolder& folder);

/// "The program does not build (…).", with the remedy. See also where_missing_parts_are.
std::string why_not_built(const Program& program);

}  // namespace warpmeter::compile
