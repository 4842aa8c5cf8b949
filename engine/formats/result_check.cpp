#include "formats/result_check.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "model/metrics.hpp"

namespace warpmeter {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

/// The bounds are far from any GPU, and keep every rate and ratio finite.
bool is_time(double nanoseconds) { return nanoseconds >= 1e-3 && nanoseconds <= 1e15; }
bool is_clock(double hertz) { return hertz == 0 || (hertz >= 1 && hertz <= 1e12); }

bool is_within(double value, double least, double most) { return value >= least && value <= most; }

void check_code(const Code& code, const Bundle& bundle) {
  const auto check_source = [&](const SourceLine& source) {
    require(source.file == 0 || source.file < bundle.sources.size(), "a listing names a source that it lacks");
  };
  for (const PtxLine& line : code.ptx) check_source(line.source);
  for (const Instruction& instruction : code.instructions) {
    check_source(instruction.source);
    require(instruction.target.value_or(0) < code.instructions.size(), "a branch leaves its listing");
  }
}

void check_counts(const std::optional<Executed>& executed, std::size_t listed) {
  if (!executed) return;
  require(executed->instructions.empty() || executed->instructions.size() == listed,
          "counts do not match their listing");
  for (const Access& access : executed->accesses)
    require(access.instruction < listed, "an access lies outside its listing");
}

void check_launch(const LaunchFacts& facts, const CodePtr& code) {
  require(!facts.timing || is_possible(*facts.timing), "a time is impossible");
  require(std::ranges::all_of(facts.counters, is_possible_counter), "a counter is impossible");
  const std::size_t listed = code ? code->instructions.size() : 0;
  check_counts(facts.executed, listed);
  check_counts(facts.ptx_executed, code ? code->ptx.size() : 0);
  if (!facts.stalls) return;
  for (const StallSamples& stall : *facts.stalls)
    require(stall.instruction < listed, "a stall lies outside its listing");
}

void check_cuts(const CutStudy& study, const Variant& variant) {
  const auto is_amount = [](double value) { return value >= 0 && value <= 1e20; };
  require(study.suspects.size() <= most_suspects && study.runs.size() <= most_suspects, "it has too many cuts");
  require(std::ranges::all_of(std::array{study.global_sectors, study.shared_turns, study.wasted_sectors,
                                         study.wasted_turns, study.load_bytes, study.resident_warps},
                              is_amount),
          "a cut's figure is impossible");
  for (const Suspect& suspect : study.suspects)
    require(suspect.launch < variant.listed_launches() && is_amount(suspect.weight), "a cut's figure is impossible");
  for (const CutRun& run : study.runs) {
    require(std::ranges::all_of(run.cut, [&](std::uint32_t index) { return index < study.suspects.size(); }),
            "a cut names no suspect");
    require(is_within(run.time_share.value_or(1), 1e-9, 1e9), "a time is impossible");
  }
  const BlockTimes blocks = study.blocks.value_or(BlockTimes{});
  require(is_within(blocks.evenness, 1e-9, 1) && is_amount(blocks.median_ns) && is_amount(blocks.longest_ns),
          "a time is impossible");
}

}  // namespace

bool is_measured(const Point& point) {
  return point.timing || !point.counters.empty() || point.executed || point.ptx_executed || point.stalls;
}

void check_trace(const Trace& trace) {
  constexpr const char* impossible = "a trace is impossible";
  const auto is_aligned = [](const LaneAddresses& lanes, std::uint32_t bytes) {
    return std::ranges::any_of(lanes, [](const auto& each) { return each.has_value(); }) &&
           std::ranges::all_of(lanes, [&](const auto& each) { return each.value_or(0) % bytes == 0; });
  };
  for (const TracedWarp& warp : trace.warps) {
    for (const TracedAccess& access : warp.accesses) {
      require(std::has_single_bit(access.bytes) && access.bytes <= 32 && !access.executions.empty(), impossible);
      for (const LaneAddresses& lanes : access.executions) require(is_aligned(lanes, access.bytes), impossible);
    }
  }
  if (!trace.timeline) return;
  const Timeline& timeline = *trace.timeline;
  require(timeline.length_ns > 0 && timeline.blocks_a_run > 0 && !timeline.sms.empty() && !timeline.at_work.empty(),
          impossible);
  for (const double blocks : timeline.at_work) require(is_within(blocks, 0, 1e9), impossible);
  for (const BlockRun& run : std::views::join(timeline.sms))
    require(run.start_ns <= run.end_ns && run.end_ns <= timeline.length_ns && run.blocks <= timeline.blocks_a_run,
            impossible);
}

