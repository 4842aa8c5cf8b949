#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compile/module.hpp"

namespace warpmeter::compile {

/// A variant, compiled. It has either an error, or code and a module.
struct Built {
  VariantSpec spec;
  std::optional<std::string> error;
  std::string log;
  std::vector<Code> codes;  ///< For each launch.
  ModulePtr module;
};

Unit unit_of(const Bundle& bundle, const Experiment& experiment, const VariantSpec& variant, const std::string& arch);

/// The -G build from whose DWARF the names and types of a unit's parameters are read.
Unit debug_twin(Unit unit);

/// Starts the compiles that `build` would wait for, and returns the unit of each variant.
std::vector<Unit> start_building(ModuleCache& cache, const Bundle& bundle, const Experiment& experiment,
                                 const std::vector<VariantSpec>& variants, const std::string& arch);

/// Compiles the variants for `arch`. With none, every kernel of the experiment's sources becomes one.
/// A variant that fails does not stop the others.
std::vector<Built> build(ModuleCache& cache, const Bundle& bundle, const Experiment& experiment,
                         std::vector<VariantSpec> variants, const std::string& arch);

}  // namespace warpmeter::compile
