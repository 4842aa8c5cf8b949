#pragma once

#include "explain/comparison.hpp"

namespace warpmeter::report {

/// One page that needs no other file and no network: each group's charts and findings at this point, and the source
/// beside each variant's code.
std::string result_html(const Result& result, std::size_t point, const explain::Choices& choices);

}  // namespace warpmeter::report