void check_tuning(const Tuning& tuning, std::size_t points) {
  for (const Tried& tried : tuning.tried) {
    require(tried.scores.size() == points, "a configuration's scores do not match the sweep");
    for (const Score& score : tried.scores) {
      require(score.standing == Standing::failed ||
                  std::ranges::all_of(std::array{score.time_ns, score.low_ns, score.high_ns}, is_time),
              "a time is impossible");
    }
  }
}

void check_build(std::span<const CodePtr> build, const Variant& variant, const Bundle& bundle) {
  require(variant.code && build.size() == variant.listed_launches(), "a build does not match its launches");
  for (const CodePtr& code : build) {
    require(code != nullptr, "a launch has no code");
    check_code(*code, bundle);
  }
}

void check_can_be_measured(const Result& result) { require(result.device.has_value(), "measurements name no GPU"); }

bool is_possible(const Timing& timing) {
  return !timing.samples_ns.empty() && std::ranges::all_of(timing.samples_ns, is_time) && is_clock(timing.sm_clock_hz);
}

bool is_possible_counter(const Counters::value_type& counter) {
  const Metric* metric = find_metric(counter.first);
  const bool whole = metric != nullptr && (metric->unit == MetricUnit::count || metric->unit == MetricUnit::bytes);
  return !whole || (counter.second >= 0 && counter.second <= 1e17);
}

bool is_possible_calibration(const Calibration& gpu) {
  return std::ranges::all_of(std::array{gpu.launch_ns, gpu.cycles_a_block, gpu.dependent_cycles, gpu.dram_latency_ns},
                             [](double value) { return is_within(value, 0.01, 1e6); }) &&
         std::ranges::all_of(std::array{gpu.dram_share, gpu.l2_share, gpu.l2_lookup_share, gpu.atomic_share},
                             [](double share) { return is_within(share, 0.1, 1); });
}

void check_method(const Method& method) {
  require(method.timer_step_ns == 0 || is_time(method.timer_step_ns), "the timer's step is impossible");
  require(!method.calibration || is_possible_calibration(*method.calibration), "the calibration is impossible");
}

void check_point(const Point& point, const Variant& variant) {
  require(!point.build || *point.build < variant.builds.size(), "a point names a build that it lacks");
  check_launch(point, variant.code_at(point, variant.main_launch()));
  require(point.traces.empty() || point.traces.size() == variant.listed_launches(),
          "its traces do not match its launches");
  std::ranges::for_each(point.traces, check_trace);
  if (point.cuts) check_cuts(*point.cuts, variant);
  if (const auto& own = point.in_program)
    require(is_time(own->time_ns.value_or(1)) && is_time(own->warm_ns.value_or(1)), "a time is impossible");
  require(point.launches.size() == variant.launch_code.size(), "a point's launches do not match their code");
  for (std::size_t i = 0; i < point.launches.size(); ++i) check_launch(point.launches[i], variant.code_at(point, i));
}

void check_variant(const Variant& variant, const Bundle& bundle) {
  if (variant.code) check_code(*variant.code, bundle);
  for (const CodePtr& code : variant.launch_code) {
    require(code && variant.code && variant.launch_code.size() == variant.launches.size(), "a launch has no code");
    check_code(*code, bundle);
  }
  require(variant.main_launch() < variant.listed_launches(), "the longest launch is not among the launches");
  for (const std::vector<CodePtr>& build : variant.builds) check_build(build, variant, bundle);
  for (const Point& point : variant.points) check_point(point, variant);
}

void check_result(const Result& result) {
  std::size_t points = 1;
  for (const Axis& axis : result.axes) {
    points *= axis.values.size();
    require(points >= 1 && points <= most_points, "a sweep is empty or too large");
  }
  check_result_size(result.variants.size(), result.variants.size() * points);
  check_method(result.method);
  if (result.tuning) check_tuning(*result.tuning, points);
  require(!result.device || (is_clock(result.device->clock_hz) && is_clock(result.device->memory_clock_hz)),
          "a clock is impossible");
  require(!result.device_copy || is_possible(result.device_copy->timing), "a time is impossible");
  for (const Variant& variant : result.variants) {
    require(variant.points.empty() || variant.points.size() == points, "a variant's points do not match the sweep");
    check_variant(variant, result.experiment);
    if (std::ranges::any_of(variant.points, is_measured)) check_can_be_measured(result);
  }
}

}  // namespace warpmeter
