#pragma once

#include <functional>

#include "model/counts.hpp"
#include "model/launch.hpp"
#include "ptx/program.hpp"

/// Cuts: rewrites that remove one cost and keep the rest. Each keeps using what the instruction used, through
/// %wm_zero, so that the assembler cannot delete the work that led up to it.
namespace warpmeter::ptx {

/// What a cut does to one instruction. With neither a text nor an address, it only marks it as part of the cost.
struct Rewrite {
  std::size_t site = 0;
  std::optional<std::string> text;  ///< In its place. Of stacked cuts, the last holds.
  /// Changes its address, and returns the code that computes that. Stacked cuts apply in turn.
  std::function<std::string(Address&)> readdress;
  std::string prologue;  ///< What that code needs at the start of each function.
};

struct CutProgram {
  Statements module;
  std::vector<std::size_t> orphans;  ///< Sites that are no part of the cut, and whose results it has left unused.
};

/// With `frees_registers`, the kernels lose their launch bounds.
CutProgram apply_cuts(const Program& program, std::span<const Rewrite> rewrites, bool frees_registers);

/// Device memory that a rewritten address may lead to.
struct Region {
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
};

// Accesses (access_cuts.cpp). Those that return nothing do not suit that instruction or region.

/// Streams through the region in the order of the threads, so that it moves as many bytes as it used.
std::optional<Rewrite> coalesced(const Program& program, std::size_t site, Region region);
/// Moves each run of consecutive addresses back to the start of a sector.
Rewrite aligned(const Program& program, std::size_t site);
/// Gives each lane its own banks, for accesses of that many bytes. It may reach up to a row of banks further.
Rewrite without_conflicts(const Program& program, std::size_t site, std::uint32_t bytes);
constexpr std::uint64_t bank_row_bytes = 128;
Rewrite at_one_address(std::size_t site, std::uint64_t target);
/// Folds the addresses into a window of the region that a cache holds.
std::optional<Rewrite> cached(const Program& program, std::size_t site, Region region);
/// A load gives made-up values, and a store, a copy or an atomic never happens. An atomic returns a number under
/// `bound`.
Rewrite dropped(const Program& program, std::size_t site, std::uint64_t bound = 0);
/// An access of local memory uses one register in its place.
Rewrite in_register(const Program& program, std::size_t site);
/// A load may pass stores, and a store that a later one overwrites is left out, as with __restrict__.
Rewrite unaliased(const Program& program, std::size_t site);

// Arithmetic and control (instruction_cuts.cpp, math_cut.cpp).

/// Code for `div` or `rem` of an unsigned number by a constant. The assembler would not make that a multiply.
std::string by_constant(std::string_view opcode, std::string_view result, std::string_view number,
                        std::uint64_t divisor, unsigned bits = 32);
/// By the constant, where the divisor is always that; otherwise approximately.
Rewrite without_division(const Program& program, std::size_t site, std::optional<std::uint64_t> divisor);
std::optional<Rewrite> in_single_precision(const Program& program, std::size_t site);
Rewrite in_32_bits(const Program& program, std::size_t site);
/// A multiply-add passes its sum on as it is.
Rewrite without_product(const Program& program, std::size_t site);
inline Rewrite without_barrier(std::size_t site) { return {site, ""}; }
/// The whole warp goes where one of its lanes does, and each warp follows another lane.
Rewrite following_one_lane(const Program& program, std::size_t site);
/// Each block does the work of another: `columns` blocks that start together lie evenly apart in the grid.
std::vector<Rewrite> blocks_in_columns(const Program& program, const Dim3& grid, std::uint64_t columns);
/// Each result of the math functions on that line comes from one special-function instruction for each. `counts` are
/// beside the sites.
std::vector<Rewrite> without_math(const Program& program, std::span<const Executions> counts, std::size_t function,
                                  SourceLine line);

}  // namespace warpmeter::ptx
