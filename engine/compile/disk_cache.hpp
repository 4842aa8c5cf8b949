#pragma once

#include "compile/translation.hpp"

namespace warpmeter::compile {

/// As translate, but a success is kept in the user's cache folder, under everything that the compiler read: the unit,
/// the compilers, their environment, and each header on disk. A cache that cannot be used only costs time.
Translation translate_or_recall(const Toolkit& toolkit, const Unit& unit, const std::filesystem::path& scratch);

}  // namespace warpmeter::compile
