// Cuts of what an access to memory costs.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "ptx/cuts.hpp"
#include "text/strings.hpp"

namespace warpmeter::ptx {
namespace {

using AccessKind = MemoryAccess::Kind;

constexpr std::string_view scratch = "{ .reg .b32 %wm_sum, %wm_low, %wm_high; .reg .pred %wm_never;\n";

std::uint64_t rounded_up(std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit * unit; }

/// Declares `name`, puts the address into it but for `kept` of its offset, and makes it the base.
std::string take_over(Address& address, const char* name, std::int64_t kept) {
  const std::string code = address_into(name, {address.base, address.offset - kept, address.bits});
  address = {name, kept};
  return fmt::format(".reg .b64 {};\n{}", name, code);
}

/// Code that mixes the registers among the instruction's sources into %wm_sum.
std::string mix_sources(const Program& program, std::size_t site) {
  std::string code;
  for (const std::string& source : sources_of(program.at(site))) {
    const std::string_view name = name_in(source);
    const unsigned bits = program.bits_of(site, name);
    if (bits < 16 || bits > 64) continue;
    if (bits == 16) code += fmt::format("mov.b32 %wm_low, {{{0}, {0}}};", name);
    if (bits == 32) code += fmt::format("mov.b32 %wm_low, {};", name);
    if (bits == 64) code += fmt::format("mov.b64 {{%wm_low, %wm_high}}, {};", name);
    if (bits == 64 && !is_bracketed(source)) code += " xor.b32 %wm_low, %wm_low, %wm_high;";
    code += " xor.b32 %wm_sum, %wm_sum, %wm_low;\n";
  }
  return code;
}

std::string low_into(const std::string& result, unsigned bits) {
  if (bits == 16) return fmt::format("{{ .reg .b16 %wm_rest; mov.b32 {{%wm_rest, {}}}, %wm_low; }}\n", result);
  if (bits == 64) return fmt::format("mov.b64 {}, {{%wm_low, %wm_low}};\n", result);
  return bits == 32 ? fmt::format("mov.b32 {}, %wm_low;\n", result) : "";
}

/// Each result depends on %wm_sum. They differ, or the assembler would merge what is computed from them.
std::string make_up_results(const Program& program, std::size_t site, std::uint32_t first, std::uint32_t step) {
  std::string code;
  for (const std::string& result : results_of(program.at(site))) {
    // The two integer pipes take turns.
    first += step;
    code += site % 2 == 0 ? fmt::format("lop3.b32 %wm_low, %wm_sum, %wm_zero, {}, 0xea;\n", first)
                          : fmt::format("mad.lo.u32 %wm_low, %wm_sum, %wm_zero, {};\n", first);
    code += low_into(result, program.bits_of(site, result));
  }
  return code;
}

constexpr std::uint32_t real_one = std::bit_cast<std::uint32_t>(1.0F);

std::string_view unguarded(const Statement& instruction) {
  return std::string_view(instruction.text).substr(instruction.text.find(instruction.mnemonic()));
}

std::string made_up_load(const Program& program, std::size_t site) {
  const Statement& load = program.at(site);
  // A few values in turn stand for a tile in shared memory, so that they can stay in registers.
  const auto number = static_cast<std::uint32_t>(8 * (access_of(load)->space == Space::shared ? site % 8 : site));
  return fmt::format("{}mov.b32 %wm_sum, 0;\n{}{}}}", scratch, mix_sources(program, site),
                     make_up_results(program, site, number + (load.has("f32 f64") ? real_one : 0), 1));
}

std::string atomic_result(const Program& program, std::size_t site, std::uint64_t bound) {
  const Statement& atomic = program.at(site);
  if (results_of(atomic).size() != 1) return "";
  const std::string& result = atomic.operands.front();
  const unsigned bits = program.bits_of(site, result);
  // A compare-and-swap always wins.
  if (atomic.has("cas")) return fmt::format("mov.b{} {}, {};\n", bits, result, atomic.operands.at(2));
  const std::uint64_t mask = std::bit_floor(std::clamp<std::uint64_t>(bound, 1, 1 << 30)) - 1;
  return fmt::format("and.b32 %wm_low, %wm_thread, {};\n{}", mask,
                     bits == 64 ? fmt::format("mov.b64 {}, {{%wm_low, 0}};\n", result) : low_into(result, bits));
}

}  // namespace

std::optional<Rewrite> coalesced(const Program& program, std::size_t site, Region region) {
  const MemoryAccess access = access_of(program.at(site)).value();
  if (region.bytes < 64 * std::uint64_t{access.bytes} + 128) return std::nullopt;
  const std::uint64_t start = rounded_up(region.start, 128);
  const std::uint64_t places = std::min<std::uint64_t>((region.bytes - 128) / access.bytes, 1 << 30) / 32 * 32;
  // The accesses of one buffer share a cursor, so that each goes on where the last one stopped.
  const std::string cursor =
      fmt::format("%wm_{}{}_{:x}", access.kind == AccessKind::load ? 'r' : 'w', access.bytes, start);
  const auto readdress = [=](Address& address) {
    return take_over(address, "%wm_next", 0) + fmt::format(R"({{ .reg .b32 %wm_a;
cvt.u32.u64 %wm_a, %wm_next; lop3.b32 %wm_a, %wm_a, %wm_zero, {0}, 0xea; mad.wide.u32 %wm_next, %wm_a, {1}, {2};
add.u32 {0}, {0}, {0}_step; sub.u32 %wm_a, {0}, {3}; min.u32 {0}, {0}, %wm_a; }}
)",
                                                           cursor, access.bytes, start, places);
  };
  return Rewrite{
      site,
      {},
      readdress,
      fmt::format(".reg .b32 {0}, {0}_step;\n{1}{2}", cursor, by_constant("rem", cursor, "%wm_thread", places),
                  by_constant("rem", cursor + "_step", "%wm_threads", places))};
}

