#include "formats/json.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/experiment_file.hpp"

namespace warpmeter {
namespace {

Json plain_number(double value) {
  const bool whole = value == std::floor(value) && std::abs(value) < 9e15;
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

/// A counter that divides by zero is NaN, which JSON cannot hold. It is left out, as unavailable.
Json plain_numbers(const std::map<std::string, double>& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) {
    if (std::isfinite(value)) object[name] = plain_number(value);
  }
  return object;
}

void write_unless_empty(Json& out, const char* key, const std::string& text) {
  if (!text.empty()) out[key] = text;
}

#define WRITE_UNLESS_DEFAULT(member) \
  if (value.member != decltype(value.member){}) out[#member] = value.member;

void write_source(Json& out, const SourceLine& source) {
  if (source.line != 0) out["line"] = source.line;
  if (source.file != 0) out["file"] = source.file;
}

void read_source(const Json& in, SourceLine& source) {
  read_if_present(in, "line", source.line);
  read_if_present(in, "file", source.file);
}

}  // namespace

WARPMETER_JSON_DEFINE(TextFile, path, text)

void to_json(Json& out, const Bundle& value) { NLOHMANN_JSON_PASTE(WARPMETER_JSON_WRITE, toml, sources) }

void from_json(const Json& in, Bundle& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, toml, sources)
  value = parse_bundle(std::move(value.toml), std::move(value.sources));
}

WARPMETER_JSON_DEFINE(Axis, name, values)
WARPMETER_JSON_DEFINE(VariantKey, group, name)
WARPMETER_JSON_DEFINE(CheckSpec, atol, rtol, expect)
WARPMETER_JSON_DEFINE(Configuration, of, choice)
WARPMETER_JSON_DEFINE(Score, standing, reason, time_ns, low_ns, high_ns, finalist, digest)
WARPMETER_JSON_DEFINE(Tried, configuration, scores)
WARPMETER_JSON_DEFINE(Tuning, axes, where, combinations, allowed, resumed, tried, start, standard, doubt)
WARPMETER_JSON_DEFINE(RunOptions, grid, block, set, sweeps, skipped, cache, timer, timeout_seconds, counters, stalls,
                      extra_metrics, device, check, cuts, configurations, depth)
WARPMETER_JSON_DEFINE(Device, name, ordinal, capability, sm_count, clock_hz, memory_clock_hz, memory_bus_bits,
                      memory_bytes, l2_bytes, threads_per_block, threads_per_sm, blocks_per_sm, registers_per_sm,
                      shared_bytes_per_block, shared_bytes_per_sm, reserved_shared_bytes, largest_block, largest_grid,
                      display_watchdog)
WARPMETER_JSON_DEFINE(Field, path, offset, scalar, count)
WARPMETER_JSON_DEFINE(Layout, name, size, fields, holds_pointers)
WARPMETER_JSON_DEFINE(PointerField, path, offset, pointee)
WARPMETER_JSON_DEFINE(Parameter, name, type, pointers)
WARPMETER_JSON_DEFINE(Symbol, name, linkage_name, element, count)

// Listings and counts are most of a file, so they leave out what is empty and use rows in place of objects.
void to_json(Json& out, const Instruction& value) {
  out["opcode"] = value.opcode;
  out["offset"] = value.offset;
  write_unless_empty(out, "guard", value.guard);
  write_unless_empty(out, "modifiers", value.modifiers);
  write_unless_empty(out, "operands", value.operands);
  write_unless_empty(out, "routine", value.routine);
  write_unless_empty(out, "section", value.section);
  write_source(out, value.source);
  if (value.target) out["target"] = *value.target;
}

void from_json(const Json& in, Instruction& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, opcode, offset, guard, modifiers, operands, routine, section, target)
  read_source(in, value.source);
}

void to_json(Json& out, const PtxLine& value) {
  out["text"] = value.text;
  write_source(out, value.source);
}

void from_json(const Json& in, PtxLine& value) {
  read_if_present(in, "text", value.text);
  read_source(in, value.source);
}

void to_json(Json& out, const Executions& value) { out = Json::array({value.warps, value.threads, value.enabled}); }

void from_json(const Json& in, Executions& value) {
  check_fits<std::uint64_t>(in);
  value = {in.at(0).get<std::uint64_t>(), in.at(1).get<std::uint64_t>(), in.at(2).get<std::uint64_t>()};
}

void to_json(Json& out, const Timing& value) {
  Json& samples = out["samples_ns"] = Json::array();
  for (const double sample : value.samples_ns) samples.push_back(plain_number(sample));
  out["sm_clock_hz"] = plain_number(value.sm_clock_hz);
  NLOHMANN_JSON_PASTE(WRITE_UNLESS_DEFAULT, clock_spread, retaken)
}

