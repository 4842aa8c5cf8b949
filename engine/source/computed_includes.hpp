#pragma once

#include <set>
#include <span>
#include <string>

namespace warpmeter {

/// The names that the `#include MACRO` lines of these texts may come to, by any of their #define lines. It is a guess:
/// most are no files, and a name that is pasted together with ## is missed.
std::set<std::string> computed_include_names(std::span<const std::string> texts);

}  // namespace warpmeter
