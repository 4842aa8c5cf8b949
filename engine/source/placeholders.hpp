#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>

#include "model/experiment.hpp"

/// {NAME} in a variant's kernel or flags stands for a parameter's value, which makes that a compile-time axis. Braces
/// around anything else are C++.
namespace warpmeter {

/// The parameters that the variant names so.
std::set<std::string> placeholders_of(const Experiment& experiment, const VariantSpec& variant);

/// The variant with a value in place of each, marked as specialised; unchanged if it has none.
VariantSpec with_placeholders_filled(const Experiment& experiment, VariantSpec variant,
                                     const std::function<std::string(const std::string& name)>& value_of);

/// Whether the source has a #define of this macro, with no parameters.
bool defines_macro(std::string_view source, const std::string& macro);

/// The source with `value` in each such #define. Its lines keep their numbers.
std::string with_macro_value(std::string source, const std::string& macro, std::string_view value);

}  // namespace warpmeter
