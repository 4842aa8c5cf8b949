#pragma once

#include <string_view>
#include <vector>

#include "compile/ptx.hpp"

namespace warpmeter::compile {

/// It points into the module's PTX.
struct PtxInstruction {
  std::string_view text;    ///< From the guard to before the semicolon.
  std::string_view guard;   ///< "!%p1"
  std::string_view opcode;  ///< Without modifiers.
  std::size_t offset = 0;
  std::size_t line = 0;  ///< Index into PtxFunction::lines.
};

/// Instructions that a warp runs together, with the same lanes.
using PtxBlock = std::vector<PtxInstruction>;

struct PtxBody {
  std::size_t offset = 0;  ///< Just after its opening brace.
  std::vector<PtxBlock> blocks;
};

/// `function` was read from `ptx`.
PtxBody body_of(const PtxFunction& function, std::string_view ptx);

}  // namespace warpmeter::compile
