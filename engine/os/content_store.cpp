#include "os/content_store.hpp"

#include <fmt/core.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "os/descriptor.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"

namespace warpmeter::os {
namespace {

namespace fs = std::filesystem;

std::string spelled(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

bool is_digest(std::string_view text) {
  return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

[[noreturn]] void cannot_keep(const fs::path& folder, const std::string& reason) {
  throw InputError(fmt::format("Inputs cannot be kept in {}: {}. Make room there, or point XDG_CACHE_HOME elsewhere.",
                               folder.string(), reason));
}

fs::path partial_path(const fs::path& folder, const std::string& digest) {
  return folder / fmt::format("{}.{}.part", digest, ::getpid());
}

void write_piece(const fs::path& partial, std::string_view piece, bool first) {
  std::ofstream file(partial, std::ios::binary | (first ? std::ios::trunc : std::ios::app));
  file.write(piece.data(), static_cast<std::streamsize>(piece.size()));
  file.close();
  if (file) return;
  const std::string reason = last_error();
  ::unlink(partial.c_str());
  cannot_keep(partial.parent_path(), reason);
}

void publish(const fs::path& partial, const std::string& digest) {
  std::error_code error;
  fs::rename(partial, partial.parent_path() / digest, error);
  if (error) cannot_keep(partial.parent_path(), error.message());
}

}  // namespace

std::string digest_of(std::string_view bytes) { return spelled(XXH3_128bits(bytes.data(), bytes.size())); }

std::string digest_of_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::vector<char> piece(mebibyte);
  while (file.read(piece.data(), std::ssize(piece)) || file.gcount() > 0)
    XXH3_128bits_update(&state, piece.data(), static_cast<std::size_t>(file.gcount()));
  if (!file.eof())
    throw InputError(fmt::format("Cannot read {}: {}. Check its path and permissions.", path.string(), last_error()));
  return spelled(XXH3_128bits_digest(&state));
}

fs::path ContentStore::usual_folder() { return user_folder("XDG_CACHE_HOME", ".cache") / "inputs"; }

std::optional<fs::path> ContentStore::find(const std::string& digest) const {
  std::error_code error;
  fs::path path = folder_ / digest;
  if (!is_digest(digest) || !fs::is_regular_file(path, error)) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return path;
}

void ContentStore::make_folder() const {
  std::error_code error;
  if (fs::create_directories(folder_, error)) fs::permissions(folder_, fs::perms::owner_all, error);
  if (error) cannot_keep(folder_, error.message());
}

void ContentStore::receive(const std::string& digest, std::uint64_t offset, std::string_view piece, bool last) const {
  if (!is_digest(digest)) throw InputError("An input file came without its digest. Check the client's version.");
  make_folder();
  const fs::path partial = partial_path(folder_, digest);
  write_piece(partial, piece, offset == 0);
  if (!last) return;
  if (digest_of_file(partial) != digest) {
    ::unlink(partial.c_str());
    throw InputError("An input file changed while it was being read. Run again once it is written.");
  }
  publish(partial, digest);
}

void ContentStore::put(const std::string& digest, std::string_view content) const {
  make_folder();
  write_file(folder_ / digest, content);
}

void ContentStore::trim(std::uint64_t most_bytes) const {
  std::error_code error;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (is_digest(entry.path().filename().string().substr(0, 32)))
      files.emplace_back(entry.last_write_time(error), entry.path());
  }
  std::ranges::sort(files, std::greater());
  std::uint64_t held = 0;
  for (const auto& [time, path] : files) {
    const std::uint64_t bytes = fs::file_size(path, error);
    if (!error) held += bytes;
    if (held > most_bytes) fs::remove(path, error);
  }
}

}  // namespace warpmeter::os
