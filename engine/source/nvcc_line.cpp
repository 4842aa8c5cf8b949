#include "source/nvcc_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "os/errors.hpp"
#include "os/files.hpp"
#include "source/flags.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

namespace fs = std::filesystem;

enum class Use : std::uint8_t { none, device, device_paths, ptxas, arch, gencode, host, host_paths };

struct NvccOption {
  std::string_view names;  ///< The first is how it is passed on.
  bool takes_value = false;
  Use use = Use::none;
};

constexpr std::array nvcc_options{
    NvccOption{"-D --define-macro", true, Use::device},
    NvccOption{"-U --undefine-macro", true, Use::device},
    NvccOption{"-I --include-path -isystem --system-include", true, Use::device_paths},
    NvccOption{"-include --pre-include", true, Use::device_paths},
    NvccOption{"-std --std", true, Use::device},
    NvccOption{"-fmad --fmad", true, Use::device},
    NvccOption{"-ftz --ftz", true, Use::device},
    NvccOption{"-prec-div --prec-div", true, Use::device},
    NvccOption{"-prec-sqrt --prec-sqrt", true, Use::device},
    NvccOption{"-maxrregcount --maxrregcount", true, Use::device},
    NvccOption{"-dopt --dopt", true, Use::device},
    NvccOption{"-G --device-debug", false, Use::device},
    NvccOption{"--use_fast_math -use_fast_math", false, Use::device},
    NvccOption{"--restrict -restrict", false, Use::device},
    NvccOption{"--extra-device-vectorization -extra-device-vectorization", false, Use::device},
    NvccOption{"--expt-relaxed-constexpr -expt-relaxed-constexpr", false, Use::device},
    NvccOption{"--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda", false, Use::device},
    NvccOption{"-Xptxas --ptxas-options", true, Use::ptxas},
    NvccOption{"-arch --gpu-architecture", true, Use::arch},
    NvccOption{"-gencode --generate-code", true, Use::gencode},
    NvccOption{"-O --optimize", true, Use::host},
    NvccOption{"-l --library", true, Use::host},
    NvccOption{"-L --library-path", true, Use::host_paths},
    NvccOption{"-Xcompiler --compiler-options", true, Use::host},
    NvccOption{"-Xlinker --linker-options", true, Use::host},
    NvccOption{"-ccbin --compiler-bindir", true, Use::host},
    NvccOption{"-rdc --relocatable-device-code", true, Use::host},
    NvccOption{"-x --x", true, Use::host},
    NvccOption{"-default-stream --default-stream", true, Use::host},
    NvccOption{"-allow-unsupported-compiler --allow-unsupported-compiler", false, Use::host},
    NvccOption{"-o --output-file -odir --output-directory -code --gpu-code -t --threads -keep-dir --keep-dir -Werror "
               "--Werror -Xcudafe -diag-suppress --diag-suppress -diag-warn --diag-warn -diag-error --diag-error "
               "-Xfatbin --fatbin-options -cudart --cudart -m --machine -MF -MT -split-compile --split-compile",
               true},
    NvccOption{
        "-c --compile -link --link -cubin --cubin -ptx --ptx -run --run -g --debug -lineinfo "
        "--generate-line-info -w --disable-warnings -v --verbose -keep --keep -save-temps --save-temps -res-usage "
        "--resource-usage -src-in-ptx --source-in-ptx -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets "
        "-Wno-deprecated-declarations --Wno-deprecated-declarations -Wreorder -MD -MMD -MP -shared --shared "
        "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -Wall -Wextra -fPIC -pthread"}};

const NvccOption* nvcc_option_named(std::string_view name) {
  const auto* found = std::ranges::find_if(nvcc_options, [&](const auto& each) { return is_among(name, each.names); });
  return found == nvcc_options.end() ? nullptr : found;
}

[[noreturn]] void refuse_nvcc_flag(const std::string& word) {
  std::vector<std::string> known;
  for (const NvccOption& option : nvcc_options) {
    for (const std::string_view name : split(option.names, ' ')) known.emplace_back(name);
  }
  throw InputError(
      fmt::format("{} is no flag of this command, nor one of nvcc's that Warpmeter takes. {} A flag for the host "
                  "compiler goes after -Xcompiler.",
                  word, suggestion(until(word, "="), known)));
}

class NvccLineReader {
 public:
  NvccLineReader(std::span<const std::string> words, fs::path working_folder)
      : words_(words), working_folder_(std::move(working_folder)) {}

  NvccLine read() {
    if (!words_.empty() && fs::path(words_.front()).filename() == "nvcc") words_ = words_.subspan(1);
    while (!words_.empty()) {
      const std::string word = take_word("");
      word.starts_with('-') ? read_flag(word) : read_file(word);
    }
    place_sources();
    // Code for several architectures has one for any GPU that its author thought of.
    if (archs_.size() == 1) line_.arch = *archs_.begin();
    try {
      parse_flags(line_.flags);
    } catch (const InputError& error) {
      throw InputError(fmt::format("On the command line, {}", error.what()));
    }
    return line_;
  }

 private:
  std::string take_word(std::string_view flag) {
    if (words_.empty()) throw InputError(fmt::format("The flag {} needs a value after it.", flag));
    return std::exchange(words_, words_.subspan(1)).front();
  }

  [[nodiscard]] fs::path whole(const fs::path& path) const { return (working_folder_ / path).lexically_normal(); }

  void read_file(const std::string& word) {
    if (is_source_name(word)) {
      if (std::ranges::count(sources_, whole(word)) == 0) sources_.push_back(whole(word));
    } else if (is_among(os::extension_of(word), ".o .a .so")) {
      line_.program.flags.push_back(whole(word).string());
    } else if (!is_among(os::extension_of(word), ".h .hpp")) {
      throw InputError(
          fmt::format("{0} is not a source (.cu, .cpp, .cc, .cxx or .c), an object or a library. To pass it to the "
                      "program, write --arg {1}.",
                      in_quotes(word), word));
    }
  }

