#pragma once

#include <string>

#include "explain/findings.hpp"

namespace warpmeter::report {

/// Numbered and wrapped for a terminal.
std::string findings_text(const Result& result, const explain::Comparison& comparison,
                          const std::vector<explain::Finding>& findings);
/// Each is empty where the comparison has no waterfall.
std::string waterfall_text(const Result& result, const explain::Comparison& comparison);
std::string waterfall_markdown(const Result& result, const explain::Comparison& comparison);

std::string findings_markdown(const std::vector<explain::Finding>& findings);

}  // namespace warpmeter::report
