#pragma once

#include <map>
#include <optional>

#include "model/result.hpp"
#include "stats/interval.hpp"

namespace warpmeter::explain {

struct Rate {
  double per_second = 0;
  std::optional<double> share_of_peak;
  bool peak_is_certain = true;  ///< False: it is from public tables, and not from the GPU or its maker.
};

/// What follows from one point's facts. A figure that cannot be had is absent.
struct Figures {
  std::optional<stats::Interval> time_ns;
  std::optional<std::uint64_t> warp_instructions;
  std::optional<std::uint64_t> thread_instructions;
  std::optional<std::uint64_t> ptx_instructions;  ///< For each warp, where there are no SASS counts. Never mix the two.
  std::optional<OpsType> ops_type;                ///< The main type; absent where no arithmetic ran.
  std::optional<Rate> ops;
  std::map<OpsType, Rate> ops_by_type;
  std::optional<Rate> bytes;       ///< What threads loaded and stored. Caches can lift it above the DRAM peak.
  std::optional<Rate> dram_bytes;  ///< What reached the memory chips.
  std::optional<Rate> items;       ///< The useful work that the experiment states.

  /// Whether the tensor cores do far more with each byte than a pass over the data would.
  [[nodiscard]] bool is_tensor_work() const {
    constexpr double ops_a_byte = 50;
    return ops_type && is_tensor(*ops_type) && ops && dram_bytes &&
           ops->per_second > ops_a_byte * dram_bytes->per_second;
  }
};

/// The median time and its 95% interval, which is wider where the GPU had other load.
stats::Interval time_interval(const Timing& timing, const Method& method);

Figures figures_of(const Result& result, const Point& point);

/// The type that a kernel is about. Integer arithmetic in a floating-point kernel is mostly addresses and counters,
/// so it wins only where floating point is all but absent.
std::optional<OpsType> main_ops_type(const Executed& executed);

/// "FP32", "tensor FP16".
std::string type_label(OpsType type);

/// "63%", or "about 63%" where the peak is uncertain. Empty without a peak.
std::string share_text(const Rate& rate);

struct Peak {
  std::optional<double> per_second;
  bool certain = true;
};

/// The one that the point's counters give, or else the one known for such a GPU.
Peak peak_of(const Device& device, const Point& point, OpsType type, double clock_hz);

/// A rate of arithmetic at a point that has a time, held against its peak.
Rate ops_rate(const Device& device, const Point& point, OpsType type, double per_second);

std::optional<double> counter(const Point& point, const std::string& id);

/// Whether it has a time, from too few launches for an interval: the run is still going on, or was stopped.
inline bool is_preview(const Point& point) {
  return point.timing && point.timing->samples_ns.size() < stats::fewest_samples;
}

}  // namespace warpmeter::explain