Rewrite aligned(const Program& program, std::size_t site) {
  return {site, {}, [bytes = access_of(program.at(site))->bytes](Address& address) {
            return take_over(address, "%wm_aligned", address.offset & ~std::int64_t{31}) +
                   fmt::format(R"({{ .reg .b32 %wm_a, %wm_low, %wm_high;
mov.b64 {{%wm_low, %wm_high}}, %wm_aligned; mad.lo.s32 %wm_a, %wm_lane, -{}, %wm_low; and.b32 %wm_a, %wm_a, 31;
sub.u32 %wm_low, %wm_low, %wm_a; mov.b64 %wm_aligned, {{%wm_low, %wm_high}}; }}
)",
                               bytes);
          }};
}

Rewrite without_conflicts(const Program& program, std::size_t site, std::uint32_t bytes) {
  if (const Statement& load = program.at(site); load.is("wmma")) {
    // Rows that are 16 bytes closer fall on the next banks.
    return {site, fmt::format("{{ .reg .b32 %wm_stride; sub.u32 %wm_stride, {}, 8;\n{}, %wm_stride; }}",
                              load.operands.back(), load.text.substr(0, load.text.rfind(',')))};
  }
  return {site, {}, [bytes](Address& address) {
            return take_over(address, "%wm_banked", address.offset) + fmt::format(R"({{ .reg .b32 %wm_a, %wm_b;
cvt.u32.u64 %wm_a, %wm_banked; and.b32 %wm_a, %wm_a, -128; mul.lo.u32 %wm_b, %wm_lane, {};
and.b32 %wm_b, %wm_b, 127; or.b32 %wm_a, %wm_a, %wm_b; cvt.u64.u32 %wm_banked, %wm_a; }}
)",
                                                                                  std::max(bytes, 4U));
          }};
}

Rewrite at_one_address(std::size_t site, std::uint64_t target) {
  return {site, {}, [target](Address& address) {
            return take_over(address, "%wm_one", 0) + fmt::format(R"({{ .reg .b32 %wm_a;
cvt.u32.u64 %wm_a, %wm_one; lop3.b32 %wm_a, %wm_a, %wm_zero, {}, 0xea; cvt.u64.u32 %wm_one, %wm_a; }}
)",
                                                                  target);
          }};
}

std::optional<Rewrite> cached(const Program& program, std::size_t site, Region region) {
  // Loads fit L1. Stores, and loads with .cg, pass through to L2, where they must not all meet on a few lines.
  const MemoryAccess access = access_of(program.at(site)).value();
  const std::int64_t window = access.kind == AccessKind::load && !program.at(site).has("cg") ? 16 << 10 : 1 << 20;
  if (region.bytes < 3 * static_cast<std::uint64_t>(window)) return std::nullopt;
  const std::uint64_t start = rounded_up(region.start, static_cast<std::uint64_t>(window));
  return Rewrite{site, {}, [=](Address& address) {
                   const bool near = address.offset >= 0 && address.offset + access.bytes <= window;
                   return take_over(address, "%wm_near", near ? address.offset : 0) +
                          fmt::format("and.b64 %wm_near, %wm_near, {}; or.b64 %wm_near, %wm_near, {};\n", window - 1,
                                      start);
                 }};
}

Rewrite dropped(const Program& program, std::size_t site, std::uint64_t bound) {
  const Statement& instruction = program.at(site);
  if (instruction.is("ld ldmatrix wmma")) return {site, made_up_load(program, site)};
  return {site, fmt::format(
                    "{}mov.b32 %wm_sum, 0;\n{}and.b32 %wm_sum, %wm_sum, %wm_zero; setp.ne.u32 %wm_never, %wm_sum, "
                    "0;\n{}@%wm_never {} }}",
                    scratch, mix_sources(program, site), atomic_result(program, site, bound), unguarded(instruction))};
}

Rewrite in_register(const Program& program, std::size_t site) {
  const Statement& instruction = program.at(site);
  const std::string last = instruction.is("ld")
                               ? make_up_results(program, site, instruction.has("f32 f64") ? real_one : 0, 0)
                               : "mov.b32 %wm_local, %wm_sum;";
  return {site,
          fmt::format("{}mov.b32 %wm_sum, %wm_local;\n{}{} }}", scratch, mix_sources(program, site), last),
          {},
          ".reg .b32 %wm_local; mov.b32 %wm_local, %wm_zero;"};
}

Rewrite unaliased(const Program& program, std::size_t site) {
  const Statement& instruction = program.at(site);
  if (instruction.is("ld")) return {site, replaced(instruction.text, "ld.global.", "ld.global.nc.")};
  return {site,
          fmt::format("@%wm_stores {}", unguarded(instruction)),
          {},
          ".reg .pred %wm_stores; setp.ne.u32 %wm_stores, %wm_zero, 0;"};
}

}  // namespace warpmeter::ptx
