#pragma once

#include <span>
#include <string>
#include <vector>

#include "guess/argument_guess.hpp"
#include "guess/stated_launch.hpp"
#include "ptx/launch_hints.hpp"

namespace warpmeter::guess {

/// The form of a kernel's problem. Kernels of one form get the same sizes, so that they do the same work.
struct Domain {
  std::size_t rank = 1;
  bool named_sides = false;  ///< It takes a width and a height, where a square takes one n.

  auto operator<=>(const Domain&) const = default;
};

/// A number that a kernel takes, or reads from a variable.
struct Slot {
  std::string name;
  Scalar scalar = Scalar::i32;
  Role role = Role::unknown;
};

/// A launch for one kernel, and what a dry run of it touched.
struct KernelGuess {
  const Code* code = nullptr;
  std::vector<StatedLaunch> launches;  ///< The source's own.
  StatedLaunch stated;                 ///< The one of those that says most.
  ptx::LaunchHints hints;
  Domain domain;
  std::vector<Slot> slots;
  std::uint64_t side = 0;
  Dim3 block{1, 1, 1};
  bool block_per_row = false;
  bool grid_is_stated = false;
  std::uint64_t per_thread = 1;  ///< The elements that a thread covers.
  bool counts_vectors = false;   ///< Its size counts vectors of that many, where its rivals count their numbers.
  ptx::Footprint footprint;

  [[nodiscard]] std::uint64_t elements() const;
  [[nodiscard]] Role role(const std::string& name) const;
};

/// Finds sizes and blocks with which the kernels stay inside their memory, and end soon. Each comes with its `code`
/// and its `launches`.
std::vector<KernelGuess> guess_kernels(std::vector<KernelGuess> guesses);

/// The sizes, written with these names for the sides.
Extents extents_of(const Domain& domain, std::array<Expression, 3> sides);
/// The number of elements, as a product.
Expression elements_of(const Domain& domain, const Extents& extents);
/// An argument's value: what the source states, or else a guess.
Expression number_for(const KernelGuess& guess, const std::string& name, const Extents& extents, const NumberOf& other);
/// The source's own grid, or else one that covers the problem, whatever the block.
std::vector<Expression> grid_of(const KernelGuess& guess, const Extents& extents, const NumberOf& number_of);

}  // namespace warpmeter::guess
