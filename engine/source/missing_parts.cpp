#include "source/missing_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "os/errors.hpp"
#include "os/files.hpp"
#include "source/declarations.hpp"
#include "source/host_code.hpp"
#include "source/nvcc_line.hpp"
#include "source/outline.hpp"
#include "text/demangle.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& folder) {
  constexpr std::size_t most = 200;
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end && entries.size() < most;
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

/// Nearest first: the folder, those in it, and up to three above it with their folders of shared code.
std::vector<fs::path> folders_around(const fs::path& folder) {
  std::vector<fs::path> folders;
  fs::path above = folder;
  for (int level = 0; level <= 3; ++level, above = above.parent_path()) {
    folders.push_back(above);
    std::error_code error;
    for (const fs::path& entry : entries_of(above)) {
      const bool shared = is_among(entry.filename().string(), "include inc common Common src lib utils util kernels");
      if (entry == folder || (level > 0 && !shared) || !fs::is_directory(entry, error)) continue;
      folders.insert(folders.end(), {entry, entry / "include", entry / "inc"});
    }
    if (fs::exists(above / ".git", error) || above == above.parent_path()) break;
  }
  return folders;
}

std::string as_typed(const fs::path& path) {
  std::error_code error;
  const std::string near = fs::proximate(path, error).string();
  return near.starts_with("../../../../") || error ? path.lexically_normal().string() : near;
}

std::string shell_word(const std::string& word) {
  const auto is_safe = [](char c) { return is_word_character(c) || contains("+-=./,:", {&c, 1}); };
  return std::ranges::all_of(word, is_safe) ? word : "'" + replaced(word, "'", "'\\''") + "'";
}

/// The command that the experiment's sources and flags came from, with more words.
std::string command_with(const Bundle& bundle, const fs::path& folder, const std::vector<std::string>& added) {
  const Experiment& experiment = bundle.parsed;
  std::vector<std::string> words{as_typed(folder / experiment.setup.source)};
  for (const std::string& source : experiment.program.sources) words.push_back(as_typed(folder / source));
  words.insert(words.end(), added.begin(), added.end());
  const VariantSpec first = experiment.variants.empty() ? VariantSpec{} : experiment.variants.front();
  for (const std::string& flag : first.flags)
    words.push_back(flag.starts_with("-I") ? "-I" + as_typed(folder / flag.substr(2)) : flag);
  if (!first.arch.empty()) words.push_back("-arch=" + first.arch);
  words.insert(words.end(), experiment.program.flags.begin(), experiment.program.flags.end());
  std::ranges::transform(words, words.begin(), shell_word);
  return "warpmeter-cli run " + joined(words, " ");
}

std::string where_header_is(std::string_view header, const Bundle& bundle, const fs::path& folder) {
  for (const fs::path& place : folders_around(folder)) {
    if (std::error_code error; !fs::is_regular_file(place / header, error)) continue;
    return fmt::format("{} is in the folder {}. Add it: {}", header, as_typed(place),
                       command_with(bundle, folder, {"-I" + as_typed(place)}));
  }
  return {};
}

struct FunctionNames {
  std::set<std::string> defined;  ///< For other sources to call.
  std::set<std::string> declared;
};

void add_function_names(const std::string& text, FunctionNames& names) {
  const std::vector<Token> tokens = code_tokens(text);
  for (const Declaration& declaration : declarations_in(tokens)) {
    if (has_token(declaration.head, "static inline typedef")) continue;
    const auto bracket = std::ranges::find(declaration.head, "(", &Token::text);
    if (!declaration.body.empty()) {
      names.defined.emplace(declaration.function);
    } else if (bracket - declaration.head.begin() > 1 && bracket != declaration.head.end() &&
               !has_token({declaration.head.begin(), bracket}, "= {")) {
      names.declared.emplace(std::prev(bracket)->text);
    }
  }
}

/// None for another program, which cannot be linked with this one.
std::set<std::string> functions_offered(const fs::path& path) try {
  std::error_code error;
  if (!is_source_name(path.string()) || os::extension_of(path) == ".cuh" || !fs::is_regular_file(path, error) ||
      fs::file_size(path, error) > os::mebibyte)
    return {};
  FunctionNames names;
  add_function_names(read_text_file(path), names);
  return names.defined.contains("main") ? std::set<std::string>() : names.defined;
} catch (const InputError&) {
  return {};
}

std::string where_functions_are(std::set<std::string> wanted, const Bundle& bundle, const fs::path& folder) {
  std::vector<std::string> found;
  std::vector<std::string> files;
  for (const fs::path& place : folders_around(folder)) {
    for (const fs::path& path : entries_of(place)) {
      const auto is_it = [&](const TextFile& file) { return os::same_file(folder / file.path, path); };
      if (wanted.empty() || std::ranges::any_of(bundle.sources, is_it)) continue;
      const std::size_t before = found.size();
      for (const std::string& name : functions_offered(path)) {
        if (wanted.erase(name) > 0) found.push_back(name + "()");
      }
      if (found.size() > before) files.push_back(as_typed(path));
    }
  }
  if (found.empty()) return {};
  return fmt::format("{}{} defined in {}. Add {}: {}", found.front(),
                     found.size() == 1 ? " is" : fmt::format(" and {} more are", found.size() - 1), joined(files, ", "),
                     files.size() == 1 ? "it" : "them", command_with(bundle, folder, files));
}

}  // namespace

std::string_view missing_header(std::string_view log) {
  if (const std::string_view rest = after(log, "open source file \""); !rest.empty()) return until(rest, "\"");
  const std::string_view rest = until(after(log, "fatal error: "), "\n");
  if (!contains(rest, "No such file") && !contains(rest, "file not found")) return {};
  return rest.starts_with('\'') ? until(rest.substr(1), "'") : until(rest, ":");
}

std::vector<std::string> missing_symbols(std::string_view log) {
  std::vector<std::string> symbols;
  for (const std::string_view marker : {"ndefined reference to ", "Unresolved extern function "}) {
    for (std::string_view rest = after(log, marker); !rest.empty(); rest = after(rest, marker)) {
      const std::string whole = demangled(std::string(until(rest.substr(1), "'\n")));
      const std::string symbol(until(whole, "(["));
      if (std::ranges::count(symbols, symbol) == 0) symbols.push_back(symbol);
    }
  }
  return symbols;
}

std::string where_missing_parts_are(std::string_view log, const Bundle& bundle, const fs::path& folder) {
  if (const std::string_view header = missing_header(log); !header.empty())
    return where_header_is(header, bundle, folder);
  if (const std::size_t end = log.find(absent_header_mark); end != std::string_view::npos)
    return where_header_is(split(log.substr(0, end), ' ').back(), bundle, folder);
  const std::vector<std::string> symbols = missing_symbols(log);
  if (symbols.empty() && !contains(log, "defines no kernel")) return {};
  FunctionNames names;
  for (const TextFile& file : bundle.sources) add_function_names(file.text, names);
  for (const std::string& symbol : symbols) names.declared.insert(bare_name(symbol));
  std::erase_if(names.declared, [&](const std::string& name) { return names.defined.contains(name); });
  return where_functions_are(std::move(names.declared), bundle, folder);
}

}  // namespace warpmeter
