#pragma once

#include <optional>
#include <string>

#include "model/bundle.hpp"
#include "model/code.hpp"

namespace warpmeter {

/// Why this kernel cannot be launched outside its program, with the remedy.
std::optional<std::string> why_not_replayable(const Code& code);

/// "mine.cu:12: ", where the kernel's code starts; empty where the compiler names no line.
std::string place_prefix(const Bundle& bundle, const Code& code);

}  // namespace warpmeter
