#include "source/withheld.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "source/includes.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

constexpr std::string_view stand_in_mark = "warpmeter_withheld_";

/// A guard that another file or a flag mentions may be defined already, and is then a condition like any other.
bool is_always_read(const Include& include, const Bundle& bundle) {
  if (include.conditional) return false;
  const auto mentions = [&](const TextFile& file) { return contains(file.text, include.guard); };
  return include.guard.empty() || (!mentions(bundle.toml) && std::ranges::count_if(bundle.sources, mentions) == 1);
}

void note_read(const Bundle& bundle, const std::string& start, std::span<const std::string> include_folders,
               std::set<std::string>& read, const std::string& directives = {}) {
  const auto text_of = [&](const std::string& path) -> std::optional<std::string> {
    const auto file = std::ranges::find(bundle.sources, path, &TextFile::path);
    if (file == bundle.sources.end()) return std::nullopt;
    read.insert(path);
    return file->text;
  };
  const HeaderSource open = [&](const std::string& path, const Include& include) {
    return is_always_read(include, bundle) ? text_of(path) : std::nullopt;
  };
  follow_includes({start, text_of(start).value_or("")}, include_folders, open);
  follow_includes({"", directives}, include_folders, open);
}

/// An absolute folder lies on the worker's disk, and may hold a header that hides one in the folders after it.
std::span<const std::string> before_any_absolute(std::span<const std::string> folders) {
  return {folders.begin(),
          std::ranges::find_if(folders, [](const std::string& each) { return each.starts_with('/'); })};
}

}  // namespace

Bundle with_unread_withheld(const Bundle& bundle, const std::set<std::string>& asked) {
  if (bundle.sources.size() < 2) return bundle;
  check_parsed(bundle);
  const std::vector<CompileRoot> roots = compile_roots(bundle.parsed);
  std::set<std::string> read;
  for (const CompileRoot& root : roots)
    note_read(bundle, root.source, before_any_absolute(root.include_folders), read, root.directives);
  // Which variant asked is not known, so only folders that all of them have can be searched.
  const auto& folders = roots.front().include_folders;
  const bool shared =
      std::ranges::all_of(roots, [&](const CompileRoot& root) { return root.include_folders == folders; });
  for (const std::string& header : asked)
    note_read(bundle, header, shared ? before_any_absolute(folders) : std::span<const std::string>(), read);

  Bundle sent = bundle;
  const auto unread =
      std::ranges::stable_partition(sent.sources, [&](const TextFile& file) { return read.contains(file.path); });
  for (TextFile& file : unread) file.text = fmt::format("#error {}{}", stand_in_mark, &file - sent.sources.data());
  return sent;
}

bool is_stand_in(const TextFile& file) { return file.text.starts_with(fmt::format("#error {}", stand_in_mark)); }

void check_no_stand_in_was_read(std::string_view log) {
  const auto at = log.find(stand_in_mark);
  if (at == std::string_view::npos) return;
  const std::string_view digits = log.substr(at + stand_in_mark.size());
  std::size_t index = 0;
  if (std::from_chars(digits.begin(), digits.end(), index).ec == std::errc()) throw HeaderNeeded(index);
}

}  // namespace warpmeter
