#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/experiment.hpp"

/// An experiment's values as TOML, spelled as a person would.
namespace warpmeter::toml_values {

/// A number stays bare, and anything else gets quotes.
std::string expression(std::string_view text);
/// One expression, or a list of several.
std::string expressions(std::span<const Expression> values);
std::string texts(std::span<const std::string> values);
/// Several lines are written as several lines.
std::string prose(std::string_view text);
/// The table [program], after an empty line; nothing where it would be empty.
std::string program(const ProgramSpec& spec);
std::string argument(const ArgSpec& arg);

/// Every key of a buffer, with an empty value for those that it leaves out.
std::vector<std::pair<std::string, std::string>> buffer_members(const BufferSpec& buffer);

}  // namespace warpmeter::toml_values
