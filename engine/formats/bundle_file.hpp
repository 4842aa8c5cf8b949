#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/bundle.hpp"

namespace warpmeter {

/// Gives the text of the file at a path from the .toml's folder, or nothing where there is none.
using FileSource = std::function<std::optional<std::string>(const std::string& path)>;

FileSource files_in(const std::filesystem::path& folder);

/// Gathers the sources that `toml` names, and their headers. Throws InputError.
Bundle gather_bundle(TextFile toml, const FileSource& files);
/// The same for a .toml that is already parsed, whose sources are replaced.
Bundle with_sources(Bundle bundle, const FileSource& files);

/// Loads a .toml; or a .cu, as an experiment in which every kernel is a variant. Throws InputError.
Bundle load_bundle(const std::filesystem::path& path);

/// The experiment in which every kernel of a source, and of its program's others, is a variant, built with these flags.
std::string lone_source_toml(const std::string& title, const std::string& source,
                             std::span<const std::string> flags = {}, const std::string& arch = {},
                             const ProgramSpec& program = {});
/// The same as the .toml that a source without one opens with, named after it.
TextFile bare_toml(const std::string& source, std::span<const std::string> flags = {}, const std::string& arch = {},
                   const ProgramSpec& program = {});

/// The files of an experiment that lies in `folder`: its .toml, sources and headers, and those that its fills read.
std::vector<std::filesystem::path> input_paths(const Bundle& bundle, const std::filesystem::path& folder);

/// Throws InputError if writing `output` would replace one of `inputs`, under whatever name or link.
void check_spares_inputs(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

}  // namespace warpmeter
