#include "compile/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "compile/build_log.hpp"
#include "compile/core_slot.hpp"
#include "compile/linking.hpp"
#include "compile/mending.hpp"
#include "os/errors.hpp"
#include "os/trace.hpp"
#include "source/includes.hpp"
#include "source/lexer.hpp"
#include "source/missing_parts.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

namespace fs = std::filesystem;

bool includes_openmp(const Unit& unit) {
  return std::ranges::any_of(unit.files, [](const TextFile& file) {
    return std::ranges::count(includes_in(file.text), "omp.h", &Include::name) > 0;
  });
}

/// nvcc refuses an object or a library among the inputs of a compile.
std::vector<std::string> flags_for_compiling(const std::vector<std::string>& flags) {
  std::vector<std::string> kept;
  std::ranges::copy_if(flags, std::back_inserter(kept), [](const std::string& flag) {
    return !flag.starts_with("-x=") && (flag.starts_with('-') || !is_among(os::extension_of(flag), ".o .a .so"));
  });
  return kept;
}

class ProgramBuilder {
 public:
  ProgramBuilder(const Toolkit& toolkit, const Unit& unit, const ProgramSpec& spec, const os::ScratchFolder& folder)
      : toolkit_(&toolkit), folder_(&folder), flags_(spec.flags), units_{with_needed_arch(unit)} {
    if (includes_openmp(unit)) flags_.emplace_back("-Xcompiler=-fopenmp");
    if (has_flag("-rdc=true")) units_.front().flags.language.emplace_back("--relocatable-device-code=true");
    for (const std::string& source : spec.sources) {
      if (std::ranges::count(units_, bundle_path(source), &Unit::source) > 0) continue;
      units_.push_back(units_.front());
      units_.back().source = bundle_path(source);
    }
    program_.sources = place_sources(unit, folder);
    for (const Unit& other : std::span(units_).subspan(1)) refuse_special_headers(other, program_.sources);
  }

  Program build() {
    std::vector<std::future<Object>> compiling;
    compiling.reserve(units_.size());
    for (std::size_t i = 0; i < units_.size(); ++i)
      compiling.push_back(std::async(std::launch::async, &ProgramBuilder::compile, this, i));
    std::vector<fs::path> objects;
    for (std::future<Object>& each : compiling) {
      Object object = each.get();
      program_.log += object.part.log;
      if (!object.path.empty()) objects.push_back(object.path);
      if (contains(object.part.ptx, ".entry") || contains(object.part.ptx, ".func"))
        program_.parts.push_back(std::move(object.part));
    }
    if (objects.size() == units_.size() && link(objects)) program_.executable = folder_->path() / "program";
    return std::move(program_);
  }

 private:
  struct Object {
    Program::Part part;
    fs::path path;  ///< Empty on failure.
  };

  [[nodiscard]] bool has_flag(std::string_view flag) const { return std::ranges::count(flags_, flag) > 0; }

  /// A .cpp with kernels is meant for -x cu.
  [[nodiscard]] std::string language_of(const Unit& unit) const {
    const std::string extension = os::extension_of(unit.source);
    if (has_flag("-x=cu") || !is_among(extension, ".cpp .cc .cxx .c")) return ".cu";
    const auto file = std::ranges::find(unit.files, unit.source, &TextFile::path);
    const std::string code = file == unit.files.end() ? "" : code_only(file->text);
    if (contains(code, "__global__") || contains(code, "<<<")) return ".cu";
    return extension == ".c" ? ".c" : ".cpp";
  }

  bool nvcc(std::vector<std::string> options, std::string& log) const {
    const CoreSlot slot;
    const os::Finished finished = call_nvcc(*toolkit_, std::move(options), folder_->path());
    log = program_.sources.cleaned(finished.output);
    if (finished.timed_out) log += "error: nvcc did not finish in 5 minutes.\n";
    return finished.exit.ok();
  }

