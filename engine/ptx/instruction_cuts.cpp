// Cuts of what arithmetic and control cost.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "ptx/arithmetic.hpp"
#include "ptx/cuts.hpp"
#include "text/strings.hpp"

namespace warpmeter::ptx {
namespace {

std::string guard_of(const Statement& instruction) {
  return instruction.guard.empty() ? "" : fmt::format("@{} ", instruction.guard);
}

std::string real_division(const Statement& division) {
  const auto& operands = division.operands;
  const std::string& type = division.modifiers.back();
  const std::string one = type == "f64" ? "0d3FF0000000000000" : "0f3F800000";
  return fmt::format("{{ .reg .{0} %wm_a; rcp.approx.ftz.{0} %wm_a, {1}; {2}mul.{0} {3}, {4}, %wm_a; }}", type,
                     operands.back(), guard_of(division), operands.front(), division.is("div") ? operands[1] : one);
}

/// The bits of the float that is nearest to a literal such as 0d3FF0000000000000.
std::uint32_t as_single(std::string_view literal) {
  std::uint64_t bits = 0;
  std::from_chars(literal.data() + 2, literal.data() + literal.size(), bits, 16);
  return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
}

/// The instruction on 32-bit halves of its 64-bit registers. `narrow` gives the code that makes a source's half, and
/// `widen` the code that makes the result.
std::string on_halves(const Program& program, std::size_t site, const std::string& mnemonic,
                      const std::function<std::string(const std::string&, const std::string&)>& narrow,
                      std::string_view widen) {
  const Statement& instruction = program.at(site);
  std::vector<std::string> operands = instruction.operands;
  std::string code = "{ .reg .b32 %wm_h<5>;\n";
  for (std::size_t i = 1; i < operands.size(); ++i) {
    const std::string half = fmt::format("%wm_h{}", i);
    const std::string making = narrow(operands[i], half);
    code += making;
    if (!making.empty()) operands[i] = half;
  }
  if (!widen.empty()) operands.front() = "%wm_h0";
  return fmt::format("{0}{1}{2} {3};\n{4}{5} }}", code, guard_of(instruction), mnemonic, joined(operands, ", "),
                     widen.empty() ? "" : guard_of(instruction),
                     replaced(std::string(widen), "$", instruction.operands[0]));
}

/// Where a double's literal, or a parameter, is only moved.
std::optional<std::string> single_moved(const Statement& instruction) {
  const std::string& result = instruction.operands.front();
  if (instruction.is("ld") && instruction.has("param") && results_of(instruction).size() == 1 &&
      contains(instruction.text, "_param_") && !contains(instruction.text, "__internal_")) {
    return fmt::format("{0} {{ .reg .b32 %wm_a; cvt.rn.f32.f64 %wm_a, {1}; mov.b64 {1}, {{0, %wm_a}}; }}",
                       instruction.text, result);
  }
  if (!instruction.is("mov selp") || std::ranges::none_of(instruction.operands, is_real_literal)) return std::nullopt;
  std::vector<std::string> operands = instruction.operands;
  for (std::string& operand : operands) {
    if (is_real_literal(operand)) operand = fmt::format("0d{:08X}00000000", as_single(operand));
  }
  return fmt::format("{}{} {};", guard_of(instruction), instruction.mnemonic(), joined(operands, ", "));
}

}  // namespace

// Granlund and Montgomery's method, which holds for every number and every divisor.
std::string by_constant(std::string_view opcode, std::string_view result, std::string_view number,
                        std::uint64_t divisor, unsigned bits) {
  __extension__ using Wide = unsigned __int128;
  const auto shift = static_cast<unsigned>(std::bit_width(divisor - 1));
  if (std::has_single_bit(divisor)) {
    return opcode == "div" ? fmt::format("shr.u{} {}, {}, {};\n", bits, result, number, shift)
                           : fmt::format("and.b{} {}, {}, {};\n", bits, result, number, divisor - 1);
  }
  const auto factor = static_cast<std::uint64_t>((((Wide{1} << shift) - divisor) << bits) / divisor) + 1;
  const std::string last = opcode == "div" ? fmt::format("mov.b{} {}, %wm_q;", bits, result)
                                           : fmt::format("mul.lo.u{0} %wm_q, %wm_q, {1}U; sub.u{0} {2}, {3}, %wm_q;",
                                                         bits, divisor, result, number);
  return fmt::format(
      "{{ .reg .b{0} %wm_q, %wm_t; mul.hi.u{0} %wm_t, {1}, {2}U; sub.u{0} %wm_q, {1}, %wm_t; shr.u{0} %wm_q, %wm_q, "
      "1;\n"
      "add.u{0} %wm_q, %wm_q, %wm_t; shr.u{0} %wm_q, %wm_q, {3}; {4} }}\n",
      bits, number, factor, shift - 1, last);
}

Rewrite without_division(const Program& program, std::size_t site, std::optional<std::uint64_t> divisor) {
  const Statement& division = program.at(site);
  if (division.has("f32 f64")) return {site, real_division(division)};
  const auto& operands = division.operands;
  const std::string start = fmt::format("{}, {}", operands[0], operands[1]);
  const unsigned bits = source_type(division).bits;
  if (divisor && division.guard.empty())
    return {site, by_constant(division.opcode, operands[0], operands[1], *divisor, bits)};
  // Neither result is above the true one's bound, so an index stays inside its array.
  if (division.is("rem")) {
    return {site, fmt::format("{{ .reg .b{0} %wm_a; sub.s{0} %wm_a, {1}, 1; {2}and.b{0} {3}, %wm_a; }}", bits,
                              operands[2], guard_of(division), start)};
  }
  const std::string highest_bit = bits == 16
                                      ? fmt::format("cvt.u32.u16 %wm_a, {}; bfind.u32 %wm_a, %wm_a;", operands[2])
                                      : fmt::format("bfind.u{} %wm_a, {};", bits, operands[2]);
  return {site, fmt::format("{{ .reg .b32 %wm_a; {} add.u32 %wm_a, %wm_a, 1; {}shr.{} {}, %wm_a; }}", highest_bit,
                            guard_of(division), division.modifiers.back(), start)};
}

// A double's register holds a float in its upper half. One that is loaded from memory then reads as another number
// of the same sign and order, and needs no conversion.
std::optional<Rewrite> in_single_precision(const Program& program, std::size_t site) {
  const Statement& instruction = program.at(site);
  if (!instruction.has("f64") || instruction.operands.empty()) return std::nullopt;
  if (auto moved = single_moved(instruction)) return Rewrite{site, std::move(moved)};
  if (!instruction.is("add sub mul fma div abs neg min max sqrt rsqrt rcp setp cvt") ||
      results_of(instruction).size() != 1)
    return std::nullopt;
  const bool reads_doubles = instruction.modifiers.back() == "f64";
  const bool converts = instruction.is("cvt");
  const bool gives_double = converts ? instruction.modifiers.end()[-2] == "f64" : !instruction.is("setp");
  const auto narrow = [&](const std::string& source, const std::string& half) {
    if (source.starts_with("0d")) return fmt::format("mov.b32 {}, {};\n", half, as_single(source));
    return reads_doubles && program.bits_of(site, source) == 64
               ? fmt::format("mov.b64 {{%wm_h4, {}}}, {};\n", half, source)
               : "";
  };
  const std::string mnemonic =
      converts && instruction.has("f32") ? "mov.b32" : replaced(instruction.mnemonic(), "f64", "f32");
  return Rewrite{site, on_halves(program, site, mnemonic, narrow, gives_double ? "mov.b64 $, {0, %wm_h0};" : "")};
}

Rewrite in_32_bits(const Program& program, std::size_t site) {
  const Statement& instruction = program.at(site);
  const auto narrow = [&](const std::string& source, const std::string& half) {
    const unsigned bits = program.bits_of(site, name_in(source));
    if (bits == 0) return fmt::format("mov.b32 {}, {};\n", half, static_cast<std::int32_t>(integer_in(source)));
    return bits == 64 ? fmt::format("mov.b64 {{{}, %wm_h4}}, {};\n", half, source) : "";
  };
  return {site, on_halves(program, site, replaced(instruction.mnemonic(), "64", "32"), narrow,
                          instruction.is("setp") ? "" : "cvt.s64.s32 $, %wm_h0;")};
}

Rewrite without_product(const Program& program, std::size_t site) {
  const std::vector<std::string>& operands = program.at(site).operands;
  return {site, fmt::format("{}mov.b{} {}, {};", guard_of(program.at(site)), program.bits_of(site, operands.front()),
                            operands.front(), operands.back())};
}

Rewrite following_one_lane(const Program& program, std::size_t site) {
  const Statement& branch = program.at(site);
  return {site,
          fmt::format(R"({{ .reg .b32 %wm_here, %wm_votes, %wm_counted; .reg .pred %wm_goes;
activemask.b32 %wm_here; vote.sync.ballot.b32 %wm_votes, {}, %wm_here;
and.b32 %wm_counted, %wm_here, %wm_leader; setp.ne.u32 %wm_goes, %wm_counted, 0;
selp.b32 %wm_counted, %wm_counted, %wm_here, %wm_goes; and.b32 %wm_votes, %wm_votes, %wm_counted;
setp.ne.u32 %wm_goes, %wm_votes, 0; @%wm_goes bra.uni {}; }})",
                      branch.guard, branch.operands.front()),
          {},
          ".reg .b32 %wm_leader; sub.u32 %wm_leader, %wm_thread, %wm_lane; shr.u32 %wm_leader, %wm_leader, 5;\n"
          "mul.lo.u32 %wm_leader, %wm_leader, 0x9e3779b1; shr.u32 %wm_leader, %wm_leader, 27;\n"
          "shl.b32 %wm_leader, 1, %wm_leader;"};
}

std::vector<Rewrite> blocks_in_columns(const Program& program, const Dim3& grid, std::uint64_t columns) {
  const std::string prologue =
      ".reg .b32 %wm_block_x, %wm_block_y, %wm_block_z;\n" + by_constant("rem", "%wm_block_x", "%wm_block", columns) +
      by_constant("div", "%wm_block_y", "%wm_block", columns) +
      fmt::format("mad.lo.u32 %wm_block_z, %wm_block_x, {}, %wm_block_y;\n", grid[0] * grid[1] * grid[2] / columns) +
      by_constant("rem", "%wm_block_x", "%wm_block_z", grid[0]) +
      by_constant("div", "%wm_block_z", "%wm_block_z", grid[0]) +
      by_constant("rem", "%wm_block_y", "%wm_block_z", grid[1]) +
      by_constant("div", "%wm_block_z", "%wm_block_z", grid[1]);
  std::vector<Rewrite> rewrites;
  for (std::size_t site = 0; site < program.sites().size(); ++site) {
    const std::string& text = program.at(site).text;
    if (contains(text, "%ctaid.")) rewrites.push_back({site, replaced(text, "%ctaid.", "%wm_block_"), {}, prologue});
  }
  return rewrites;
}

}  // namespace warpmeter::ptx
