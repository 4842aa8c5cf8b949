#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace warpmeter::os {

/// 32 hexadecimal digits that stand for these bytes.
std::string digest_of(std::string_view bytes);
/// The same for a file, without holding it in memory. Throws InputError.
std::string digest_of_file(const std::filesystem::path& path);

/// Input files, and the buffers of experiments that name no capture, each kept once under its digest, so that they
/// outlive the process.
class ContentStore {
 public:
  /// warpmeter/inputs in the user's cache folder.
  static std::filesystem::path usual_folder();

  explicit ContentStore(std::filesystem::path folder = usual_folder()) : folder_(std::move(folder)) {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// Also counts as a use. Nothing for a text that is no digest.
  [[nodiscard]] std::optional<std::filesystem::path> find(const std::string& digest) const;

  /// Takes a file piece by piece, and checks it against its digest at the last. Throws InputError when the disk is
  /// full, and leaves nothing half written under a digest.
  void receive(const std::string& digest, std::uint64_t offset, std::string_view piece, bool last) const;

  /// Keeps something under the digest of what it was made from. Throws InputError.
  void put(const std::string& digest, std::string_view content) const;

  /// Removes what was used longest ago until the rest fits.
  void trim(std::uint64_t most_bytes = std::uint64_t{16} << 30) const;

 private:
  void make_folder() const;

  std::filesystem::path folder_;
};

}  // namespace warpmeter::os
