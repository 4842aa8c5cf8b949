#include "cuts/counted_accesses.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace warpmeter::cuts {

CountedAccesses counted_accesses(std::span<const CodePtr> codes, std::span<const Executed> launches) {
  CountedAccesses counted;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    for (const Access& access : launches[i].accesses) {
      const Instruction& instruction = codes[i]->instructions.at(access.instruction);
      const std::string& opcode = instruction.opcode;
      if (instruction.source.line == 0 || !is_among(opcode, "LDG STG LDS STS")) continue;
      const ptx::Space space = opcode.ends_with('G') ? ptx::Space::global : ptx::Space::shared;
      Pattern& sum = counted[{instruction.source, space, opcode.starts_with("ST")}];
      sum.actual += static_cast<double>(access.actual);
      sum.ideal += static_cast<double>(std::min(access.ideal, access.actual));
    }
  }
  return counted;
}

}  // namespace warpmeter::cuts
