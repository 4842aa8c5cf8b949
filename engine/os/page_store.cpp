#include "os/page_store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <thread>

#include "os/errors.hpp"
#include "os/files.hpp"

namespace warpmeter::os {
namespace {

/// Each record is this, and then a zstd frame.
struct RecordHeader {
  PageId id = 0;
  std::uint32_t bytes = 0;
  std::uint32_t stored_bytes = 0;
};

constexpr std::string_view pack_prefix = "pages-";
constexpr std::uint64_t largest_blob = 1024 * mebibyte;
/// Left free, so that the rest of a capture can still be written.
constexpr std::uint64_t spare_disk_bytes = 64 * mebibyte;

bool read_at(const Descriptor& file, void* out, std::size_t bytes, std::uint64_t offset) {
  return ::pread(file.get(), out, bytes, static_cast<off_t>(offset)) == static_cast<ssize_t>(bytes);
}

}  // namespace

PageId page_id(std::string_view bytes) {
  std::uint64_t sum = 0;
  std::uint64_t word = 0;
  const std::size_t words = bytes.size() / sizeof word;
  for (std::size_t i = 0; i < words; ++i) {
    std::memcpy(&word, &bytes[i * sizeof word], sizeof word);
    sum += word_hash(word, i);
  }
  word = 0;
  bytes.copy(reinterpret_cast<char*>(&word), sizeof word, words * sizeof word);
  return page_id(sum + word_hash(word, words), bytes.size());
}

std::vector<PageId> page_ids(std::string_view memory) {
  std::vector<PageId> ids(pages_in(memory.size()));
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = page_id(memory.substr(i * page_bytes, page_bytes));
  return ids;
}

std::string_view list_blob(std::span<const PageId> ids) {
  return {reinterpret_cast<const char*>(ids.data()), ids.size_bytes()};
}

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min<std::size_t>(count, std::thread::hardware_concurrency()); ++i)
    helpers.push_back(std::async(std::launch::async, take_turns));
  take_turns();
  for (auto& helper : helpers) helper.get();
}

PageWriter::PageWriter(const std::filesystem::path& folder, std::string_view name)
    : folder_(folder),
      file_(::open((folder / fmt::format("{}{}", pack_prefix, name)).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
                   0600)) {
  if (!file_.valid())
    throw InputError(fmt::format("Cannot write to {}: {}. Check its permissions.", folder.string(), last_error()));
}

void PageWriter::put(PageId id, std::string_view bytes) {
  if (const std::scoped_lock lock(mutex_); held_.contains(id)) return;
  std::string record(sizeof(RecordHeader) + ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t stored =
      ZSTD_compress(&record[sizeof(RecordHeader)], record.size() - sizeof(RecordHeader), bytes.data(), bytes.size(), 1);
  if (ZSTD_isError(stored) != 0 || bytes.size() > largest_blob) throw std::bad_alloc();
  const RecordHeader header{id, static_cast<std::uint32_t>(bytes.size()), static_cast<std::uint32_t>(stored)};
  std::memcpy(record.data(), &header, sizeof header);
  record.resize(sizeof header + stored);

  const std::scoped_lock lock(mutex_);
  std::error_code error;
  // Nothing can follow a record that is half written.
  const bool has_room = !broken_ && std::filesystem::space(folder_, error).available > spare_disk_bytes + stored;
  broken_ = broken_ || (has_room && !file_.write_all(record));
  if (!has_room || broken_) {
    throw InputError(fmt::format("the disk of {} is full. Make room there, or point XDG_CACHE_HOME elsewhere.",
                                 folder_.parent_path().string()));
  }
  held_.insert(id);
  written_ += record.size();
}

PageId PageWriter::put(std::string_view bytes) {
  const PageId id = page_id(bytes);
  put(id, bytes);
  return id;
}

PageReader::PageReader(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder_, error)) {
    if (!entry.path().filename().string().starts_with(pack_prefix) || !entry.is_regular_file(error)) continue;
    const Descriptor& file = files_.emplace_back(::open(entry.path().c_str(), O_RDONLY | O_CLOEXEC));
    const std::uint64_t size = entry.file_size(error);
    RecordHeader header;
    for (std::uint64_t at = 0; read_at(file, &header, sizeof header, at); at += header.stored_bytes) {
      at += sizeof header;
      if (at + header.stored_bytes > size || header.bytes > largest_blob) break;
      places_[header.id] = {files_.size() - 1, at, header.bytes, header.stored_bytes};
    }
  }
}

void PageReader::damaged() const {
  throw InputError(fmt::format("The capture {} is damaged. Capture the program's launches again.", folder_.string()));
}

std::string PageReader::blob(PageId id) const {
  if (id == 0) return {};
  const auto found = places_.find(id);
  if (found == places_.end()) damaged();
  const Place& place = found->second;
  std::string frame(place.stored_bytes, '\0');
  std::string bytes(place.bytes, '\0');
  if (!read_at(files_[place.file], frame.data(), frame.size(), place.offset) ||
      ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != bytes.size())
    damaged();
  return bytes;
}

std::vector<PageId> PageReader::list(PageId id, std::uint64_t end) const {
  const std::string bytes = blob(id);
  if (id != 0 && bytes.size() / sizeof(PageId) < pages_in(end)) damaged();
  std::vector<PageId> ids(pages_in(end));
  bytes.copy(reinterpret_cast<char*>(ids.data()), ids.size() * sizeof(PageId));
  return ids;
}

std::string PageReader::read(PageId list_id, std::uint64_t offset, std::uint64_t bytes) const {
  const std::vector<PageId> ids = list(list_id, offset + bytes);
  std::string out(bytes, '\0');
  for (std::uint64_t done = 0; done < bytes; done += page_bytes - ((offset + done) % page_bytes)) {
    const std::string page = blob(ids[(offset + done) / page_bytes]);
    page.copy(&out[done], bytes - done, std::min<std::uint64_t>(page.size(), (offset + done) % page_bytes));
  }
  return out;
}

PageId PageReader::digest(PageId list_id, std::uint64_t offset, std::uint64_t bytes) const {
  if (list_id == 0 || bytes == 0) return 0;
  std::vector<PageId> ids = list(list_id, offset + bytes);
  ids.erase(ids.begin(), ids.begin() + static_cast<std::ptrdiff_t>(offset / page_bytes));
  const std::uint64_t head = std::min<std::uint64_t>(bytes, page_bytes - (offset % page_bytes));
  const std::uint64_t tail = (offset + bytes) % page_bytes;
  if (head != page_bytes) ids.front() = page_id(read(list_id, offset, head));
  if (ids.size() > 1 && tail != 0) ids.back() = page_id(read(list_id, offset + bytes - tail, tail));
  return page_id(list_blob(ids));
}

}  // namespace warpmeter::os
