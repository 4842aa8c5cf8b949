#pragma once

#include "cli/settings.hpp"

namespace warpmeter::cli {

/// Lists the changes on standard error and writes the repaired text. Throws InputError.
Status repair(const Settings& settings);

}  // namespace warpmeter::cli
