#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <string>
#include <vector>

#include "explain/comparison.hpp"
#include "explain/finding.hpp"

namespace warpmeter::explain {

/// The unit that executes an instruction.
enum class Pipe : std::uint8_t { fp32, fp64, fp16, multiply, logic, special, memory, tensor, none };
constexpr auto enum_names(Pipe) {
  return spelled("FP32", "FP64", "FP16", "integer multiply", "integer and logic", "special-function", "load/store",
                 "tensor", "");
}

/// What an instruction is there for. It may be several of these.
enum class Role : std::uint8_t { loop, back_branch, division, math, fp64, widening, indexed, effect };

/// An instruction that ran; or, where nothing was run, one of the listing.
struct Step {
  std::uint32_t index = 0;
  std::string opcode;
  InstructionClass kind = InstructionClass::other;
  Pipe pipe = Pipe::none;
  std::bitset<8> roles;
  bool on_shared = false;  ///< It reads, writes or updates shared memory.
  SourceLine source;
  double warps = 0;
  double lanes = 0;   ///< Those whose predicate was true.
  double length = 1;  ///< The machine instructions that it stands for: more than one for a division in PTX.
  double turns = 0;   ///< Sectors of global or local memory, or turns of shared memory.
  double wasted_turns = 0;
  std::size_t launch = 0;  ///< Whose code `index` is into.

  [[nodiscard]] bool is(Role role) const { return roles[static_cast<std::size_t>(role)]; }
  void mark(Role role, bool on = true) { roles[static_cast<std::size_t>(role)] = on || is(role); }
};

using StepFilter = std::function<bool(const Step&)>;
StepFilter with(Role role);
StepFilter of(InstructionClass kind);

enum class Basis : std::uint8_t { sass, ptx, listing };

/// What one variant executed, in one form whether it was counted as SASS or as PTX.
struct Work {
  Basis basis = Basis::listing;
  std::vector<Step> steps;

  [[nodiscard]] double sum(double Step::* field, const StepFilter& filter = {}) const;
  [[nodiscard]] double warps(const StepFilter& filter = {}) const { return sum(&Step::warps, filter); }
  /// The few source lines on which the steps weigh most.
  [[nodiscard]] std::vector<Place> places(const StepFilter& filter, double Step::* weight = &Step::warps) const;
  /// The opcode that these steps ran most.
  [[nodiscard]] std::string commonest(const StepFilter& filter) const;
};

Work work_of(const Row& row);
/// Beside its rows.
std::vector<Work> work_of(const Comparison& comparison);

}  // namespace warpmeter::explain
