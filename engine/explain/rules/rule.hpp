#pragma once

#include <fmt/core.h>

#include "explain/bounds.hpp"
#include "explain/replay.hpp"
#include "isa/occupancy.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

/// What the rules share. A rule is one function that looks for one finding.
namespace warpmeter::explain {

/// A variant, with all that is derived from it once.
struct Subject {
  const Row* row = nullptr;
  Work work;
  Bounds bounds;
  std::optional<isa::Occupancy> occupancy;

  [[nodiscard]] std::string name() const { return in_quotes(row->variant->name); }
  [[nodiscard]] const Code& code() const { return *row->code(); }
  [[nodiscard]] const Shape& shape() const { return row->point->shape; }
  [[nodiscard]] double threads() const { return volume(shape().grid) * volume(shape().block); }
  [[nodiscard]] double ns() const { return row->figures.time_ns ? row->figures.time_ns->value : 0; }
  [[nodiscard]] bool counted() const { return work.basis != Basis::listing; }
  [[nodiscard]] double count(const char* id) const { return counter(*row->point, id).value_or(0); }
  /// A kernel that is given nothing was meant to be empty. It has lost no work, and any other is slower for no one
  /// cause.
  [[nodiscard]] bool is_yardstick() const {
    return !is_prebuilt(code()) && code().parameters.empty() && code().symbols.empty();
  }
  /// "warp instructions", or "PTX instructions" where those are what was counted.
  [[nodiscard]] std::string unit() const { return work.basis == Basis::ptx ? "PTX instructions" : "warp instructions"; }
};

/// The variants that ran, or where there is no GPU compiled, without the trials. `work` is beside the rows.
std::vector<Subject> subjects_of(const Result& result, const Comparison& comparison, std::vector<Work> work);

using Found = std::optional<Finding>;

/// A variant, and a faster one. Without that, the question is what fault takes up the variant's own time.
struct Pair {
  const Result* result = nullptr;
  const Subject* slow = nullptr;
  const Subject* fast = nullptr;
  bool proven = false;  ///< A cut has shown the fault, so a rule need only describe it.

  [[nodiscard]] const Device& device() const { return *result->device; }
  [[nodiscard]] double gap_ns() const { return slow->ns() - (fast != nullptr ? fast->ns() : 0); }
  [[nodiscard]] bool is_comparable() const {
    return slow->counted() && slow->work.basis == fast->work.basis && !fast->is_yardstick();
  }
  /// Whether the gap is so small that a slight effect could make it.
  [[nodiscard]] bool is_close() const { return gap_ns() < 0.1 * slow->ns(); }
  /// The two sums; the second is 0 without a faster variant.
  [[nodiscard]] std::pair<double, double> sums(double Step::* field, const StepFilter& filter = {}) const;
  /// A figure of each.
  [[nodiscard]] Evidence evidence(std::string label, const std::function<std::string(const Subject&)>& figure) const;
  [[nodiscard]] Evidence count_evidence(const std::string& label, const StepFilter& filter) const;
  /// ", against 3 in “fast”"; empty without a faster variant.
  [[nodiscard]] std::string against(const std::function<std::string(const Subject&)>& figure) const;
  [[nodiscard]] std::string against(double count) const;

  /// The finding, where removing its fault would save this share of the slow variant's time and that is a real part
  /// of the gap. One that has no advice is put in its mechanism's words.
  [[nodiscard]] Found blame(double saved_share, Finding finding) const;
};

using Rule = Found (*)(const Pair&);

/// How a cause is put in words, where its rule has nothing more exact. "{}" stands for the slower variant.
struct Mechanism {
  FindingId id;
  const char* label;
  const char* title = "";
  const char* reason = "";
  const char* text = "";
  const char* advice = "";
};

const Mechanism& mechanism_of(FindingId id);
/// The finding, with the mechanism's words wherever it has none. Its text goes before the mechanism's own.
Finding in_words(const Subject& slow, Finding finding);

inline bool is_barrier(const Step& step) { return step.opcode == "BAR" || step.opcode.starts_with("bar.sync"); }
/// "3.20×".
std::string times_text(double ratio);
bool is_debug_build(const Variant& variant);
/// Whether the listings are the same but for the names of registers and the order of instructions and operands.
bool same_listing(const Code& a, const Code& b);
/// The variant with one more flag; nothing if it has it already.
std::optional<Remedy> adding_flag(const Variant& variant, const std::string& flag);
/// The variant without the flags that start with one of these; nothing if it has none.
std::optional<Remedy> dropping_flags(const Variant& variant, std::initializer_list<std::string_view> starts,
                                     std::string label);

// The comparison misleads (work.cpp, setting.cpp, output.cpp, replay.cpp).
Found does_nothing(const Subject& subject);
Found work_removed(const Pair& pair);
Found unequal_work(const Pair& pair);
Found same_code(const Subject& first, const Subject& second);
Found debug_build(const Subject& subject);
Found cache_resident(const Result& result, const Subject& subject);
Found launch_bound(const Subject& subject, double least_share = 0.85);
Found more_launches(const Pair& pair);
Found throttled(const Result& result, const Comparison& comparison);
Found wrong_output(const Subject& subject, const Subject* rival);
Found rounding_differs(const Subject& subject, const Subject& baseline);
Found bad_values(const Subject& subject);
Found replay_differs(const Comparison& comparison, const Subject& subject);
Found overlap(const Subject& subject);

// Causes in the instructions (instruction.cpp).
Found divergence(const Pair& pair);
Found fp64_use(const Pair& pair);
Found math_library(const Pair& pair);
Found division(const Pair& pair);
Found loop_overhead(const Pair& pair);
Found pipe_rate(const Pair& pair);
Found more_instructions(const Pair& pair);

// Causes in how the kernel is built, which no cut can remove (structure.cpp).
Found tensor_cores(const Pair& pair);
Found packed_math(const Pair& pair);
Found instruction_cache(const Pair& pair);
Found exchange_rounds(const Pair& pair);

// Causes in memory (memory.cpp, traffic.cpp).
Found local_memory(const Pair& pair);
Found atomics(const Pair& pair);
Found constant_cache(const Pair& pair);
Found bank_conflicts(const Pair& pair);
Found uncoalesced(const Pair& pair);
Found memory_traffic(const Pair& pair);
Found bytes_in_flight(const Pair& pair);
std::string padding_advice(const Subject& subject);

// Causes in how full the GPU is (parallel.cpp).
Found underfilled(const Pair& pair);
Found tail(const Pair& pair);
Found low_occupancy(const Pair& pair);
Found dependency_chain(const Pair& pair);
Found barrier_waits(const Pair& pair);

// The rest (limit.cpp, static.cpp).
Found limit_of(const Result& result, const Subject& subject);
Finding unexplained(const Pair& pair);
Found static_local_memory(const Subject& subject);
Found static_fp64(const Subject& subject);

}  // namespace warpmeter::explain
