#include "model/launch.hpp"

namespace warpmeter {

std::string extent_text(const Dim3& sides, std::string_view separator) {
  std::string text = std::to_string(sides[0]);
  if (sides[1] != 1 || sides[2] != 1) text.append(separator).append(std::to_string(sides[1]));
  if (sides[2] != 1) text.append(separator).append(std::to_string(sides[2]));
  return text;
}

std::string launch_label(const Dim3& grid, const Dim3& block) {
  const auto bracketed = [](const Dim3& sides) {
    return sides[1] == 1 && sides[2] == 1 ? extent_text(sides) : "(" + extent_text(sides, ", ") + ")";
  };
  return "grid " + bracketed(grid) + " × block " + bracketed(block);
}

std::uint64_t bytes_of_buffers(const Launches& launches) {
  std::uint64_t total = 0;
  for (const Launch& launch : launches) {
    std::map<std::string, std::uint64_t> by_name;
    for (const ArgumentPlan& argument : launch.arguments) {
      for (const PointerPlan& pointer : argument.pointers) by_name[pointer.buffer.name] = pointer.buffer.bytes();
    }
    for (const auto& [name, bytes] : by_name) total += bytes;
    for (const SymbolPlan& symbol : launch.symbols) total += symbol.buffer.bytes();
    for (const PlacedBuffer& placed : launch.placed) total += placed.buffer.bytes();
  }
  return total;
}

}  // namespace warpmeter
