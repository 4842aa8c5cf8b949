#pragma once

#include "export/figure.hpp"

namespace warpmeter::gui {

/// The whole instruction table as a figure. Nothing for a result that is no table.
std::optional<Subject> table_subject(const Result& result);

}  // namespace warpmeter::gui
