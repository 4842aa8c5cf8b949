#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/bundle.hpp"

/// What a failed build lacks, and where that may be.
namespace warpmeter {

/// The header that a log of NVRTC, GCC or Clang misses first; empty where it misses none.
std::string_view missing_header(std::string_view log);

/// The symbols that a log of the linker, nvlink or ptxas misses, each once and without its parameters.
std::vector<std::string> missing_symbols(std::string_view log);

/// Looks on this disk, around the experiment's `folder`, for the header or the functions that a log or a message
/// misses. Where it misses functions or any kernel, those that the sources declare and do not define count too. Gives a
/// sentence with the command that adds them, or nothing.
std::string where_missing_parts_are(std::string_view log, const Bundle& bundle, const std::filesystem::path& folder);

}  // namespace warpmeter
