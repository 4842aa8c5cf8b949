#include "isa/occupancy.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "ptx/syntax.hpp"
#include "text/strings.hpp"

namespace warpmeter::isa {
namespace {

constexpr std::uint64_t warp_size = 32;

std::uint64_t rounded_up(std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit * unit; }

constexpr std::uint64_t all_barriers = 16;

/// For `bar.sync 3, 64;` 4. In `bar.red` the barrier is the second operand.
std::uint64_t barriers_in(const ptx::Statement& statement) {
  if (!statement.is("bar barrier") || statement.has("warp cluster")) return 0;
  const std::size_t place = statement.has("red") ? 1 : 0;
  const std::string_view name = place < statement.operands.size() ? statement.operands[place] : std::string_view();
  std::uint8_t number = 0;
  const bool literal = std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc();
  return literal && !name.starts_with("0x") ? std::min<std::uint64_t>(number + 1, all_barriers) : all_barriers;
}

/// As NVIDIA's cuda_occupancy.h has it: from Hopper on an SM has two barriers for each block that it can hold, and
/// only one in GeForce and embedded chips.
std::uint64_t blocks_by_barriers(const Device& device, const Code& code) {
  const std::uint64_t used = device.capability >= 90 ? barriers_of(code) : 0;
  const bool few = device.capability == 101 || device.capability == 110 || device.capability >= 120;
  return used == 0 ? device.blocks_per_sm : device.blocks_per_sm * (few ? 1 : 2) / used;
}

}  // namespace

std::uint64_t barriers_of(const Code& code) {
  std::uint64_t barriers = 0;
  for (const PtxLine& line : code.ptx) {
    // Each point of a sweep asks, so only these lines are parsed.
    if (!contains(line.text, "bar")) continue;
    for (const ptx::Statement& statement : ptx::parse(line.text)) barriers = std::max(barriers, barriers_in(statement));
  }
  return barriers;
}

std::optional<Occupancy> occupancy_of(const Device& device, const Code& code, const Shape& shape) {
  const double threads = volume(shape.block);
  if (threads < 1 || threads > device.threads_per_block || device.threads_per_sm < warp_size) return std::nullopt;
  const std::uint64_t warps = rounded_up(static_cast<std::uint64_t>(threads), warp_size) / warp_size;
  const std::uint64_t warps_per_sm = device.threads_per_sm / warp_size;
  // Each of an SM's four schedulers has a quarter of the registers, and hands them out 256 at a time.
  const std::uint64_t warp_registers = rounded_up(std::max(code.registers, 1U) * warp_size, 256);
  const std::uint64_t warps_by_registers = 4 * (device.registers_per_sm / 4 / warp_registers);
  const std::uint64_t shared = rounded_up(code.shared_bytes + shape.shared_bytes + device.reserved_shared_bytes,
                                          device.capability >= 80 ? 128 : 256);
  const std::array<std::uint64_t, 5> blocks{warps_per_sm / warps, device.blocks_per_sm, warps_by_registers / warps,
                                            shared == 0 ? device.blocks_per_sm : device.shared_bytes_per_sm / shared,
                                            blocks_by_barriers(device, code)};
  const auto* fewest = std::ranges::min_element(blocks);
  if (*fewest == 0) return std::nullopt;
  return Occupancy{*fewest,
                   static_cast<double>(*fewest * warps) / static_cast<double>(warps_per_sm),
                   static_cast<OccupancyLimit>(fewest - blocks.begin()),
                   volume(shape.grid) < static_cast<double>(*fewest * device.sm_count),
                   warps,
                   warps * warp_registers,
                   shared};
}

}  // namespace warpmeter::isa