  void read_flag(const std::string& word) {
    const std::string_view name = until(word, "=");
    const NvccOption* option = nvcc_option_named(name);
    if (is_among(word, "-dc --device-c")) {
      add_host("-rdc", "true");
    } else if (word == "-fopenmp" || name == "-march") {
      add_host("-Xcompiler", word);
    } else if (option == nullptr) {
      read_letter_with_value(word);
    } else if (name == word) {
      add(*option, option->takes_value ? take_word(word) : "");
    } else if (option->takes_value) {
      add(*option, word.substr(name.size() + 1));
    } else {
      throw InputError(fmt::format("The flag {} takes no value. Write it alone, or leave it out.", name));
    }
  }

  /// Such as -O3 and -lcublas.
  void read_letter_with_value(const std::string& word) {
    const std::string letter = word.substr(0, 2);
    const bool numbered = is_among(letter, "-O -t -m") && word.find_first_not_of("0123456789", 2) == std::string::npos;
    if (!numbered && !is_among(letter, "-D -U -I -l -L")) refuse_nvcc_flag(word);
    add(*nvcc_option_named(letter), word.substr(2));
  }

  void add(const NvccOption& option, const std::string& value) {
    const std::string name(until(option.names, " "));
    if (option.takes_value && value.empty()) throw InputError(fmt::format("The flag {} needs a value after it.", name));
    switch (option.use) {
      case Use::none: return;
      case Use::device: line_.flags.push_back(with_value(name, value)); return;
      case Use::ptxas: add_ptxas(value); return;
      case Use::arch: add_arch(value); return;
      case Use::gencode: add_arch(until(after(value, "arch="), ",")); return;
      case Use::host: add_host(name, value); return;
      case Use::host_paths:
        for (const std::string_view path : split(value, ',')) add_host(name, whole(path).string());
        return;
      case Use::device_paths:
        for (const std::string_view path : split(value, ',')) paths_.emplace_back(name, path);
    }
  }

  static std::string with_value(const std::string& name, const std::string& value) {
    return name + (value.empty() || (name.size() == 2 && name != "-x") ? "" : "=") + value;
  }

  void add_host(const std::string& name, const std::string& value) {
    if (name == "-rdc" && value != "true" && value != "false")
      throw InputError(fmt::format("{} is not a value for -rdc. Write -rdc=true.", in_quotes(value)));
    // Only -l is looked at later, one library at a time.
    for (const std::string_view each : split(value, name == "-l" ? ',' : '\0'))
      line_.program.flags.push_back(with_value(name, std::string(each)));
  }

  /// Those that only ask for a report are left out.
  void add_ptxas(const std::string& list) {
    const std::string separated = replaced(list, " ", ",");
    for (const std::string_view option : split(separated, ',')) {
      if (!option.empty() && !is_among(option, "-v --verbose -w -Werror") && !contains(option, "-warn"))
        line_.flags.push_back(fmt::format("-Xptxas={}", option));
    }
  }

  /// On a newer GPU, what runs of -arch=sm_80 is its PTX. No GPU that is older than CUDA 13's oldest is imitated.
  void add_arch(std::string_view arch) {
    constexpr std::uint32_t oldest = 75;
    if (is_among(arch, "native all all-major")) {
      archs_.emplace();
    } else if (is_arch(arch)) {
      const std::string_view number = after(arch, "_");
      archs_.insert(leading_number(number) < oldest ? "" : fmt::format("compute_{}", number));
    } else {
      throw InputError(fmt::format(
          "{} is not an architecture. Write -arch=sm_90, or -gencode arch=compute_90,code=sm_90.", in_quotes(arch)));
    }
  }

  void place_sources() {
    if (sources_.empty()) throw InputError("Name a source, such as kernels.cu.");
    auto first = std::ranges::find(sources_, ".cu", os::extension_of);
    if (first == sources_.end()) first = sources_.begin();
    line_.folder = first->parent_path();
    line_.source = first->filename().string();
    for (const fs::path& source : sources_) {
      if (source != *first) line_.program.sources.push_back(source.lexically_relative(line_.folder).string());
    }
    for (const auto& [name, path] : paths_) {
      // <cstdint> is no file of the working folder.
      const bool local = path.is_relative() && (name == "-I" || path.has_extension());
      const fs::path placed = local ? whole(path).lexically_relative(line_.folder) : path;
      const bool searched = name != "-I" && !path.has_parent_path() && placed.has_parent_path();
      if (searched) line_.flags.push_back("-I" + placed.parent_path().string());
      line_.flags.push_back(with_value(name, (searched ? path : placed).string()));
    }
  }

  std::span<const std::string> words_;
  fs::path working_folder_;
  std::vector<fs::path> sources_;
  std::vector<std::pair<std::string, fs::path>> paths_;  ///< With their flags, until the folder is known.
  std::set<std::string> archs_;
  NvccLine line_;
};

}  // namespace

bool is_source_name(const std::string& name) { return is_among(os::extension_of(name), ".cu .cuh .cpp .cc .cxx .c"); }

std::size_t nvcc_flag_size(std::string_view word) {
  const NvccOption* option = nvcc_option_named(until(word, "="));
  if (option != nullptr) return option->takes_value && !contains(word, "=") ? 2 : 1;
  return word == "--device-c" || (word.size() > 1 && word[0] == '-' && word[1] != '-') ? 1 : 0;
}

NvccLine read_nvcc_line(std::span<const std::string> words, const fs::path& working_folder) {
  return NvccLineReader(words, working_folder).read();
}

}  // namespace warpmeter
