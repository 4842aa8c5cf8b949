#pragma once

#include <optional>
#include <string>

#include "explain/comparison.hpp"

namespace warpmeter::sheets {

enum class Throughput : std::uint8_t { ops, bytes, dram_bytes, items };
constexpr auto enum_names(Throughput) {
  return spelled("Operations", "Bytes loaded and stored", "DRAM bytes", "Useful work");
}

/// Useful work where every variant states it; else bytes where memory is nearer its peak than arithmetic is.
Throughput fitting_throughput(const explain::Comparison& comparison);

/// Whether the rate comes from executed instructions. Without counters those are PTX, and it must be labelled so.
constexpr bool follows_from_counts(Throughput kind) { return kind == Throughput::ops || kind == Throughput::bytes; }

std::optional<explain::Rate> rate_of(const explain::Row& row, Throughput kind);

/// With the interval that follows from the time's.
std::optional<stats::Interval> rate_interval(const explain::Row& row, Throughput kind);

/// "347 GFLOP/s", "2.91 TB/s", "66.0 Top/s", "12.0 G pixels/s".
std::string rate_text(const explain::Row& row, Throughput kind);

/// What is being counted: "FP32 operations", "bytes loaded and stored".
std::string throughput_caption(const explain::Comparison& comparison, Throughput kind);

/// "0.52% FP32", "63% DRAM": how near the hardware came to the peak that goes with this kind.
std::string peak_text(const explain::Comparison& comparison, const explain::Row& row, Throughput kind);

/// "FP32 executed: at best 0.52% of peak". Both are empty where no peak is known, but
/// this one says so where a rate is from PTX counts.
std::string peak_note(const explain::Comparison& comparison, Throughput kind);

}  // namespace warpmeter::sheets
