#pragma once

#include "model/result.hpp"

/// Views index a result freely and compute with its figures, so all that comes from a file or a worker passes here.
/// Each check throws std::invalid_argument, or std::length_error at a limit, with a clause that says what is wrong.
namespace warpmeter {

void check_result(const Result& result);
/// What has a time or a count also has a device.
void check_can_be_measured(const Result& result);
void check_method(const Method& method);
void check_variant(const Variant& variant, const Bundle& bundle);
void check_point(const Point& point, const Variant& variant);
void check_build(std::span<const CodePtr> build, const Variant& variant, const Bundle& bundle);
void check_trace(const Trace& trace);
void check_tuning(const Tuning& tuning, std::size_t points);

bool is_measured(const Point& point);
bool is_possible(const Timing& timing);
bool is_possible_calibration(const Calibration& gpu);
bool is_possible_counter(const Counters::value_type& counter);

}  // namespace warpmeter
