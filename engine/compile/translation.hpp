#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compile/source_map.hpp"
#include "compile/toolkit.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "source/flags.hpp"

namespace warpmeter::compile {

/// One run of a compiler.
struct Unit {
  std::vector<TextFile> files;
  std::string source;
  Flags flags;
  std::string arch;                         ///< Of the machine code, such as sm_90.
  std::string ptx_arch;                     ///< Set where the PTX is for an older architecture, such as compute_75.
  std::vector<std::string> instantiations;  ///< Such as "tile<1>".
  bool signatures_only = false;             ///< A -G build that is never run, and so needs no working code.
  bool specialised = false;                 ///< One of many values of compile-time axes. It is compiled alone.
  bool kept_on_disk = false;                ///< A later process is likely to need it too.

  bool operator==(const Unit&) const = default;
};

struct Translation {
  std::string compiler;
  std::string log;
  std::string ptx;
  std::string cubin;                   ///< Empty on failure.
  std::vector<std::string> instances;  ///< The kernel that each of Unit::instantiations came to mean.
  SourceMap sources;
  std::string arch;  ///< The unit's, or its sm_90a where the code needed that. May be empty for the unit's.

  [[nodiscard]] bool ok() const { return !cubin.empty(); }
};

/// The steps that building a whole program shares. call_nvcc, like translate, may throw HeaderNeeded.
SourceMap place_sources(const Unit& unit, const os::ScratchFolder& folder);
void refuse_special_headers(const Unit& unit, const SourceMap& sources);
std::string target_option(const Unit& unit);
std::string wrapper_text(const Unit& unit, const SourceMap& sources);
std::vector<std::string> compiler_options(const Unit& unit, const SourceMap& sources);
os::Finished call_nvcc(const Toolkit& toolkit, std::vector<std::string> options, const std::filesystem::path& folder);

/// Compiles with NVRTC where that can serve, else with nvcc. A compile error is a Translation with a log. What the
/// source lacks is supplied, and host code that does not compile is left out, with a note in the log.
Translation translate(const Toolkit& toolkit, const Unit& unit, const std::filesystem::path& scratch);

}  // namespace warpmeter::compile
