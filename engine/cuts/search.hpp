#pragma once

#include <array>
#include <set>

#include "model/cuts.hpp"

/// Which cuts lead from a slower variant to a faster one. The worker asks these functions which runs they still need,
/// and whoever reads the result asks them again for the answer.
namespace warpmeter::cuts {

struct Side {
  const CutStudy* study = nullptr;
  double ns = 0;
};

/// The runs that the slower and the faster variant lack.
using Wanted = std::array<std::set<Selection>, 2>;

struct LineSaving {
  std::uint32_t suspect = 0;
  double ns = 0;
  bool alone = true;  ///< False where it was cut together with other lines, and this is its share.
};

/// The suspects of one kind, cut together.
struct Saving {
  CutKind kind = CutKind::cached;
  Selection cut;                  ///< Of the slower variant. Empty where only the faster one was changed.
  double ns = 0;                  ///< Of the gap, with the steps before it taken.
  double alone_ns = 0;            ///< Without them.
  bool shared = false;            ///< The faster variant gains from the same cut, and only the difference is counted.
  std::vector<LineSaving> lines;  ///< Its parts, the largest first.
};

struct Path {
  std::vector<Saving> steps;
  std::vector<Saving> cleared;  ///< Costs that the slower has more of, and whose cuts save nothing.
  std::set<CutKind> settled;    ///< Those of which the runs have shown how much of the gap they are.
};

/// With `wanted`, it stops where runs are missing and adds them there. Without, it does with those that there are.
/// `memory_too` also tries the cuts that would shorten most kernels: dropped accesses, and memory that hits the cache.
Path path_between(Side slow, Side fast, bool memory_too, Wanted* wanted = nullptr);

/// What each kind of cut saves one variant by itself, the most first.
std::vector<Saving> savings_of(Side side, std::set<Selection>* wanted = nullptr);

}  // namespace warpmeter::cuts
