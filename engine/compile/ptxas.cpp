#include "compile/ptxas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/build_log.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

/// Whether multiplies and adds fuse decides how numbers round, and so which way a branch may go.
bool fuses(const Flags& flags) {
  return std::ranges::none_of(flags.codegen, [](const std::string& flag) { return flag.ends_with("fmad=false"); });
}

}  // namespace

// Registers are handed out in eights, and 32 never limit occupancy. Within that, as many blocks are resident as
// before, which a kernel whose blocks wait for each other relies on.
std::uint32_t register_cap(std::uint32_t used) { return std::clamp((used + 7) / 8 * 8, 32U, 255U); }

RewrittenPtx for_assembly(const ptx::ProbedPtx& probed) {
  return {probed.text(), probed.kernels(), register_cap(probed.registers())};
}

std::string rewritten_cubin(const std::filesystem::path& ptxas, const Unit& unit, const RewrittenPtx& rewritten,
                            const std::filesystem::path& scratch) {
  const os::ScratchFolder folder(scratch);
  folder.put("rewritten.ptx", rewritten.text);
  std::vector<std::string> arguments{ptxas.string(),
                                     "rewritten.ptx",
                                     "--output-file=rewritten.cubin",
                                     "--gpu-name=" + unit.arch,
                                     "--entry=" + joined(rewritten.kernels, ","),
                                     fmt::format("--maxrregcount={}", rewritten.most_registers),
                                     fmt::format("--fmad={}", fuses(unit.flags))};
  if (unit.flags.debug) arguments.emplace_back("--device-debug");
  const os::Finished finished = os::run({.arguments = arguments, .folder = folder.path()}, std::chrono::minutes(5));
  if (finished.exit.ok()) return os::read_file(folder.path() / "rewritten.cubin");
  throw SetupError(fmt::format("Its PTX cannot be instrumented: ptxas {} ({}). It must be as new as the compiler.",
                               finished.exit.describe(), first_error(finished.output)));
}

std::string declarations_cubin(const std::filesystem::path& ptxas, std::string_view debug_ptx, const std::string& arch,
                               const os::ScratchFolder& folder) {
  ptx::Statements module = ptx::parse(debug_ptx);
  ptx::strip_instructions(module);
  folder.put("declarations.ptx", ptx::print(module));
  const os::Finished finished = os::run({.arguments = {ptxas.string(), "declarations.ptx", "--device-debug",
                                                       "--gpu-name=" + arch, "--output-file=declarations.cubin"},
                                         .folder = folder.path()},
                                        std::chrono::minutes(5));
  return finished.exit.ok() ? os::read_file(folder.path() / "declarations.cubin") : std::string();
}

}  // namespace warpmeter::compile
