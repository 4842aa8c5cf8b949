#pragma once

#include "model/bundle.hpp"

namespace warpmeter::gui {

/// What File > New starts from: two variants that run as they are.
Bundle new_experiment();

/// The .toml of a source that has no experiment yet.
TextFile bare_toml(const std::string& source_path);

}  // namespace warpmeter::gui
