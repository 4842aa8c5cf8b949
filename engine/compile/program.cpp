#include "compile/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compile/build_log.hpp"
#include "compile/core_slot.hpp"
#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

/// Wheels hold no links, so a library may be there only under its versioned name.
std::optional<std::filesystem::path> shared_library(const Toolkit& toolkit, std::string_view name) {
  for (const std::filesystem::path& folder : toolkit.library_folders) {
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
      if (entry.path().filename().string().starts_with(fmt::format("lib{}.so", name))) return entry.path();
    }
  }
  return std::nullopt;
}

/// A library that is included and never called need not be installed, so these are added only once a link has failed.
std::vector<std::string> library_options(const Toolkit& toolkit, const Unit& unit) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> libraries{{{"cublas_v2.h", "cublas"},
                                                                                    {"cublas.h", "cublas"},
                                                                                    {"cublasLt.h", "cublasLt"},
                                                                                    {"curand.h", "curand"},
                                                                                    {"cufft.h", "cufft"},
                                                                                    {"cusparse.h", "cusparse"},
                                                                                    {"cusolverDn.h", "cusolver"}}};
  const auto includes = [&](std::string_view header) {
    return std::ranges::any_of(unit.files, [&](const TextFile& file) { return contains(file.text, header); });
  };
  std::vector<std::string> options;
  if (includes("omp.h")) options.emplace_back("-lgomp");
  if (includes("cuda.h")) options.emplace_back("-l:libcuda.so.1");
  for (const auto& [header, name] : libraries) {
    const auto library = includes(header) ? shared_library(toolkit, name) : std::nullopt;
    if (!library) continue;
    options.push_back("-l:" + library->filename().string());
    options.push_back("-Xlinker=-rpath=" + library->parent_path().string());
  }
  return options;
}

}  // namespace

std::string why_not_built(const Program& program) {
  const std::string log = without_resource_report(program.log);
  const std::size_t undefined = log.find("undefined reference");
  return fmt::format(
      "The program does not build ({}). Put all its code in this file or its headers.",
      undefined == std::string::npos ? first_error(log) : log.substr(undefined, log.find('\n', undefined) - undefined));
}

Program build_program(const Toolkit& toolkit, const Unit& unit, const ProgramSpec& /*spec*/,
                      const os::ScratchFolder& folder) {
  if (!toolkit.nvcc) throw SetupError("A program with a main() needs nvcc, which was not found. " + toolkit_remedy());
  Program program{.sources = place_sources(unit, folder)};
  const std::filesystem::path wrapper = folder.put("unit.cu", wrapper_text(unit, program.sources));
  const auto nvcc = [&](std::vector<std::string> options) {
    const CoreSlot slot;
    options.push_back("-arch=" + unit.arch);
    const os::Finished finished = call_nvcc(toolkit, std::move(options), folder.path());
    program.log = program.sources.cleaned(finished.output);
    return finished.exit.ok();
  };
  std::vector<std::string> options = compiler_options(unit, program.sources);
  options.insert(options.end(), {"-c", "--keep", wrapper.string(), "-o", "unit.o"});
  if (!nvcc(options)) return program;
  program.parts.push_back({unit, os::read_file(folder.path() / "unit.ptx"), program.log});
  options = {"unit.o", "-o", "program"};
  if (!nvcc(options)) {
    std::ranges::copy(library_options(toolkit, unit), std::back_inserter(options));
    if (!nvcc(options)) return program;
  }
  program.executable = folder.path() / "program";
  return program;
}

}  // namespace warpmeter::compile
