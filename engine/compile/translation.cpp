#include "compile/translation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/build_log.hpp"
#include "compile/mending.hpp"
#include "compile/names.hpp"
#include "compile/nvcc.hpp"
#include "compile/nvrtc.hpp"
#include "compile/ptxas.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "os/trace.hpp"
#include "source/host_code.hpp"
#include "source/includes.hpp"
#include "source/withheld.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

namespace fs = std::filesystem;

constexpr const char* early_macros_file = "early_macros.h";

/// Both compilers read CUDA's headers ahead of the source, and those test such macros as NDEBUG. The others wait until
/// after them, where a -DT=float or a -DN=8 cannot break them.
std::vector<std::string> early_directives(const Flags& flags) {
  std::vector<std::string> early;
  std::ranges::copy_if(flags.directives, std::back_inserter(early), [](std::string_view directive) {
    const std::string_view name = until(after(directive, " "), " ");
    return is_identifier(name) && (name == "NDEBUG" || name.starts_with('_') || name.starts_with("CUDA"));
  });
  return early;
}

/// NVRTC reads a --pre-include too late, and has no shell between it and its options.
std::vector<std::string> with_early_macros(std::vector<std::string> options, const Flags& flags) {
  for (const std::string_view directive : early_directives(flags)) {
    const std::string_view macro = after(directive, " ");
    options.push_back(directive.starts_with("#undef") ? fmt::format("-U{}", macro)
                                                      : fmt::format("-D{}={}", until(macro, " "), after(macro, " ")));
  }
  return options;
}

std::string probe_name(std::size_t index) { return fmt::format("warpmeter_kernel_{}", index); }

/// Makes nvcc instantiate each kernel, and name it in the template arguments of a variable. Taking its address in
/// device code would be simpler, but changes how every kernel of the unit is compiled.
std::string probes_text(const Unit& unit) {
  std::string text;
  for (std::size_t i = 0; i < unit.instantiations.size(); ++i) {
    text += fmt::format(
        "#line 1 \"kernel name\"\nvoid* {0}_used = (void*){1};\n"
        "template <class T, T* K> __device__ char {0}; template __device__ char {0}<decltype({1}), {1}>;\n",
        probe_name(i), unit.instantiations[i]);
  }
  return text;
}

/// The probe demangles to NAME<void (float*), &(void tile<1>(float*))>.
std::string probed_kernel(const std::vector<std::string>& variables, std::size_t index) {
  for (const std::string& variable : variables) {
    if (!contains(variable, probe_name(index) + "I")) continue;
    const std::string probe = demangled(variable);
    const std::string kernel(after(probe, "&(void "));
    return replaced(kernel.substr(0, kernel.rfind(')')), "(anonymous namespace)::", "");
  }
  return {};
}

Translation run_nvcc(const Toolkit& toolkit, const Unit& unit, std::vector<std::string> options,
                     const fs::path& wrapper) {
  const os::Span span("nvcc");
  const fs::path folder = wrapper.parent_path();
  options.insert(options.begin(), {"-cubin", "--keep", target_option(unit), wrapper.string(), "-o", "out.cubin"});
  const os::Finished finished = call_nvcc(toolkit, std::move(options), folder);
  Translation translation{.compiler = "nvcc", .log = finished.output};
  if (const fs::path ptx = fs::path(wrapper).replace_extension(".ptx"); fs::exists(ptx))
    translation.ptx = os::read_file(ptx);
  if (finished.timed_out) {
    translation.log += "error: nvcc did not finish in 5 minutes. Unroll less, or instantiate fewer templates.\n";
  } else if (finished.exit.signal != 0) {
    translation.log +=
        fmt::format("error: nvcc {}. Run again; if it recurs, look for a lack of memory.\n", finished.exit.describe());
  } else if (finished.exit.ok()) {
    translation.cubin = os::read_file(folder / "out.cubin");
    const std::vector<std::string> variables = ptx::variables_of(ptx::parse(translation.ptx));
    for (std::size_t i = 0; i < unit.instantiations.size(); ++i)
      translation.instances.push_back(probed_kernel(variables, i));
  }
  return translation;
}

/// Many of a tuner's values fail so, and no other compiler or mending would change that.
bool is_refused_for_its_values(const Unit& unit, const Translation& translation) {
  const std::string error = unit.specialised && !translation.ok() ? first_error(translation.log) : "";
  return contains(error, "static assertion failed") || contains(error, "uses too much shared data");
}

