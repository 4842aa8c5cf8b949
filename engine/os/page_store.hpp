#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "os/descriptor.hpp"
#include "os/page_hash.hpp"

/// The bytes of a capture. Memory is cut into pages, and each distinct page is kept once, compressed, under an id that
/// follows from its contents. So is the list of an allocation's pages, and any other blob. The id 0 stands for zeros.
namespace warpmeter::os {

using PageId = std::uint64_t;

/// From the sum of word_hash over the page, whose last word is padded with zeros.
constexpr PageId page_id(std::uint64_t sum, std::uint64_t bytes) { return sum == 0 ? 0 : sum + word_hash(bytes, 0); }
PageId page_id(std::string_view bytes);
std::vector<PageId> page_ids(std::string_view memory);
constexpr std::uint64_t pages_in(std::uint64_t bytes) { return (bytes + page_bytes - 1) / page_bytes; }
/// The list as the blob that is stored.
std::string_view list_blob(std::span<const PageId> ids);

/// Calls `work` for each index, on as many threads as there are cores.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// Appends to a file of its own in the folder. What a killed process had written stays readable.
class PageWriter {
 public:
  /// Throws InputError, as do both forms of put when the disk is nearly full. They may be called from any thread.
  PageWriter(const std::filesystem::path& folder, std::string_view name);

  void put(PageId id, std::string_view bytes);
  PageId put(std::string_view bytes);
  [[nodiscard]] std::uint64_t written() const { return written_; }

 private:
  std::filesystem::path folder_;
  Descriptor file_;
  std::mutex mutex_;
  std::unordered_set<PageId> held_{0};
  std::uint64_t written_ = 0;
  bool broken_ = false;
};

/// Reads what all of a folder's writers wrote. Throws InputError for a blob that is missing or damaged.
class PageReader {
 public:
  explicit PageReader(std::filesystem::path folder);

  /// Empty for 0.
  [[nodiscard]] std::string blob(PageId id) const;
  /// The pages of an allocation, up to the one that holds the byte before `end`.
  [[nodiscard]] std::vector<PageId> list(PageId id, std::uint64_t end) const;
  [[nodiscard]] std::string read(PageId list_id, std::uint64_t offset, std::uint64_t bytes) const;
  /// Equal for equal bytes at one offset, and 0 for zeros. It reads two pages at most.
  [[nodiscard]] PageId digest(PageId list_id, std::uint64_t offset, std::uint64_t bytes) const;

 private:
  struct Place {
    std::size_t file = 0;
    std::uint64_t offset = 0;
    std::uint32_t bytes = 0;
    std::uint32_t stored_bytes = 0;
  };

  [[noreturn]] void damaged() const;

  std::filesystem::path folder_;
  std::vector<Descriptor> files_;
  std::unordered_map<PageId, Place> places_;
};

}  // namespace warpmeter::os