void from_json(const Json& in, Timing& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, samples_ns, sm_clock_hz, clock_spread, retaken)
}

WARPMETER_JSON_DEFINE(Code, arch, compiler, symbol, registers, stack_bytes, spill_store_bytes, spill_load_bytes,
                      shared_bytes, parameters, symbols, ptx, instructions, sass_missing)
WARPMETER_JSON_DEFINE(Access, instruction, actual, ideal)
WARPMETER_JSON_DEFINE(Executed, classes, ops, bytes_loaded, bytes_stored, instructions, accesses)
WARPMETER_JSON_DEFINE(StallSamples, instruction, reason, samples)

WARPMETER_JSON_DEFINE(Sensitivity, beyond, max_absolute)

void to_json(Json& out, const OutputFacts& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_WRITE, use, unwritten, changed, extent, total, magnitude, least, greatest, values)
  NLOHMANN_JSON_PASTE(WRITE_UNLESS_DEFAULT, first_unwritten, infinities, partial, variation, varying, left_over,
                      sensitivity)
  write_unless_empty(out, "copy_of", value.copy_of);
  write_unless_empty(out, "outside", value.outside);
}

void from_json(const Json& in, OutputFacts& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, use, unwritten, changed, extent, total, magnitude, least, greatest, values,
                      first_unwritten, infinities, partial, copy_of, variation, varying, outside, left_over,
                      sensitivity)
}

WARPMETER_JSON_DEFINE(Output, name, type, count, digest, written, varies, nans, facts)
WARPMETER_JSON_DEFINE(CheckFacts, inputs, scalars, own_launch, own_launch_outputs, cut_short)
WARPMETER_JSON_DEFINE(Tolerance, atol, rtol)
WARPMETER_JSON_DEFINE(DifferingElement, index, first, second, ulp)

void to_json(Json& out, const OutputDifference& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_WRITE, first_digest, second_digest, compared, differing, nan_mismatches, max_ulp,
                      ulp_histogram, examples, beyond, tolerance, stated, read_as)
  // JSON has no infinity.
  out["max_relative"] = std::fmin(value.max_relative, std::numeric_limits<double>::max());
  out["max_absolute"] = std::fmin(value.max_absolute, std::numeric_limits<double>::max());
}

void from_json(const Json& in, OutputDifference& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, first_digest, second_digest, compared, differing, nan_mismatches, max_ulp,
                      ulp_histogram, examples, beyond, tolerance, stated, read_as)
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, max_relative, max_absolute)
}

void to_json(Json& out, const LaunchFacts& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_WRITE, timing, executed, ptx_executed, stalls)
  out["counters"] = plain_numbers(value.counters);
  out["params"] = plain_numbers(value.shape.params);
  out["grid"] = value.shape.grid;
  out["block"] = value.shape.block;
  out["shared_bytes"] = value.shape.shared_bytes;
  out["work_items"] = value.shape.work_items;
}

void from_json(const Json& in, LaunchFacts& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, timing, executed, ptx_executed, stalls, counters)
  read_if_present(in, "params", value.shape.params);
  read_if_present(in, "grid", value.shape.grid);
  read_if_present(in, "block", value.shape.block);
  read_if_present(in, "shared_bytes", value.shape.shared_bytes);
  read_if_present(in, "work_items", value.shape.work_items);
}

WARPMETER_JSON_DEFINE(InProgram, time_ns, managed, bytes, difference, warm_ns, overlapped)

void to_json(Json& out, const Suspect& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_WRITE, kind, weight)
  NLOHMANN_JSON_PASTE(WRITE_UNLESS_DEFAULT, launch, stores, on_other_lines)
  write_unless_empty(out, "subject", value.subject);
  write_source(out, value.source);
}

void from_json(const Json& in, Suspect& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, kind, weight, launch, subject, stores, on_other_lines)
  read_source(in, value.source);
}

WARPMETER_JSON_DEFINE(CutRun, cut, time_share, discarded)
WARPMETER_JSON_DEFINE(BlockTimes, evenness, median_ns, longest_ns)
WARPMETER_JSON_DEFINE(CutStudy, suspects, runs, global_sectors, shared_turns, wasted_sectors, wasted_turns, load_bytes,
                      resident_warps, tensor_instructions, stages, copies_ahead, blocks, missing)