Translation translate_as_given(const Toolkit& toolkit, const Unit& unit, const fs::path& scratch) {
  const os::ScratchFolder folder(scratch);
  const SourceMap sources = place_sources(unit, folder);
  const std::string text = wrapper_text(unit, sources);

  const std::vector<std::string> options = compiler_options(unit, sources);

  // NVRTC is some fifty times quicker, but takes no host code, and cannot assemble one architecture's PTX for another.
  Translation translation;
  const auto rescue_signatures = [&] {
    if (!translation.ok() && unit.signatures_only && !translation.ptx.empty() && toolkit.ptxas)
      translation.cubin = declarations_cubin(*toolkit.ptxas, translation.ptx, unit.arch, folder);
  };
  if (toolkit.nvrtc && unit.ptx_arch.empty()) {
    translation = os::traced(unit.flags.debug ? "NVRTC with -G" : "NVRTC",
                             [&] { return run_nvrtc(toolkit, text, unit, with_early_macros(options, unit.flags)); });
    if (!translation.ok()) check_no_stand_in_was_read(translation.log);
    rescue_signatures();
  }
  const bool goes_on = !translation.ok() && !is_refused_for_its_values(unit, translation);
  if (goes_on && toolkit.nvcc) {
    Translation by_nvcc = run_nvcc(toolkit, unit, options, folder.put("unit.cu", text + probes_text(unit)));
    // An nvcc that fails on any source must not hide what NVRTC found in this one.
    if (const auto refusal = host_compiler_refusal(by_nvcc.log); refusal && !translation.compiler.empty()) {
      translation.log += "\nOnly NVRTC could be tried, and it takes no host code. " + *refusal;
    } else {
      translation = std::move(by_nvcc);
      rescue_signatures();
    }
  } else if (translation.compiler.empty()) {
    throw SetupError("No CUDA compiler for this source was found (nvcc). " + toolkit_remedy());
  } else if (goes_on) {
    translation.log += "\nOnly NVRTC was tried, and it takes no host code: nvcc was not found. " + toolkit_remedy();
  }
  translation.log = sources.cleaned(std::move(translation.log));
  translation.sources = sources;
  translation.arch = unit.arch;
  return translation;
}

}  // namespace

/// The user's file is included, not edited, so that its line numbers hold and its name never reaches a command line.
std::string wrapper_text(const Unit& unit, const SourceMap& sources) {
  const std::vector<std::string> early = early_directives(unit.flags);
  std::string text;
  for (const std::string& directive : unit.flags.directives) {
    const std::string header = bundle_path(std::string(until(after(directive, "\""), "\"")));
    if (directive.starts_with("#include") && std::ranges::count(unit.files, header, &TextFile::path) > 0) {
      text += fmt::format("#include \"{}\"\n", sources.place(header).string());
    } else if (std::ranges::find(early, directive) == early.end()) {
      text += directive + "\n";
    }
  }
  // A twin must see the source that the variant's own build sees.
  if (unit.signatures_only) text += "#undef __CUDACC_DEBUG__\n";
  return text + fmt::format("#include \"{}\"\n", sources.place(unit.source).string());
}

std::vector<std::string> compiler_options(const Unit& unit, const SourceMap& sources) {
  std::vector<std::string> options{unit.flags.debug ? "-G" : "-lineinfo", "--ptxas-options=-v"};
  options.insert(options.end(), unit.flags.language.begin(), unit.flags.language.end());
  options.insert(options.end(), unit.flags.codegen.begin(), unit.flags.codegen.end());
  for (const std::string& folder : unit.flags.include_folders) {
    options.push_back("-I" + (folder.starts_with('/') ? folder : sources.place(folder).string()));
  }
  return options;
}

SourceMap place_sources(const Unit& unit, const os::ScratchFolder& folder) {
  SourceMap sources(folder.path(), unit.files);
  for (const TextFile& file : unit.files) folder.put(sources.place(file.path), file.text + "\n");
  folder.put(early_macros_file, joined(early_directives(unit.flags), "\n") + "\n");
  refuse_special_headers(unit, sources);
  return sources;
}

// Both compilers would wait for ever on a pipe that an absolute path leads to.
void refuse_special_headers(const Unit& unit, const SourceMap& sources) {
  const CompileRoot root{unit.source, unit.flags.include_folders, joined(unit.flags.directives, "\n")};
  for (const fs::path& header : headers_on_disk(sources.place("."), root))
    os::refuse_special(header.lexically_normal());
}

// -arch=sm_90a would also make PTX for plain compute_90, which the same code cannot be.
std::string target_option(const Unit& unit) {
  if (unit.ptx_arch.empty() && !unit.arch.ends_with('a')) return "-arch=" + unit.arch;
  return fmt::format("-gencode=arch={},code={}",
                     unit.ptx_arch.empty() ? replaced(unit.arch, "sm_", "compute_") : unit.ptx_arch, unit.arch);
}

os::Finished call_nvcc(const Toolkit& toolkit, std::vector<std::string> options, const fs::path& folder) {
  // The host compiler's own -include comes ahead of the cuda_runtime.h that nvcc adds.
  options.insert(options.begin(), fmt::format("-Xcompiler=-include,{}", early_macros_file));
  os::Finished finished = execute_nvcc(toolkit, std::move(options), folder);
  if (!finished.exit.ok()) check_no_stand_in_was_read(finished.output);
  return finished;
}

Translation translate(const Toolkit& toolkit, const Unit& unit, const fs::path& scratch) {
  constexpr int most_rounds = 12;
  Translation latest = translate_as_given(toolkit, unit, scratch);
  if (latest.ok() || is_refused_for_its_values(unit, latest)) return latest;
  Unit mended = unit;
  std::string notes;
  // What fails after a guess at what the kernels do not need may fail because of that guess.
  bool guessed = false;
  Translation failure = latest;
  for (int round = 0; round < most_rounds; ++round) {
    if (!supply_what_lacks(toolkit, latest.log, mended)) {
      const std::string dropped = drop_what_blocks(toolkit, latest.log, mended);
      if (dropped.empty()) break;
      if (!contains(notes, until(dropped, "("))) notes += fmt::format("{}{}.\n", left_out_mark, dropped);
      guessed = guessed || dropped != python_binding;
    }
    latest = translate_as_given(toolkit, mended, scratch);
    latest.log += "\n" + notes;
    if (latest.ok()) return latest;
    if (!guessed) failure = latest;
  }
  return failure;
}

}  // namespace warpmeter::compile
