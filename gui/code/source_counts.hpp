#pragma once

#include <QColor>
#include <map>

#include "explain/code_profile.hpp"

namespace warpmeter::gui {

/// What one variant executed on each line of the source.
struct SourceCounts {
  std::map<SourceLine, Executions> lines;
  explain::CodeProfile profile;  ///< Of those sums, for their heat.
  QColor colour;
};

}  // namespace warpmeter::gui
