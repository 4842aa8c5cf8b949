#include "ptx/launch_hints.hpp"

#include <algorithm>

#include "ptx/syntax.hpp"

namespace warpmeter::ptx {
namespace {

/// The registers that a special one, such as %tid.x, is moved to.
std::vector<std::string> copies_of(const Statements& statements, const std::string& special, std::size_t axis) {
  std::vector<std::string> copies;
  for (const Statement& statement : statements) {
    if (statement.operands.size() != 2 || !statement.is("mov cvt")) continue;
    const std::string& from = statement.operands[1];
    if (from == special + "." + "xyz"[axis] || std::ranges::count(copies, from) > 0)
      copies.push_back(statement.operands[0]);
  }
  return copies;
}

/// Cooperative groups fold x, y and z into one rank, which suits any shape. The sign is z times the length of y.
bool is_flattened(const Statements& statements, const std::string& index, const std::string& length) {
  const std::vector<std::string> z = copies_of(statements, index, 2);
  const std::vector<std::string> y_length = copies_of(statements, length, 1);
  return std::ranges::any_of(statements, [&](const Statement& statement) {
    const auto uses = [&](const auto& any) {
      return std::ranges::find_first_of(statement.operands, any) != statement.operands.end();
    };
    return statement.is("mul mad") && uses(z) && uses(y_length);
  });
}

std::uint64_t tile_of(const Statements& statements, const std::vector<std::string>& block_index) {
  std::uint64_t tile = 0;
  for (const Statement& statement : statements) {
    if (statement.operands.size() < 3 || std::ranges::count(block_index, statement.operands[1]) == 0) continue;
    const auto literal = static_cast<std::uint64_t>(integer_in(statement.operands[2]));
    std::uint64_t factor = 0;
    if (statement.opcode == "shl" && literal > 0 && literal < 16) factor = std::uint64_t{1} << literal;
    // A wide product turns an index into bytes.
    if (statement.is("mul mad") && statement.has("lo")) factor = literal;
    if (factor > 1 && factor < 65536 && (tile == 0 || factor < tile)) tile = factor;
  }
  return tile;
}

/// Whether the block's index is multiplied by the block's length, or a multiple of one by a multiple of the other.
bool steps_by_block(const Statements& statements, std::vector<std::string> index, std::vector<std::string> length) {
  for (const Statement& statement : statements) {
    if (statement.operands.size() < 3 || !statement.is("mul mad shl add")) continue;
    const auto factors = std::span(statement.operands).subspan(1, 2);
    const bool of_index = std::ranges::find_first_of(factors, index) != factors.end();
    const bool of_length = std::ranges::find_first_of(factors, length) != factors.end();
    if (of_index && of_length && statement.is("mul mad")) return true;
    if (of_index != of_length && !statement.operands[2].starts_with('%'))
      (of_index ? index : length).push_back(statement.operands[0]);
  }
  return false;
}

std::optional<Dim3> bound_of(const Statements& statements, std::string_view directive) {
  const auto found = std::ranges::find(statements, directive, &Statement::opcode);
  if (found == statements.end()) return std::nullopt;
  Dim3 sides{1, 1, 1};
  for (std::size_t i = 0; i < std::min(sides.size(), found->operands.size()); ++i)
    sides.at(i) = static_cast<std::uint64_t>(std::max<std::int64_t>(1, integer_in(found->operands[i])));
  return sides;
}

std::vector<Dim3> usual_blocks(std::size_t rank) {
  if (rank == 1) return {{256, 1, 1}, {128, 1, 1}, {64, 1, 1}, {32, 1, 1}};
  if (rank == 2) return {{16, 16, 1}, {32, 8, 1}, {8, 8, 1}, {4, 4, 1}};
  return {{16, 4, 4}, {8, 8, 4}, {4, 4, 4}};
}

/// A thread may take several rows, or several elements, of its block's tile.
std::vector<Dim3> tile_blocks(const Dim3& tile, std::size_t rank) {
  Dim3 block{1, 1, 1};
  std::copy_n(tile.begin(), rank, block.begin());
  std::vector<Dim3> blocks;
  for (; volume(block) >= 32; block.at(rank - 1) /= 2) blocks.push_back(block);
  return blocks;
}

}  // namespace

LaunchHints launch_hints(const Code& code) {
  const Statements statements = parse(code.ptx);
  LaunchHints hints;
  std::size_t block_rank = 0;
  const bool flat_grid = is_flattened(statements, "%ctaid", "%nctaid");
  const bool flat_block = is_flattened(statements, "%tid", "%ntid");
  for (std::size_t axis = 0; axis < (flat_grid ? 1U : 3U); ++axis) {
    const std::vector<std::string> block_index = copies_of(statements, "%ctaid", axis);
    if (axis > 0 && flat_block && block_index.empty()) continue;
    if (!copies_of(statements, "%tid", axis).empty()) block_rank = axis + 1;
    hints.spreads.at(axis) = !block_index.empty();
    if (block_rank > axis || !block_index.empty()) hints.rank = axis + 1;
    // The threads of a matrix's tile may go through it in steps of their block's sides.
    const std::vector<std::string> length = copies_of(statements, "%ntid", axis);
    if (length.empty() ||
        (!copies_of(statements, "%tid", 1).empty() && !steps_by_block(statements, block_index, length)))
      hints.tile.at(axis) = tile_of(statements, block_index);
  }
  // A kernel that asks for no index at all is launched like its neighbours.
  if (block_rank == 0 && hints.rank == 1) hints.spreads[0] = true;
  block_rank = std::max<std::size_t>(block_rank, 1);
  if (const auto required = bound_of(statements, ".reqntid")) {
    hints.blocks = {*required};
    return hints;
  }
  hints.blocks = tile_blocks(hints.tile, block_rank);
  const auto most = bound_of(statements, ".maxntid");
  if (most && block_rank == 1) hints.blocks.insert(hints.blocks.begin(), *most);
  std::ranges::copy(usual_blocks(block_rank), std::back_inserter(hints.blocks));
  // A block has 65536 registers, which a thread gets in eights, and 1024 threads at most.
  const double limit = most ? volume(*most) : 65536.0 / std::max((code.registers + 7) / 8 * 8, 64U);
  std::erase_if(hints.blocks, [&](const Dim3& block) { return volume(block) > limit; });
  if (hints.blocks.empty()) hints.blocks = {most.value_or(Dim3{32, 1, 1})};
  return hints;
}

}  // namespace warpmeter::ptx
