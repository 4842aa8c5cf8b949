#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/experiment.hpp"
#include "model/types.hpp"
#include "ptx/dry_run.hpp"

namespace warpmeter::guess {

/// What a number is for, as far as its name and type tell.
enum class Role : std::uint8_t { width, height, depth, size, pitch, trips, off, one, few, bins, real, unknown };

constexpr bool is_size(Role role) { return role <= Role::size; }

/// `name` is as in [args]: "n", "image.width".
Role role_of(std::string_view name, Scalar scalar);

/// The sizes of a problem.
struct Extents {
  Expression size;
  std::array<Expression, 3> sides;
};

Expression guess_number(Role role, Scalar scalar, const Extents& extents);

/// Random numbers for an input, and zeros for an output. Where `use` shows no access, the name decides.
BufferSpec guess_fill(std::string_view name, const Layout& element, const ptx::MemoryUse& use);

}  // namespace warpmeter::guess
