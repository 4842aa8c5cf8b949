#include "formats/capture_storage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <vector>

#include "model/experiment.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() { return os::user_folder("XDG_CACHE_HOME", ".cache") / "captures"; }
fs::path data_folder() { return os::user_folder("XDG_DATA_HOME", ".local/share") / "captures"; }

/// Those of the three that hold it.
std::vector<fs::path> copies_of(const std::string& name, const fs::path& beside) {
  std::vector<fs::path> copies;
  for (const fs::path& place : {beside, data_folder(), cache_folder()}) {
    std::error_code error;
    if (!place.empty() && is_capture_name(name) && fs::is_directory(place / name, error))
      copies.push_back(place / name);
  }
  return copies;
}

std::uint64_t bytes_in(const fs::path& folder) {
  std::uint64_t bytes = 0;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
    bytes += entry.is_regular_file(error) ? entry.file_size(error) : 0;
  return bytes;
}

/// The most recently used first.
std::vector<fs::path> cached_captures() {
  std::vector<std::pair<fs::file_time_type, fs::path>> dated;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(cache_folder(), error)) {
    if (is_capture_name(entry.path().filename().string()))
      dated.emplace_back(entry.last_write_time(error), entry.path());
  }
  std::ranges::sort(dated, std::greater());
  std::vector<fs::path> paths(dated.size());
  std::ranges::transform(dated, paths.begin(), [](const auto& each) { return each.second; });
  return paths;
}

std::uint64_t delete_folder(const fs::path& folder) {
  const std::uint64_t bytes = bytes_in(folder);
  std::error_code error;
  fs::remove_all(folder, error);
  if (error)
    throw InputError(fmt::format("Cannot delete {}: {}. Check its permissions.", folder.string(), error.message()));
  return bytes;
}

void make_private_folder(const fs::path& folder) {
  fs::create_directories(folder);
  fs::permissions(folder, fs::perms::owner_all);
}

}  // namespace

fs::path new_capture(std::string_view stem) try {
  constexpr std::uint64_t most_cached_bytes = std::uint64_t{16} << 30;
  std::uint64_t held = 0;
  for (const fs::path& older : cached_captures()) {
    held += bytes_in(older);
    if (held > most_cached_bytes) fs::remove_all(older);
  }
  std::string name(stem.substr(0, 40));
  std::ranges::replace_if(name, std::not_fn(is_word_character), '_');
  fs::path folder = cache_folder() / fmt::format("{}-{:08x}.capture", name, std::random_device()());
  make_private_folder(folder);
  os::write_file(folder / ".gitignore", "*\n");
  return folder;
} catch (const fs::filesystem_error& error) {
  throw InputError(
      fmt::format("A capture cannot be kept in {}: {}. Make room there, or point XDG_CACHE_HOME elsewhere.",
                  cache_folder().string(), error.code().message()));
}

std::optional<fs::path> find_capture(const std::string& name, const fs::path& beside) {
  const std::vector<fs::path> copies = copies_of(name, beside);
  if (copies.empty()) return std::nullopt;
  std::error_code error;
  fs::last_write_time(cache_folder() / name, fs::file_time_type::clock::now(), error);
  return copies.front();
}

fs::path keep_capture(const std::string& name, const fs::path& beside, const fs::path& destination) {
  fs::path kept = (destination.empty() ? data_folder() : destination) / name;
  std::error_code error;
  if (fs::is_directory(kept, error)) return kept;
  const std::optional<fs::path> found = find_capture(name, beside);
  if (!found) throw InputError(fmt::format("The capture {} is gone. Capture the program's launches again.", name));
  const fs::path partial = kept.string() + ".part";
  try {
    make_private_folder(partial);
    for (const fs::directory_entry& entry : fs::directory_iterator(*found)) {
      const fs::path copy = partial / entry.path().filename();
      fs::create_hard_link(entry.path(), copy, error);
      if (error) fs::copy_file(entry.path(), copy, fs::copy_options::skip_existing);
    }
    fs::rename(partial, kept);
  } catch (const fs::filesystem_error& failure) {
    fs::remove_all(partial, error);
    throw InputError(fmt::format("The capture cannot be kept as {}: {}. Make room there, and save again.",
                                 kept.string(), failure.code().message()));
  }
  return kept;
}

std::uint64_t delete_capture(const std::string& name, const fs::path& beside) {
  std::uint64_t bytes = 0;
  for (const fs::path& copy : copies_of(name, beside)) bytes = std::max(bytes, delete_folder(copy));
  return bytes;
}

std::uint64_t delete_cached_captures() {
  std::uint64_t bytes = 0;
  for (const fs::path& each : cached_captures()) bytes += delete_folder(each);
  return bytes;
}

}  // namespace warpmeter