  [[nodiscard]] Object compile(std::size_t index) const {
    const os::Span span("compiling the program");
    const std::string stem = index == 0 ? "unit" : fmt::format("unit{}", index + 1);
    Program::Part part{units_[index]};
    const std::string language = language_of(part.unit);
    if (language == ".c") part.unit.flags.language.clear();
    for (bool compiled = false; !compiled;) {
      const fs::path wrapper = folder_->put(stem + language, wrapper_text(part.unit, program_.sources));
      std::vector<std::string> options = compiler_options(part.unit, program_.sources);
      std::ranges::move(flags_for_compiling(flags_), std::back_inserter(options));
      options.insert(options.end(), {target_option(part.unit), "-c", "--keep", wrapper.string(), "-o", stem + ".o"});
      compiled = nvcc(std::move(options), part.log);
      if (!compiled && !supply_what_lacks(*toolkit_, part.log, part.unit)) return {std::move(part)};
    }
    if (language == ".cu") part.ptx = os::read_file(folder_->path() / (stem + ".ptx"));
    return {std::move(part), folder_->path() / (stem + ".o")};
  }

  bool link(std::span<const fs::path> objects) {
    const os::Span span("linking the program");
    std::vector<std::string> options = link_options(*toolkit_, flags_, objects);
    const Unit& unit = program_.parts.empty() ? units_.front() : program_.parts.front().unit;
    options.insert(options.end(), {target_option(unit), "-o", "program"});
    // Only relocatable code, which an object from elsewhere may hold too, needs this costly step.
    if (!has_flag("-rdc=true") && flags_for_compiling(flags_) == flags_) options.emplace_back("--no-device-link");
    std::string log;
    bool linked = nvcc(options, log);
    while (!linked && drop_absent_libraries(log, options)) linked = nvcc(options, log);
    program_.log += log;
    return linked;
  }

  const Toolkit* toolkit_;
  const os::ScratchFolder* folder_;
  std::vector<std::string> flags_;
  std::vector<Unit> units_;
  Program program_;
};

std::string remedy_for_symbol(const std::string& symbol) {
  const std::string_view library = library_of(symbol);
  if (!library.empty()) return fmt::format("Install NVIDIA's lib{}, or name its folder with -L.", library);
  return "Name the source that defines it after this one, or its library with -l.";
}

}  // namespace

std::string why_not_built(const Program& program) {
  const std::string log = without_resource_report(program.log);
  const auto sentence = [](std::string_view cause, std::string_view remedy) {
    return fmt::format("The program does not build ({}). {}", cause, remedy);
  };
  if (!missing_header(log).empty()) return sentence(first_error(log), "Name that header's folder with -I.");
  if (contains(log, "Unresolved extern function") || contains(log, "requires separate compilation"))
    return sentence(first_error(log), "Add -rdc=true, and name every source that has its device code.");
  if (const std::vector<std::string> symbols = missing_symbols(log); !symbols.empty()) {
    const std::string more = symbols.size() > 1 ? fmt::format(", and {} more", symbols.size() - 1) : "";
    return sentence(fmt::format("undefined reference to '{}'{}", symbols.front(), more),
                    remedy_for_symbol(symbols.front()));
  }
  if (const std::string_view library = until(after(log, "cannot find -l"), ":\n"); !library.empty())
    return sentence(fmt::format("cannot find -l{}", library), "Name that library's folder with -L, or leave it out.");
  if (const std::string_view twice = until(after(log, "multiple definition of "), ";\n"); !twice.empty())
    return sentence(fmt::format("multiple definition of {}", twice), "Name only the sources of one program.");
  return sentence(first_error(log), "Mend that, or give the flags that its own build has.");
}

Program build_program(const Toolkit& toolkit, const Unit& unit, const ProgramSpec& spec,
                      const os::ScratchFolder& folder) {
  if (!toolkit.nvcc) throw SetupError("A program with a main() needs nvcc, which was not found. " + toolkit_remedy());
  return ProgramBuilder(toolkit, unit, spec, folder).build();
}

}  // namespace warpmeter::compile
