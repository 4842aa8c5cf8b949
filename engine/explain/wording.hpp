#pragma once

#include <string>

#include "explain/comparison.hpp"

/// The sentences that the window, the terminal and figures share.
namespace warpmeter::explain {

/// "25.7× faster", "4.1% slower".
std::string gap_text(double ratio);

/// "baseline", "same", "25.7× faster", "unclear", "not comparable", "yardstick"; empty while there is no verdict.
std::string verdict_text(const Row& row);

/// "0.0388 to 0.0389".
std::string ratio_range_text(const stats::Interval& ratio);

/// "agrees", "differs" or "unchecked"; empty where there is no time, or the check is still to come.
std::string status_text(const Row& row);

/// The status with its reason.
std::string outputs_text(const Row& row);

/// The first row whose output is wrong; null if there is none.
const Row* first_wrong(const Comparison& comparison);

/// The row that is furthest from the baseline, if any is clearly apart.
const Row* widest_gap(const Comparison& comparison);

/// The one variant that has a time, where no other has.
const Row* lone_row(const Comparison& comparison);

/// "78%": a step's part of the time of all. Empty for a rival.
std::string step_share_text(const Comparison& comparison, const Row& row);
/// "DRAM", "waiting for memory": the row's tightest bound. Empty until it is counted. It reads every instruction.
std::string limit_text(const Result& result, const Row& row);

/// One sentence on a wrong output, or else on the largest gap in time, on the steps or on a lone kernel. A replay that
/// differs from its program comes before any of them. `cause` is a clause to follow the figures.
std::string headline(const Comparison& comparison, double tolerance, std::string_view cause = {});

/// "grid 8 × block 100", or "launches differ".
std::string launch_text(const Comparison& comparison);

/// "NVIDIA H200 · grid 8 × block 100 · CUDA 13.0 · cold cache".
std::string conditions_text(const Result& result, const Comparison& comparison);

/// One sentence on the least time in a sweep.
std::string sweep_headline(const Result& result, const std::vector<Comparison>& points);

/// " · outputs agree", " · square: output differs": a sweep's legend, where `mark` is drawn at wrong points.
std::string statuses_text(const std::vector<Comparison>& points, std::string_view mark);

/// "sets n = 1e6, sweeps block"; empty where the options do neither.
std::string overrides_text(const RunOptions& options);

/// "Recorded on NVIDIA H200, 2026-12-25".
std::string recorded_text(const Result& result);

}  // namespace warpmeter::explain
