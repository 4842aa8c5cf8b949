#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"

namespace warpmeter::os {

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20;

/// A file, or a pipe that a program writes to. Throws InputError for anything else, and past `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::uint64_t limit = 256 * mebibyte);

/// Replaces the file in one step, so that a failure leaves the old content. Pipes and devices, such as /dev/null, are
/// written in place. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view content);

/// Throws the InputError that write_file would, so that a long run is not wasted on a bad path.
void check_writable(const std::filesystem::path& path);

/// Whether it is a pipe, a device or a socket: something that may keep whoever opens it waiting for ever.
bool is_special(const std::filesystem::path& path);
/// Throws InputError if it is.
void refuse_special(const std::filesystem::path& path);
/// Opens a pipe or a device for writing. Throws InputError, as when no program reads the pipe.
Descriptor open_special(const std::filesystem::path& path);

/// Whether both lead to one file, by whatever spelling or link. It need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

std::filesystem::path program_folder();
std::optional<std::string> environment(const char* name);
/// Warpmeter's folder in the one that an XDG variable names, or else in that one of the home folder.
std::filesystem::path user_folder(const char* variable, std::string_view in_home);
std::optional<std::filesystem::path> find_on_path(std::string_view program);

/// A private temporary folder, removed with its owner.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent = environment("TMPDIR").value_or("/tmp"));
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { remove(); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Writes a file below the folder, with the folders that lead to it, and returns its full path.
  std::filesystem::path put(const std::filesystem::path& relative, std::string_view content) const;
  void remove() const noexcept;

 private:
  std::filesystem::path path_;
};

/// With its dot and in lower case, since a file from Windows may be called KERNEL.CU.
inline std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace warpmeter::os
