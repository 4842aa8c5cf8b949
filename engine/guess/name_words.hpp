#pragma once

#include <string_view>

namespace warpmeter::guess {

/// Whether one of the space-separated words is a part of the name, in snake case or camel case.
bool has_word(std::string_view name, std::string_view words);

/// Whether it is named like a kernel that prepares data.
bool is_set_up_name(std::string_view name);

}  // namespace warpmeter::guess
