#pragma once

#include <string>

#include "explain/comparison.hpp"

/// The sentences that the window, the terminal and figures share.
namespace warpmeter::explain {

/// "25.7× faster", "4.1% slower".
std::string gap_text(double ratio);

/// "baseline", "same", "25.7× faster", "unclear"; empty while there is no verdict.
std::string verdict_text(const Row& row);

/// "0.0388 to 0.0389".
std::string ratio_range_text(const stats::Interval& ratio);

/// The row that is furthest from the baseline, if any is clearly apart.
const Row* widest_gap(const Comparison& comparison);

/// One sentence on the largest gap in time.
std::string headline(const Comparison& comparison, double tolerance);

/// "grid 8 × block 100", or "launches differ".
std::string launch_text(const Comparison& comparison);

/// "NVIDIA H200 · grid 8 × block 100 · CUDA 13.0 · cold cache".
std::string conditions_text(const Result& result, const Comparison& comparison);

/// One sentence on the least time in a sweep.
std::string sweep_headline(const Result& result, const std::vector<Comparison>& points);

/// "sets n = 1e6, sweeps block"; empty where the options do neither.
std::string overrides_text(const RunOptions& options);

/// "Recorded on NVIDIA H200, 2026-12-25".
std::string recorded_text(const Result& result);

}  // namespace warpmeter::explain
