#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "model/bundle.hpp"

namespace warpmeter {

/// An #include line. Conditions are noted, and never evaluated: only the compiler can do that.
struct Include {
  std::string name;
  bool quoted = false;       ///< "name", which is looked for beside the file first; otherwise <name>.
  bool conditional = false;  ///< Under an #if that is not the file's include guard.
  std::string guard;         ///< The macro of the file's include guard; empty where it has none.
};

std::vector<Include> includes_in(std::string_view source);

/// A source that is compiled, and the -I folders that it is compiled with.
struct CompileRoot {
  std::string source;
  std::vector<std::string> include_folders;

  bool operator==(const CompileRoot&) const = default;
};

/// Those of the experiment's variants, each once. Throws InputError.
std::vector<CompileRoot> compile_roots(const Experiment& experiment);

/// Gives the text at a path that an #include may mean, or nothing to have the search go on.
using HeaderSource = std::function<std::optional<std::string>(const std::string& path, const Include& include)>;

/// Looks for the headers of `source`, and for theirs, in the compiler's order. A header is opened once.
void follow_includes(const TextFile& source, std::span<const std::string> include_folders, const HeaderSource& open);

/// Everything on this disk that a source in `folder` may include, by absolute paths too. Pipes are listed, not opened.
/// `defines` are the #define lines of its flags, which an `#include MACRO` may use.
std::vector<std::filesystem::path> headers_on_disk(const std::filesystem::path& folder, const CompileRoot& root,
                                                   const std::string& defines = {});

}  // namespace warpmeter
