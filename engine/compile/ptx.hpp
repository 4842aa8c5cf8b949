#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compile/source_map.hpp"

namespace warpmeter::compile {

struct PtxFunction {
  std::string symbol;
  bool kernel = false;
  SourceLine defined;                ///< Line 0 for a function from a header that is not the user's.
  std::vector<PtxLine> lines;        ///< Without comments and line directives.
  std::vector<std::size_t> offsets;  ///< Where each of those lines starts in the PTX.
};

/// The functions that the PTX defines, in its order.
std::vector<PtxFunction> parse_ptx(std::string_view ptx, const SourceMap& sources);

/// A kernel, then every function that it calls.
std::vector<const PtxFunction*> reached_from(const PtxFunction& kernel, const std::vector<PtxFunction>& all);

/// A kernel's lines, then those of every function that it calls.
std::vector<PtxLine> with_callees(const PtxFunction& kernel, const std::vector<PtxFunction>& all);

/// Whether the symbol stands in these lines as a whole word.
bool mentions(const std::vector<PtxLine>& lines, std::string_view symbol);

}  // namespace warpmeter::compile
