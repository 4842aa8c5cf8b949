#pragma once

#include <map>
#include <optional>

#include "lineup/flow.hpp"

/// Gathers launches into the pieces of work that a program's author would name: one launch, or several that belong
/// together.
namespace warpmeter::lineup {

/// Why a unit is not measured unless it is asked for.
enum class Aside : std::uint8_t {
  no,
  set_up,
  warm_up,
  zeros,
  check,
  self_test,
  outside_ranges,
  outside_loop,
  unswept,
  minor
};

/// A clause that follows "It".
std::string_view reason_text(Aside aside);

struct Unit {
  std::vector<const Observed*> launches;
  std::string name;  ///< Of its NVTX range.
  Aside aside = Aside::no;
  bool whole = false;  ///< Its launches cannot be taken apart: a range, a graph, streams, or parts of one array.

  /// Equal for the same kernels in the same shapes with the same numbers, whatever the data.
  [[nodiscard]] std::uint64_t key() const;
  [[nodiscard]] bool has(const Observed* launch) const;
  /// What it reads and none of its launches wrote.
  [[nodiscard]] std::vector<const Touch*> inputs() const;
  /// Those of its last launch that has any, with the earlier parts of an array that this completes.
  [[nodiscard]] std::vector<const Touch*> outputs() const;
  /// The largest of them; null if there is none.
  [[nodiscard]] const Touch* output() const;
  [[nodiscard]] std::uint64_t output_bytes() const { return output() == nullptr ? 0 : output()->bytes; }
  /// Of its largest input or output.
  [[nodiscard]] std::uint64_t data_bytes() const;
  /// Of its first launch.
  [[nodiscard]] double threads() const;
  /// Whether it runs on several streams while copies are under way.
  [[nodiscard]] bool overlaps_copies() const;
};

struct Units {
  std::vector<Unit> all;  ///< Without repeats, in the program's order.
  bool from_ranges = false;
  std::vector<std::string> notes;
  /// By launch number: the times of the launches that it stands for.
  std::map<std::uint32_t, std::vector<double>> repeat_times;
};

Units units_of(std::span<const Observed> launches, const os::PageReader& pages);

/// Whether it makes data for other kernels, and computes nothing that is compared.
bool has_set_up_name(const Observed& observed);

}  // namespace warpmeter::lineup