// An execution is its lowest address, and then how far above that each lane's lies, or -1.
void to_json(Json& out, const TracedAccess& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_WRITE, bytes)
  NLOHMANN_JSON_PASTE(WRITE_UNLESS_DEFAULT, shared, stores)
  write_unless_empty(out, "buffer", value.buffer);
  write_source(out, value.source);
  Json& rows = out["executions"] = Json::array();
  for (const LaneAddresses& lanes : value.executions) {
    const auto or_highest = [](const auto& address) { return address.value_or(~std::uint64_t{0}); };
    const std::uint64_t lowest = or_highest(std::ranges::min(lanes, {}, or_highest));
    Json& row = rows.emplace_back(Json::array({lowest}));
    for (const auto& address : lanes) row.push_back(address ? static_cast<std::int64_t>(*address - lowest) : -1);
  }
}

void from_json(const Json& in, TracedAccess& value) {
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, bytes, shared, stores, buffer)
  read_source(in, value.source);
  check_whole_numbers(in.at("executions"), -1, std::uint64_t{1} << 60);
  for (const Json& row : in.at("executions")) {
    LaneAddresses& lanes = value.executions.emplace_back();
    for (std::size_t lane = 0; lane < warp_lanes; ++lane) {
      if (row.at(lane + 1) != -1)
        lanes.at(lane) = row.at(0).get<std::uint64_t>() + row.at(lane + 1).get<std::uint64_t>();
    }
  }
}

void to_json(Json& out, const PathStep& value) {
  out = Json::array({value.source.file, value.source.line, value.lanes, value.trip});
}

void from_json(const Json& in, PathStep& value) {
  check_fits<std::uint32_t>(in);
  const auto numbers = in.get<std::array<std::uint32_t, 4>>();
  value = {{numbers[0], numbers[1]}, numbers[2], numbers[3]};
}

void to_json(Json& out, const BlockRun& value) { out = Json::array({value.start_ns, value.end_ns, value.blocks}); }

void from_json(const Json& in, BlockRun& value) {
  check_fits<std::uint32_t>(in);
  const auto numbers = in.get<std::array<std::uint32_t, 3>>();
  value = {numbers[0], numbers[1], numbers[2]};
}

WARPMETER_JSON_DEFINE(TracedWarp, block, warp, accesses, path, path_goes_on)
WARPMETER_JSON_DEFINE(Timeline, length_ns, blocks_a_run, sms, at_work)
WARPMETER_JSON_DEFINE(Trace, warps, timeline)

void to_json(Json& out, const Point& value) {
  to_json(out, static_cast<const LaunchFacts&>(value));
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_WRITE, error, illegal, outputs, printed, counts_missing, check)
  if (!value.launches.empty()) out["launches"] = value.launches;
  if (value.in_program) out["in_program"] = *value.in_program;
  if (value.cuts) out["cuts"] = *value.cuts;
  if (!value.traces.empty()) out["traces"] = value.traces;
  if (value.build) out["build"] = *value.build;
  write_unless_empty(out, "digest", value.digest);
  if (value.buffer_bytes) out["buffer_bytes"] = *value.buffer_bytes;
}

void from_json(const Json& in, Point& value) {
  from_json(in, static_cast<LaunchFacts&>(value));
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, error, illegal, outputs, printed, counts_missing, check, launches,
                      in_program, cuts, traces, build, digest, buffer_bytes)
}

WARPMETER_JSON_DEFINE(Trial, finding, of, against)
WARPMETER_JSON_DEFINE(Variant, name, group, kernel, launches, source, flags, reference, cache, trial, ordinal,
                      work_unit, error, build_log, code, points, check, launch_code, longest, builds)
WARPMETER_JSON_DEFINE(Versions, warpmeter, cuda, driver)
WARPMETER_JSON_DEFINE(Calibration, launch_ns, cycles_a_block, dependent_cycles, dram_latency_ns, dram_share, l2_share,
                      l2_lookup_share, atomic_share, with_counters)
WARPMETER_JSON_DEFINE(Method, timer, timer_step_ns, counters_missing, unknown_metrics, other_load, calibration)
WARPMETER_JSON_DEFINE(DeviceCopy, bytes, timing)
WARPMETER_JSON_DEFINE(Result, title, created, experiment, options, versions, device, method, axes, variants,
                      differences, device_copy, program_output, tuning)

}  // namespace warpmeter

void nlohmann::adl_serializer<warpmeter::CodePtr>::to_json(json& out, const warpmeter::CodePtr& code) {
  out = code ? json(*code) : json(nullptr);
}

void nlohmann::adl_serializer<warpmeter::CodePtr>::from_json(const json& in, warpmeter::CodePtr& code) {
  code = in.is_null() ? nullptr : std::make_shared<const warpmeter::Code>(in.get<warpmeter::Code>());
}
