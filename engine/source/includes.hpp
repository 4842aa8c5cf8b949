#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "model/bundle.hpp"
#include "source/flags.hpp"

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
  std::string directives;  ///< The lines of its flags that may name a header: -include, and -D for an #include MACRO.

  bool operator==(const CompileRoot&) const = default;
};

CompileRoot compile_root(const std::string& source, const Flags& flags);

/// Those of the experiment's variants and of its program's other sources, each once. Throws InputError.
std::vector<CompileRoot> compile_roots(const Experiment& experiment);

/// Gives the text at a path that an #include may mean, or nothing to have the search go on.
using HeaderSource = std::function<std::optional<std::string>(const std::string& path, const Include& include)>;

/// Looks for the headers of `source`, and for theirs, in the compiler's order. A header is opened once.
void follow_includes(const TextFile& source, std::span<const std::string> include_folders, const HeaderSource& open);

/// The same for a root whose source has this text, with the headers of its flags. The names that an `#include MACRO`
/// may come to count as conditional.
void follow_all_includes(const CompileRoot& root, const std::string& text, const HeaderSource& open);

/// Everything on this disk that a source in `folder` may include, by absolute paths too. Pipes are listed, not opened.
std::vector<std::filesystem::path> headers_on_disk(const std::filesystem::path& folder, const CompileRoot& root);

}  // namespace warpmeter
