#include "isa/ptx_classes.hpp"

#include <algorithm>
#include <array>

#include "isa/classes.hpp"
#include "isa/glossary.hpp"
#include "text/strings.hpp"

namespace warpmeter::isa {
namespace {

using enum InstructionClass;
using ptx::Statement;

/// 16 of "m16n8k16", and 32 of "f32".
std::uint64_t number_in(std::string_view text) {
  return leading_number(text.substr(std::min(text.find_first_of("0123456789"), text.size())));
}

InstructionClass memory_class(const Statement& instruction) {
  if (instruction.has("global")) return global;
  if (instruction.has("shared") || instruction.is("ldmatrix stmatrix")) return shared;
  if (instruction.has("local") || contains(instruction.text, "[%SP")) return local;
  if (instruction.has("const")) return constant;
  return instruction.has("param") ? move : global;
}

InstructionClass arithmetic_class(const Statement& instruction) {
  if (instruction.has("pred")) return compare;
  if (instruction.has("f64")) return fp64;
  const bool half = instruction.has("f16 f16x2 bf16 bf16x2");
  if (!half && !instruction.has("f32 f32x2")) return integer;
  if (instruction.is("div rcp sqrt rsqrt sin cos lg2 ex2 tanh")) return special;
  return half ? fp16 : fp32;
}

/// Four warps share a wgmma. In the oldest shape for halves, each eight threads multiply matrices of their own.
std::uint64_t threads_sharing(const Statement& instruction, std::string_view shape) {
  if (instruction.is("wgmma")) return 128;
  return instruction.is("mma") && shape == "m8n8k4" && !instruction.has("f64") ? 8 : 32;
}

/// For each thread, from a modifier such as m16n8k16. A sparse instruction makes half of its products.
std::uint64_t ptx_matrix_ops(const Statement& instruction) {
  for (const std::string_view word : instruction.modifiers) {
    if (!word.starts_with('m') || !contains(word, "n") || !contains(word, "k")) continue;
    return (instruction.has("sp") ? 1 : 2) * number_in(word) * number_in(word.substr(word.find('n'))) *
           number_in(word.substr(word.find('k'))) / threads_sharing(instruction, word);
  }
  return 0;
}

/// The types of the sums come first among the modifiers, and the narrowest of all is that of the inputs.
OpsType ptx_matrix_type(const Statement& instruction) {
  if (instruction.has("b1 s4 u4 e2m1 e2m3 e3m2") || instruction.is("tcgen05")) return OpsType::tensor;
  if (instruction.has("e4m3 e5m2")) return OpsType::tensor_fp8;
  if (instruction.has("s8 u8")) return OpsType::tensor_int8;
  if (instruction.has("tf32")) return OpsType::tensor_tf32;
  if (instruction.has("bf16")) return OpsType::tensor_bf16;
  return instruction.has("f64") ? OpsType::tensor_fp64 : OpsType::tensor_fp16;
}

std::optional<Arithmetic> arithmetic_in(const Statement& instruction, InstructionClass kind) {
  // A sign costs nothing: in SASS it is part of an operand.
  if (instruction.is("neg abs copysign cvt")) return std::nullopt;
  const std::uint64_t ops =
      (instruction.is("fma mad madc mad24") ? 2U : 1U) * (instruction.has("f16x2 bf16x2 f32x2") ? 2U : 1U);
  switch (kind) {
    case fp32:
    case special: return Arithmetic{OpsType::fp32, ops};
    case fp64: return Arithmetic{OpsType::fp64, ops};
    case fp16: return Arithmetic{instruction.has("bf16 bf16x2") ? OpsType::bf16 : OpsType::fp16, ops};
    case tensor: return Arithmetic{ptx_matrix_type(instruction), ptx_matrix_ops(instruction)};
    case integer: return Arithmetic{OpsType::int32, ops};
    default: return std::nullopt;
  }
}

/// The inputs that a wmma loads or the sums that it stores, for each thread.
std::uint64_t fragment_bytes(const Statement& instruction) {
  const auto shape = std::ranges::find_if(
      instruction.modifiers, [](std::string_view word) { return word.starts_with('m') && contains(word, "k"); });
  if (shape == instruction.modifiers.end()) return 0;
  const auto side = [&](std::string_view letter) { return number_in(after(*shape, letter)); };
  const std::uint64_t elements = instruction.has("a")   ? side("m") * side("k")
                                 : instruction.has("b") ? side("k") * side("n")
                                                        : side("m") * side("n");
  return elements * number_in(instruction.modifiers.back()) / 8 / 32;
}

/// A copy names its destination first.
bool stores_global(const Statement& instruction) {
  if (!instruction.is("cp")) return instruction.is("st") || instruction.has("store");
  return !instruction.has("prefetch") && contains(instruction.mnemonic(), ".global.shared");
}

}  // namespace

std::uint64_t access_bytes(const Statement& instruction) {
  if (instruction.is("wmma")) return fragment_bytes(instruction);
  if (instruction.is("ldmatrix stmatrix")) return instruction.has("x4") ? 16 : instruction.has("x2") ? 8 : 4;
  // The size of a bulk copy may be in a register or a tensor map.
  if (instruction.is("cp"))
    return !instruction.has("tensor") && instruction.operands.size() > 2 ? leading_number(instruction.operands[2]) : 0;
  std::uint64_t bytes = instruction.modifiers.empty() ? 0 : number_in(instruction.modifiers.back()) / 8;
  for (const std::string_view word : instruction.modifiers) {
    if (is_among(word, "v2 v4 v8")) bytes *= number_in(word);
  }
  return bytes;
}

InstructionClass classify_ptx(const Statement& instruction) {
  if (instruction.is(
          "add sub mul mad fma div rem abs neg min max copysign rcp sqrt rsqrt sin cos lg2 ex2 tanh addc subc "
          "madc mul24 mad24 sad dp4a dp2a popc clz bfind fns brev bfe bfi bmsk szext and or xor not cnot lop3 shl "
          "shr shf prmt"))
    return arithmetic_class(instruction);
  // Widening an index is address arithmetic, and never reaches the conversion unit.
  if (instruction.is("cvt")) return instruction.has("f16 f16x2 bf16 bf16x2 tf32 f32 f64") ? convert : integer;
  if (instruction.is("mma") || instruction.has("mma mma_async")) return tensor;
  if (instruction.has("commit_group wait_group wait_all fence arrive")) return InstructionClass::sync;
  constexpr std::array<std::pair<InstructionClass, std::string_view>, 6> members{{
      {move, "mov cvta movmatrix"},
      {compare, "setp set selp slct testp isspacep"},
      {branch, "bra brx call ret exit trap brkpt"},
      {atomic, "atom red sured"},
      {global, "tex tld4 suld sust prefetch prefetchu"},
      {InstructionClass::sync, "bar barrier membar fence mbarrier shfl vote match redux activemask elect nanosleep"},
  }};
  for (const auto& [kind, names] : members) {
    if (instruction.is(names)) return kind;
  }
  return instruction.is("ld ldu st cp ldmatrix stmatrix wmma") ? memory_class(instruction) : other;
}

Executed tally_ptx(std::span<const Statement> instructions, std::span<const Executions> executions) {
  Executed executed;
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    const Executions& count = executions[i];
    if (count.warps == 0) continue;
    const Statement& instruction = instructions[i];
    const InstructionClass kind = classify_ptx(instruction);
    executed.classes[kind] += count;
    if (const auto arithmetic = arithmetic_in(instruction, kind); arithmetic && arithmetic->ops * count.enabled > 0)
      executed.ops[arithmetic->type] += arithmetic->ops * count.enabled;
    if (kind == global && instruction.is("ld ldu st cp wmma"))
      (stores_global(instruction) ? executed.bytes_stored : executed.bytes_loaded) +=
          access_bytes(instruction) * count.enabled;
  }
  return executed;
}

}  // namespace warpmeter::isa
