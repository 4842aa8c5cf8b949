#pragma once

#include "model/experiment.hpp"
#include "model/toml_reader.hpp"

namespace warpmeter {

/// Reads an [args] table. Throws InputError.
Args read_args(const toml::table& table);

}  // namespace warpmeter
