#include "compile/linking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "os/files.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

namespace fs = std::filesystem;

struct LinkedLibrary {
  std::string_view name;
  std::string_view prefix;  ///< Of its functions, before a capital.
};

constexpr std::array linked_libraries{LinkedLibrary{"cublasLt", "cublasLt"},
                                      LinkedLibrary{"cublas", "cublas"},
                                      LinkedLibrary{"curand", "curand"},
                                      LinkedLibrary{"cufft", "cufft"},
                                      LinkedLibrary{"cusparse", "cusparse"},
                                      LinkedLibrary{"cusolver", "cusolver"},
                                      LinkedLibrary{"cudnn", "cudnn"},
                                      LinkedLibrary{"cutensor", "cutensor"},
                                      LinkedLibrary{"nccl", "nccl"},
                                      LinkedLibrary{"nvrtc", "nvrtc"},
                                      LinkedLibrary{"nvidia-ml", "nvml"},
                                      LinkedLibrary{"nvToolsExt", "nvtx"},
                                      LinkedLibrary{"cuda", "cu"}};

bool is_linked_library(std::string_view name) {
  return std::ranges::count(linked_libraries, name, &LinkedLibrary::name) > 0;
}

/// Wheels hold no links, so a library may be there only under its versioned name.
std::optional<fs::path> shared_library(const fs::path& folder, std::string_view name) {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with(fmt::format("lib{}.so", name))) return entry.path();
  }
  return std::nullopt;
}

std::vector<std::string> options_for(const Toolkit& toolkit, std::string_view name) {
  const bool of_driver = name == "cuda" || name == "nvidia-ml";
  for (const fs::path& folder : toolkit.library_folders) {
    // A stub only serves the link: the program must load the driver's own.
    if (const auto library = shared_library(of_driver ? folder / "stubs" : folder, name)) {
      if (of_driver) return {"-Xlinker=" + library->string()};
      return {"-l:" + library->filename().string(), "-Xlinker=-rpath=" + folder.string()};
    }
  }
  if (name == "nvToolsExt") return {};  // Its successor is all in headers.
  return {of_driver ? fmt::format("-l:lib{}.so.1", name) : fmt::format("-l{}", name)};
}

/// An object's symbols stand between zero bytes. Any other text that looks like one only adds an unneeded library.
void add_libraries_named(const std::string& object, std::set<std::string_view>& names) {
  for (const std::string_view text : split(object, '\0')) {
    if (const std::string_view name = library_of(text); !name.empty() && is_identifier(text)) names.insert(name);
  }
}

}  // namespace

std::string_view library_of(std::string_view symbol) {
  const auto* found = std::ranges::find_if(linked_libraries, [&](const LinkedLibrary& library) {
    const std::size_t size = library.prefix.size();
    return symbol.size() > size + 3 && symbol.starts_with(library.prefix) &&
           std::isupper(static_cast<unsigned char>(symbol[size])) != 0;
  });
  return found == linked_libraries.end() ? "" : found->name;
}

std::vector<std::string> link_options(const Toolkit& toolkit, std::span<const std::string> flags,
                                      std::span<const fs::path> objects) {
  const bool own_folders = std::ranges::any_of(flags, [](const std::string& flag) { return flag.starts_with("-L"); });
  std::set<std::string_view> names;
  std::vector<std::string> options;
  for (const fs::path& object : objects) {
    options.push_back(object.filename().string());
    add_libraries_named(os::read_file(object, 2048 * os::mebibyte), names);
  }
  for (const std::string_view flag : flags) {
    const std::string_view name = flag.starts_with("-l") ? flag.substr(2) : "";
    if (is_linked_library(name)) names.insert(name);
    if (flag.starts_with("-x=") || (is_linked_library(name) && !own_folders)) continue;
    options.emplace_back(flag);
    if (flag.starts_with("-L") && !contains(flag, "stubs"))
      options.push_back(fmt::format("-Xlinker=-rpath={}", flag.substr(2)));
  }
  options.emplace_back("-Xlinker=--as-needed");
  for (const std::string_view name : names) std::ranges::move(options_for(toolkit, name), std::back_inserter(options));
  return options;
}

bool drop_absent_libraries(std::string_view log, std::vector<std::string>& options) {
  return std::erase_if(options, [&](std::string_view option) {
           const std::string_view name =
               option.starts_with("-l:") ? until(after(option, "lib"), ".") : after(option, "-l");
           return is_linked_library(name) && contains(log, fmt::format("cannot find {}", option));
         }) > 0;
}

}  // namespace warpmeter::compile
