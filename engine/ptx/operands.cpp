#include "ptx/operands.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace warpmeter::ptx {
namespace {

std::size_t result_count(const Statement& instruction) {
  if (instruction.operands.empty() || is_bracketed(instruction.operands.front()) ||
      instruction.is("bra brx call nanosleep cp") || (instruction.is("bar barrier") && !instruction.has("red")))
    return 0;
  const std::string_view rest = trimmed(after(instruction.text, instruction.mnemonic()));
  const std::string_view first = until(rest, rest.starts_with('{') ? "}" : ",");
  const auto count = static_cast<std::size_t>(1 + std::ranges::count(first, ',') + std::ranges::count(first, '|'));
  return std::min(count, instruction.operands.size());
}

std::uint32_t bytes_of(const Statement& access) {
  std::uint32_t bytes = 0;
  for (const std::string& modifier : access.modifiers) {
    const std::string_view digits = std::string_view(modifier).substr(modifier.starts_with("bf") ? 2 : 1);
    if (contains("bsuf", modifier.substr(0, 1)) && leading_number(digits) >= 8)
      bytes = leading_number(digits) / 8 * (modifier.ends_with("x2") ? 2 : 1);
  }
  if (access.has("v8")) return 8 * bytes;
  if (access.has("v4")) return 4 * bytes;
  return access.has("v2") ? 2 * bytes : bytes;
}

}  // namespace

std::span<const std::string> results_of(const Statement& instruction) {
  return std::span(instruction.operands).first(result_count(instruction));
}

std::span<const std::string> sources_of(const Statement& instruction) {
  return std::span(instruction.operands).subspan(result_count(instruction));
}

bool is_pure(const Statement& instruction) {
  return instruction.is(
             "add sub mul mad fma div rem abs neg min max rcp sqrt rsqrt sin cos lg2 ex2 tanh copysign testp set setp "
             "selp slct and or xor not lop3 shl shr shf bfe bfi bfind brev clz popc prmt mov cvt cvta") &&
         !instruction.has("cc");
}

bool is_real_literal(std::string_view operand) { return operand.starts_with("0f") || operand.starts_with("0d"); }

// The library is known by its range reductions: 2/π, log2(e), ln(2) and π/2, as float and double. Intrinsics such as
// __expf use some of them too, but in a multiply.
bool marks_math_function(const Statement& instruction) {
  const auto names = [&](std::string_view literals) {
    return std::ranges::any_of(instruction.operands, [&](const std::string& each) { return is_among(each, literals); });
  };
  return (instruction.is("sqrt") && instruction.has("rn")) || contains(instruction.text, "__internal_") ||
         names("0f3F22F983 0d3FE45F306DC9C883 0f3F6EE581 0f4038AA3B") ||
         (instruction.is("fma mov") && names("0f3FB8AA3B 0f3F317218 0d3FF71547652B82FE 0d3FE62E42FEFA39EF")) ||
         names(instruction.is("fma") ? "0f3FC90FDB" : "") || names(instruction.is("mov") ? "0d3FF921FB54442D18" : "");
}

bool is_long_division(const Statement& instruction) {
  return (instruction.is("div rem") && !instruction.has("approx")) || (instruction.is("rcp") && instruction.has("rn"));
}

std::optional<MemoryAccess> access_of(const Statement& instruction) {
  using enum MemoryAccess::Kind;
  constexpr std::uint32_t matrix_row_bytes = 16;
  const auto& operands = instruction.operands;
  const auto first = static_cast<std::size_t>(std::ranges::find_if(operands, is_bracketed) - operands.begin());
  if (first == operands.size() || instruction.has("param bulk mbarrier")) return std::nullopt;
  if (instruction.is("cp") && instruction.has("ca cg") && operands.size() > 2)
    return MemoryAccess{load, Space::global, leading_number(operands[2]), 1};
  if (instruction.is("ldmatrix") || (instruction.is("wmma") && instruction.has("a b") && instruction.has("f16 bf16")))
    return instruction.has("shared") ? std::optional(MemoryAccess{load, Space::shared, matrix_row_bytes, first})
                                     : std::nullopt;
  if (!instruction.is("ld st atom red") || bytes_of(instruction) == 0) return std::nullopt;
  MemoryAccess access{instruction.is("ld")   ? load
                      : instruction.is("st") ? store
                                             : atomic,
                      Space::global, bytes_of(instruction), first};
  if (instruction.has("shared")) access.space = Space::shared;
  if (instruction.has("local") || name_in(operands[first]) == "%SP") access.space = Space::local;
  if (instruction.has("const")) access.space = Space::constant;
  return access;
}

}  // namespace warpmeter::ptx
