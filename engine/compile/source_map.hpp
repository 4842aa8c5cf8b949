#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/bundle.hpp"
#include "model/code.hpp"

namespace warpmeter::compile {

/// Where a bundle's sources were written for the compiler, and the way back from its paths to the user's.
class SourceMap {
 public:
  SourceMap() = default;
  SourceMap(const std::filesystem::path& folder, const std::vector<TextFile>& files);
  /// For code that another build made: each file's path there, and its index.
  explicit SourceMap(std::map<std::string, std::uint32_t> indices) : indices_(std::move(indices)) {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// Where a path from the .toml's folder lies on disk. Throws InputError if that is outside the folder.
  [[nodiscard]] std::filesystem::path place(const std::string& path) const;
  /// Nothing for a file that is not the user's, such as a header of the toolkit.
  [[nodiscard]] std::optional<SourceLine> locate(std::string_view compiler_path, std::uint32_t line) const;
  /// Compiler output with the temporary folder taken out of its paths.
  [[nodiscard]] std::string cleaned(std::string text) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path base_;
  std::map<std::string, std::uint32_t> indices_;
};

}  // namespace warpmeter::compile
