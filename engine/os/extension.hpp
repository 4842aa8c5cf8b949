#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <string>

namespace warpmeter::os {

/// With its dot and in lower case, since a file from Windows may be called KERNEL.CU.
inline std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace warpmeter::os
