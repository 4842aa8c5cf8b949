#include "model/bundle.hpp"

#include <algorithm>
#include <filesystem>

#include "os/errors.hpp"

namespace warpmeter {

void check_parsed(const Bundle& bundle) {
  if (bundle.problem) throw InputError(*bundle.problem);
}

bool same_texts(const Bundle& a, const Bundle& b) {
  const auto& [fewer, more] =
      std::minmax(a, b, [](const Bundle& x, const Bundle& y) { return x.sources.size() < y.sources.size(); });
  const std::vector<TextFile>& all = more.sources;
  // The result of a capture also holds the files that its machine code names, so each may have one that the other
  // lacks.
  const bool captured = !a.parsed.capture.empty();
  return a.toml.text == b.toml.text && std::ranges::all_of(fewer.sources, [&](const TextFile& file) {
           const auto other = std::ranges::find(all, file.path, &TextFile::path);
           return other == all.end() ? captured : other->text == file.text;
         });
}

std::string bundle_path(const std::string& path) { return std::filesystem::path(path).lexically_normal().string(); }

}  // namespace warpmeter
