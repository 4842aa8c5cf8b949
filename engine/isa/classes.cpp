#include "isa/classes.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>
#include <unordered_map>

#include "text/strings.hpp"

namespace warpmeter::isa {
namespace {

using enum InstructionClass;

const std::unordered_map<std::string_view, InstructionClass>& classes_by_opcode() {
  static const auto table = [] {
    constexpr std::array<std::pair<InstructionClass, std::string_view>, 16> members{{
        {fp32, "FADD FADD32I FADD2 FMUL FMUL32I FMUL2 FFMA FFMA32I FFMA2 FMNMX FMNMX3 FSWZADD"},
        {fp64, "DADD DMUL DFMA DMNMX"},
        {fp16, "HADD2 HADD2_32I HMUL2 HMUL2_32I HFMA2 HFMA2_32I HMNMX2"},
        {tensor, "HMMA IMMA DMMA BMMA QMMA OMMA HGMMA IGMMA QGMMA BGMMA UTCHMMA UTCIMMA UTCQMMA UTCOMMA"},
        {special, "MUFU RRO"},
        {integer,
         "IADD IADD3 IADD32I VIADD VIADDMNMX IMAD IMUL IMUL32I XMAD IDP IABS IMNMX VIMNMX VIMNMX3 ISCADD LEA LOP LOP3 "
         "LOP32I SHF SHL SHR POPC FLO BREV BMSK BFE BFI SGXT PRMT VABSDIFF VABSDIFF4 UIADD3 UIMAD ULEA ULOP ULOP3 USHF "
         "UPOPC UFLO UBREV UBMSK USGXT UPRMT UIMNMX UVIMNMX UIABS"},
        {convert, "F2F F2FP F2I F2IP I2F I2FP I2I I2IP FRND UI2F UF2I UF2F UF2FP UI2FP"},
        {compare,
         "ISETP ISET FSETP FSET DSETP HSETP2 HSET2 FCHK PLOP3 PSETP SEL FSEL UISETP UPLOP3 USEL UFSETP P2R R2P"},
        {branch, "BRA BRX BRXU JMP JMX CALL CAL RET EXIT BSSY BSYNC BREAK BMOV SSY SYNC PBK BRK YIELD LEPC KILL BPT"},
        {global,
         "LDG STG LD ST LDGSTS TEX TLD TLD4 TXD TXQ SULD SUST UBLKCP UBLKRED UBLKPF UTMALDG UTMASTG UTMAREDG UTMAPF "
         "UTMACCTL CCTL"},
        {shared, "LDS STS LDSM STSM"},
        {local, "LDL STL"},
        {constant, "LDC ULDC LDCU"},
        {atomic, "ATOM ATOMG ATOMS RED REDG SUATOM SURED"},
        {sync,
         "BAR WARPSYNC MEMBAR FENCE DEPBAR LDGDEPBAR ERRBAR SHFL VOTE VOTEU MATCH REDUX CREDUX ELECT SYNCS NANOSLEEP "
         "ARRIVES WARPGROUP UTMACMDFLUSH UTCBAR"},
        {move, "MOV MOV32I UMOV S2R S2UR CS2R CS2UR R2UR MOVM LDTM STTM"},
    }};
    std::unordered_map<std::string_view, InstructionClass> map;
    for (const auto& [kind, opcodes] : members) {
      for (const std::string_view opcode : split(opcodes, ' ')) map.emplace(opcode, kind);
    }
    return map;
  }();
  return table;
}

bool has_modifier(const Instruction& instruction, std::string_view modifier) {
  const auto all = split(instruction.modifiers, '.');
  return std::ranges::find(all, modifier) != all.end();
}

/// Compilers use idle multipliers to load a constant: zero times zero, plus the value.
bool only_loads_a_value(const Instruction& instruction) {
  if (instruction.opcode == "IMAD")
    return has_modifier(instruction, "MOV") || contains(instruction.operands, ", RZ, RZ,");
  return instruction.opcode == "HFMA2" && contains(instruction.operands, "RZ, RZ,");
}

/// M × N × K from a modifier such as 64x128x16; 0 for any other.
std::uint64_t crossed_shape(std::string_view modifier) {
  const auto sides = split(modifier, 'x');
  std::uint64_t products = sides.size() == 3 ? 1 : 0;
  for (const std::string_view side : sides) {
    std::uint64_t length = 0;
    std::from_chars(side.data(), side.data() + side.size(), length);
    products *= length;
  }
  return products;
}

/// The multiply-adds of one matrix instruction, whose modifier spells M, N and K: 16816 is 16 × 8 × 16.
std::uint64_t matrix_products(const Instruction& instruction) {
  for (const std::string_view modifier : split(instruction.modifiers, '.')) {
    if (const std::uint64_t products = crossed_shape(modifier); products > 0) return products;
  }
  constexpr std::array<std::pair<std::string_view, std::uint64_t>, 8> shapes{{{"884", 256},
                                                                              {"1684", 512},
                                                                              {"1688", 1024},
                                                                              {"8816", 1024},
                                                                              {"16816", 2048},
                                                                              {"8832", 2048},
                                                                              {"16832", 4096},
                                                                              {"16864", 8192}}};
  for (const auto& [shape, products] : shapes) {
    if (has_modifier(instruction, shape)) return products;
  }
  return 0;
}

std::uint64_t matrix_ops(const Instruction& instruction) {
  // The compiler makes a GMMA with no destination to serve as a fence.
  if (instruction.operands.starts_with("RZ")) return 0;
  const std::uint64_t threads = instruction.opcode.ends_with("GMMA") ? 128 : 32;  // Four warps share a GMMA.
  // Half of a sparse instruction's products are left out. Only those that are made count against the dense peak.
  return (has_modifier(instruction, "SP") ? 1 : 2) * matrix_products(instruction) / threads;
}

OpsType matrix_type(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const auto has_any = [&](std::string_view modifiers) {
    return std::ranges::any_of(split(instruction.modifiers, '.'),
                               [&](std::string_view each) { return is_among(each, modifiers); });
  };
  if (opcode == "DMMA") return OpsType::tensor_fp64;
  if (is_among(opcode, "QMMA QGMMA")) return OpsType::tensor_fp8;
  if (is_among(opcode, "IMMA IGMMA") && !has_any("S4 U4")) return OpsType::tensor_int8;
  if (!is_among(opcode, "HMMA HGMMA")) return OpsType::tensor;
  if (has_any("TF32")) return OpsType::tensor_tf32;
  return has_any("BF16") ? OpsType::tensor_bf16 : OpsType::tensor_fp16;
}

std::uint64_t integer_ops(const Instruction& instruction) {
  // A uniform instruction runs once for its warp, apart from the lanes whose peak these counts are held against.
  if (instruction.opcode.starts_with('U')) return 0;
  if (instruction.opcode != "IMAD") return 1;
  return has_modifier(instruction, "IADD") || has_modifier(instruction, "SHL") || has_modifier(instruction, "X") ? 1
                                                                                                                 : 2;
}

}  // namespace

InstructionClass classify(const Instruction& instruction) {
  if (only_loads_a_value(instruction)) return move;
  if (instruction.opcode == "HADD2" && has_modifier(instruction, "F32")) return convert;
  const auto found = classes_by_opcode().find(instruction.opcode);
  return found == classes_by_opcode().end() ? other : found->second;
}

std::optional<Arithmetic> arithmetic_of(const Instruction& instruction) {
  const std::uint64_t fused = contains(instruction.opcode, "FMA") ? 2 : 1;
  switch (classify(instruction)) {
    case fp32: return Arithmetic{OpsType::fp32, instruction.opcode.ends_with('2') ? 2 * fused : fused};
    case fp64: return Arithmetic{OpsType::fp64, fused};
    case fp16: return Arithmetic{contains(instruction.modifiers, "BF16") ? OpsType::bf16 : OpsType::fp16, 2 * fused};
    case special: return Arithmetic{contains(instruction.modifiers, "64H") ? OpsType::fp64 : OpsType::fp32, 1};
    case tensor: return Arithmetic{matrix_type(instruction), matrix_ops(instruction)};
    case integer: return Arithmetic{OpsType::int32, integer_ops(instruction)};
    default: return std::nullopt;
  }
}

std::uint64_t access_bytes(const Instruction& instruction) {
  // Each of one, two or four 8 × 8 matrices has a word in every lane.
  if (is_among(instruction.opcode, "LDSM STSM"))
    return instruction.modifiers.ends_with(".4") ? 16 : instruction.modifiers.ends_with(".2") ? 8 : 4;
  constexpr std::array<std::pair<std::string_view, std::uint64_t>, 7> widths{
      {{"U8", 1}, {"S8", 1}, {"U16", 2}, {"S16", 2}, {"64", 8}, {"128", 16}, {"256", 32}}};
  for (const auto& [modifier, bytes] : widths) {
    if (has_modifier(instruction, modifier)) return bytes;
  }
  return 4;
}

Executed tally(std::span<const Instruction> instructions, std::span<const Executions> executions) {
  Executed executed;
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    const Instruction& instruction = instructions[i];
    const Executions& count = executions[i];
    if (count.warps == 0) continue;
    executed.classes[classify(instruction)] += count;
    if (const auto arithmetic = arithmetic_of(instruction); arithmetic && arithmetic->ops * count.enabled > 0) {
      executed.ops[arithmetic->type] += arithmetic->ops * count.enabled;
    }
    const std::string& opcode = instruction.opcode;
    if (opcode == "LDG" || opcode == "LD" || opcode == "LDGSTS")
      executed.bytes_loaded += access_bytes(instruction) * count.enabled;
    if (opcode == "STG" || opcode == "ST") executed.bytes_stored += access_bytes(instruction) * count.enabled;
  }
  return executed;
}

}  // namespace warpmeter::isa
