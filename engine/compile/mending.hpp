#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compile/translation.hpp"

/// Changes to a unit that does not compile as it was given, though its author's build or its kernels alone would.
namespace warpmeter::compile {

/// For sm_90a or its kin, where the text names what only those have. That spares a failed compile, and code that tests
/// for them would otherwise be left out in silence.
Unit with_needed_arch(Unit unit);

/// Gives the unit the architecture or the standard headers that its failed compile asks for. Returns whether it did.
bool supply_what_lacks(const Toolkit& toolkit, std::string_view log, Unit& unit);

constexpr std::string_view python_binding = "their binding to Python, whose headers were not found";

/// Takes out the header or the host code that its failed compile complains of. Returns what that was, as a phrase;
/// empty where nothing was taken out.
std::string drop_what_blocks(const Toolkit& toolkit, std::string_view log, Unit& unit);

}  // namespace warpmeter::compile
