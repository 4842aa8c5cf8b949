#include "source/includes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "os/errors.hpp"
#include "os/files.hpp"
#include "source/computed_includes.hpp"
#include "source/lexer.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

/// X of a file that starts with #ifndef X and #define X, and ends with an #endif. `#ifndef __CUDACC__` may look alike.
std::string guard_of(std::span<const Directive> directives, std::string_view code) {
  const bool guarded = directives.size() > 2 && directives[0].word == "ifndef" && directives[1].word == "define" &&
                       directives[1].rest == directives[0].rest && trimmed(code).ends_with("endif");
  return guarded && !directives[0].rest.starts_with("__CUDA") ? std::string(directives[0].rest) : "";
}

std::vector<std::string> places_to_look(const Include& include, const std::string& includer,
                                        std::span<const std::string> include_folders) {
  if (include.name.starts_with('/')) return {include.name};
  std::vector<std::string> places;
  if (include.quoted) places.push_back(std::filesystem::path(includer).replace_filename(include.name).string());
  for (const std::filesystem::path folder : include_folders) places.push_back((folder / include.name).string());
  std::ranges::transform(places, places.begin(), bundle_path);
  return places;
}

void follow_unseen(const TextFile& file, std::span<const std::string> include_folders, const HeaderSource& open,
                   std::set<std::string>& seen) {
  seen.insert(file.path);
  for (const Include& include : includes_in(file.text)) {
    for (const std::string& path : places_to_look(include, file.path, include_folders)) {
      if (seen.contains(path)) break;
      std::optional<std::string> text = open(path, include);
      if (!text) continue;
      follow_unseen({path, std::move(*text)}, include_folders, open, seen);
      break;
    }
  }
}

std::string text_if_readable(const std::filesystem::path& path) try {
  return read_text_file(path);
} catch (const InputError&) {
  return {};
}

}  // namespace

std::vector<Include> includes_in(std::string_view source) {
  if (!contains(source, "include")) return {};
  const std::string code = code_only(source);
  std::vector<Directive> directives;
  for (const std::string_view line : split(code, '\n')) {
    if (const auto directive = directive_of(line)) directives.push_back(*directive);
  }
  const std::string guard = guard_of(directives, code);
  std::vector<Include> includes;
  int depth = 0;
  bool in_guard = !guard.empty();
  for (const auto& [word, rest] : directives) {
    if (word.starts_with("if")) ++depth;
    if (depth == 1 && (word.starts_with("el") || word == "endif")) in_guard = false;
    if (word == "endif") --depth;
    const auto end = rest.find_first_of("\">", 1);
    if (word != "include" || end == std::string_view::npos || (rest.front() != '"' && rest.front() != '<')) continue;
    // The mask has blanked the name, and kept its place.
    const auto start = static_cast<std::size_t>(rest.data() - code.data()) + 1;
    includes.push_back(
        {std::string(source.substr(start, end - 1)), rest.front() == '"', depth != (in_guard ? 1 : 0), guard});
  }
  return includes;
}

CompileRoot compile_root(const std::string& source, const Flags& flags) {
  CompileRoot root{bundle_path(source), flags.include_folders};
  for (const std::string& directive : flags.directives) {
    if (directive.find_first_of("\"<./") != std::string::npos) root.directives += directive + "\n";
  }
  return root;
}

std::vector<CompileRoot> compile_roots(const Experiment& experiment) {
  std::vector<CompileRoot> roots;
  const auto add = [&](const std::string& source, const VariantSpec& variant) {
    CompileRoot root = compile_root(source, flags_of(experiment, variant));
    if (std::ranges::find(roots, root) == roots.end()) roots.push_back(std::move(root));
  };
  if (experiment.variants.empty()) add(experiment.setup.source, {});
  for (const VariantSpec& variant : experiment.variants)
    add(variant.overrides.source.empty() ? experiment.setup.source : variant.overrides.source, variant);
  for (const std::string& source : experiment.program.sources)
    add(source, experiment.variants.empty() ? VariantSpec{} : experiment.variants.front());
  return roots;
}

void follow_includes(const TextFile& source, std::span<const std::string> include_folders, const HeaderSource& open) {
  std::set<std::string> seen;
  follow_unseen(source, include_folders, open, seen);
}

void follow_all_includes(const CompileRoot& root, const std::string& text, const HeaderSource& open) {
  std::vector<std::string> texts{root.directives, text};
  const HeaderSource noting = [&](const std::string& path, const Include& include) {
    std::optional<std::string> header = open(path, include);
    if (header) texts.push_back(*header);
    return header;
  };
  std::set<std::string> seen;
  follow_unseen({root.source, text}, root.include_folders, noting, seen);
  follow_unseen({"", root.directives}, root.include_folders, noting, seen);
  // The macro may be used in any of the files, and the name then counts from that one's folder.
  for (std::size_t known = 0; std::exchange(known, seen.size()) < seen.size();) {
    std::string computed;
    for (const std::string& name : computed_include_names(texts)) computed += "#include \"" + name + "\"\n";
    if (computed.empty()) return;
    std::set<std::filesystem::path> folders;
    for (const std::filesystem::path path : std::set(seen)) {
      if (folders.insert(path.parent_path()).second)
        follow_unseen({path.string(), "#if COMPUTED\n" + computed + "#endif"}, root.include_folders, noting, seen);
    }
  }
}

std::vector<std::filesystem::path> headers_on_disk(const std::filesystem::path& folder, const CompileRoot& root) {
  std::vector<std::filesystem::path> headers;
  const HeaderSource open = [&](const std::string& path, const Include& /*include*/) -> std::optional<std::string> {
    std::error_code error;
    if (!std::filesystem::is_regular_file(folder / path, error) && !os::is_special(folder / path)) return std::nullopt;
    return text_if_readable(headers.emplace_back(folder / path));
  };
  follow_all_includes(root, text_if_readable(folder / root.source), open);
  return headers;
}

}  // namespace warpmeter
