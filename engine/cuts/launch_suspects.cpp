// Experiments on the launch, and on how many registers a thread has.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cuts/survey.hpp"
#include "isa/occupancy.hpp"

namespace warpmeter::cuts {
namespace {

constexpr std::uint32_t most_registers = 255;
/// Registers are handed out in eights.
constexpr std::uint32_t register_step = 8;

std::uint64_t blocks_on_an_sm(const Survey& survey, std::size_t launch, std::uint32_t registers = 0) {
  Code code = *survey.codes[launch];
  if (registers != 0) code.registers = registers;
  const auto occupancy = isa::occupancy_of(*survey.device, code, survey.launches[launch].shape);
  return occupancy ? occupancy->blocks_per_sm : 0;
}

double warps_of_a_block(const Shape& shape) { return std::ceil(volume(shape.block) / 32); }

/// Of the blocks that fit on an SM, those that the grid has.
std::uint64_t blocks_wanted(const Survey& survey, std::size_t launch) {
  const double rounds = std::ceil(volume(survey.launches[launch].shape.grid) / survey.device->sm_count);
  return std::min(blocks_on_an_sm(survey, launch), static_cast<std::uint64_t>(rounds));
}

void suspect_registers(const Survey& survey, Suspects& suspects) {
  const Code& code = *survey.codes.front();
  const Shape& shape = survey.launches.front().shape;
  if (code.spill_store_bytes > 0) {
    std::uint32_t registers = most_registers;
    while (registers > code.registers && blocks_on_an_sm(survey, 0, registers) == 0)
      registers = (registers - 1) / register_step * register_step;
    if (registers > code.registers)
      suspects.add_experiment(CutKind::spills, code.spill_store_bytes * volume(shape.grid) * volume(shape.block),
                              {.registers = registers});
    return;
  }
  const std::uint64_t blocks = blocks_on_an_sm(survey, 0);
  if (volume(shape.grid) <= static_cast<double>(blocks * survey.device->sm_count)) return;
  for (std::uint32_t registers = code.registers / register_step * register_step; registers >= 32;
       registers -= register_step) {
    if (2 * blocks_on_an_sm(survey, 0, registers) < 3 * blocks) continue;
    suspects.add_experiment(CutKind::more_warps, 1, {.registers = registers}, fmt::format("{} registers", registers));
    return;
  }
}

bool strides_by_grid(const ptx::Program& program) {
  for (std::size_t site = 0; site < program.sites().size(); ++site) {
    if (std::ranges::count(program.at(site).operands, "%nctaid.x") > 0 && program.steers_a_loop(site)) return true;
  }
  return false;
}

void suspect_grid(const Survey& survey, Suspects& suspects) {
  const Dim3& grid = survey.launches.front().shape.grid;
  const std::uint64_t blocks = grid[0] * grid[1] * grid[2];
  const std::uint64_t room = blocks_on_an_sm(survey, 0) * survey.device->sm_count;
  if (blocks == grid[0] && blocks < 2 * room && strides_by_grid(*survey.program))
    suspects.add_experiment(CutKind::more_blocks, 1, {.blocks = 4 * room}, fmt::format("{} blocks", 4 * room));
  // The order matters where blocks come one after another, and ask for more than they have.
  double bytes = 0;
  for (const SurveyedBuffer& buffer : survey.buffers) bytes += static_cast<double>(buffer.region.bytes);
  if (blocks < 2 * room || 32 * suspects.facts.global_sectors < 1.5 * bytes) return;
  std::uint64_t few = 16;
  while (blocks % few != 0) --few;
  const auto add = [&](std::uint64_t columns, const char* order) {
    if (columns > 1 && columns < blocks)
      suspects.add_experiment(CutKind::block_order, 1, {ptx::blocks_in_columns(*survey.program, grid, columns)}, order);
  };
  add(grid[1], "y before x");
  add(few, "far apart");
  if (grid[1] == 1) add(blocks / few, "interleaved");
}

/// Dynamic shared memory that nothing uses keeps further blocks out.
void add_fewer_warps(const Survey& survey, std::span<const double> rivals_warps, Suspects& suspects) {
  const Device& device = *survey.device;
  const Shape& shape = survey.launches.front().shape;
  const std::uint64_t taken = survey.codes.front()->shared_bytes + shape.shared_bytes + device.reserved_shared_bytes;
  for (const double warps : std::set(rivals_warps.begin(), rivals_warps.end())) {
    const double blocks = std::max(1.0, std::ceil((warps / warps_of_a_block(shape)) - 0.2));
    const std::uint64_t each = (device.shared_bytes_per_sm / static_cast<std::uint64_t>(blocks + 1)) + 256;
    if (blocks * warps_of_a_block(shape) < 0.75 * suspects.facts.resident_warps && each > taken)
      suspects.add_experiment(CutKind::fewer_warps, warps, {.more_shared_bytes = each - taken});
  }
}

}  // namespace

double resident_warps(const Survey& survey) {
  const auto largest = std::ranges::max_element(
      survey.launches, {}, [](const Launch& each) { return volume(each.shape.grid) * volume(each.shape.block); });
  const auto room =
      static_cast<double>(blocks_on_an_sm(survey, static_cast<std::size_t>(largest - survey.launches.begin())));
  return std::min(room, volume(largest->shape.grid) / survey.device->sm_count) * warps_of_a_block(largest->shape);
}

std::uint32_t register_room(const Survey& survey) {
  std::uint32_t room = most_registers;
  for (std::size_t launch = 0; launch < survey.launches.size(); ++launch) {
    const Code& code = *survey.codes[launch];
    if (code.spill_store_bytes > 0) room = std::min(room, code.registers);
    const std::uint64_t wanted = blocks_wanted(survey, launch);
    while (room > code.registers && blocks_on_an_sm(survey, launch, room) < wanted)
      room = std::max(code.registers, (room - 1) / register_step * register_step);
  }
  return room;
}

void suspect_launch(const Survey& survey, std::span<const double> rivals_warps, Suspects& suspects) {
  suspects.facts.resident_warps = resident_warps(survey);
  if (survey.launches.size() > 1) return;
  suspect_registers(survey, suspects);
  suspect_grid(survey, suspects);
  add_fewer_warps(survey, rivals_warps, suspects);
}

}  // namespace warpmeter::cuts
