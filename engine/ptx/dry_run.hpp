#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/code.hpp"
#include "model/launch.hpp"

namespace warpmeter::ptx {

/// Guessed integer inputs go no higher, so that they are safe as indices.
constexpr std::uint64_t largest_guessed_integer = 255;

struct MemoryUse {
  bool read = false;
  bool written = false;
  std::uint64_t reach = 0;         ///< Bytes from the start to the end of the furthest access.
  std::uint64_t thread_bytes = 0;  ///< The most that one thread loads, or stores.
};

struct Footprint {
  std::map<std::string, MemoryUse> memory;  ///< By the name in [args].
  std::uint64_t dynamic_shared_bytes = 0;
  bool faults = false;   ///< A thread left a __shared__ array, or failed an assert.
  bool endless = false;  ///< A thread was given up, so the rest is incomplete.
};

/// Follows the integer arithmetic of a few threads from the corners of a launch, to see where they read and write.
/// It skips calls and floating point, so it is evidence for a guess and never a proof.
/// `numbers` holds the integer arguments and variables, by the name in [args].
Footprint dry_run(const Code& code, const Dim3& grid, const Dim3& block,
                  const std::map<std::string, std::uint64_t>& numbers);

}  // namespace warpmeter::ptx
