#pragma once

#include <span>
#include <string>

#include "model/bundle.hpp"

namespace warpmeter {

/// The code of `source`, and of the headers among `files` that it includes, with its macros expanded. `directives` are
/// those of its flags. It is a sketch of the preprocessor's work, for reading host code that may not compile: headers
/// are found by their names alone, and an #if is true unless it tests one number or whether one macro is defined.
std::string expanded_source(std::span<const TextFile> files, const std::string& source,
                            std::span<const std::string> directives);

}  // namespace warpmeter
