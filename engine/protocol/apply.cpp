#include "protocol/apply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "formats/result_check.hpp"
#include "model/metrics.hpp"
#include "os/errors.hpp"

namespace warpmeter::protocol {
namespace {

void require(bool holds) {
  if (!holds)
    throw SetupError("The worker sent figures for a launch that it never announced. Check that it is of this version.");
}

Point& point_at(Result& result, const Cell& cell) {
  require(cell.variant < result.variants.size() && cell.point < result.variants[cell.variant].points.size());
  return result.variants[cell.variant].points[cell.point];
}

Point& measured_point_at(Result& result, const Cell& cell) {
  Point& point = point_at(result, cell);
  check_can_be_measured(result);
  return point;
}

bool is_amount(const std::string& id) {
  const Metric* metric = find_metric(id);
  if (metric == nullptr) return id.ends_with(".sum");
  return metric->unit == MetricUnit::count || metric->unit == MetricUnit::bytes;
}

/// Amounts add up. Shares and averages are those of the longest launch.
Counters total_counters(std::span<const Counters> launches, std::size_t longest) {
  Counters sum = launches[longest];
  for (std::size_t i = 0; i < launches.size(); ++i) {
    for (const auto& [id, value] : launches[i]) {
      if (i != longest && is_amount(id)) sum[id] += value;
    }
  }
  return sum;
}

/// The counts for each instruction are those of the longest launch.
Executed total_executed(std::span<const Executed> launches, std::size_t longest) {
  Executed total{.instructions = launches[longest].instructions, .accesses = launches[longest].accesses};
  for (const Executed& each : launches) {
    for (const auto& [kind, executions] : each.classes) total.classes[kind] += executions;
    for (const auto& [type, ops] : each.ops) total.ops[type] += ops;
    total.bytes_loaded += each.bytes_loaded;
    total.bytes_stored += each.bytes_stored;
  }
  return total;
}

/// Gives each of a point's launches its part, and the point their total.
template <class Member, class Part, class Total>
void put_launches(Result& result, const Cell& cell, Member LaunchFacts::* member, std::vector<Part> parts,
                  const Total& total) {
  Point& point = measured_point_at(result, cell);
  const Variant& variant = result.variants[cell.variant];
  require(parts.size() == variant.listed_launches());
  Point changed = point;
  changed.*member = total(parts, variant.main_launch());
  for (std::size_t i = 0; i < changed.launches.size(); ++i) changed.launches[i].*member = std::move(parts[i]);
  check_point(changed, variant);
  point = std::move(changed);
}

void forget_times(Point& point) {
  point.timing.reset();
  for (LaunchFacts& launch : point.launches) launch.timing.reset();
}

/// A variant has one `code` for all its points, so the first point that is timed decides.
void describe_by_longest(Variant& variant) {
  if (variant.launch_code.empty()) return;
  const Point& first = *std::ranges::find_if(variant.points, [](const Point& each) { return each.timing.has_value(); });
  const auto least_ns = [](const LaunchFacts& each) {
    return each.timing ? std::ranges::min(each.timing->samples_ns) : 0;
  };
  const auto longest =
      static_cast<std::size_t>(std::ranges::max_element(first.launches, {}, least_ns) - first.launches.begin());
  if (variant.longest == longest) return;
  // Counts refer to `code`, and follow all times.
  require(std::ranges::none_of(variant.points,
                               [](const Point& each) { return each.executed || each.ptx_executed || each.stalls; }));
  variant.longest = longest;
  variant.code = variant.launch_code[longest];
  variant.kernel = variant.launches[longest];
  for (Point& point : variant.points) point.shape = point.launches[longest].shape;
}

void add(Started& event, Result& result) {
  check_result(event.result);
  result = std::move(event.result);
  share_code(result.variants);
}

void add(MethodKnown& event, Result& result) {
  check_method(event.method);
  result.method = std::move(event.method);
}

void add(Compared& event, Result& result) {
  std::ranges::move(event.differences, std::back_inserter(result.differences));
}
void add(Counted& event, Result& result) {
  for (Counters& each : event.launches) std::erase_if(each, std::not_fn(is_possible_counter));
  put_launches(result, event.cell, &Point::counters, std::move(event.launches), total_counters);
}

void add(InstructionsCounted& event, Result& result) {
  put_launches(result, event.cell, event.ptx ? &Point::ptx_executed : &Point::executed, std::move(event.launches),
               total_executed);
}

void add(CopyTimed& event, Result& result) {
  if (is_possible(event.copy.timing)) result.device_copy = std::move(event.copy);
}
void add(Sampled& event, Result& result) {
  put_launches(result, event.cell, &Point::stalls, std::move(event.launches),
               [](const auto& launches, std::size_t longest) { return launches[longest]; });
}

void add(NotCounted& event, Result& result) { point_at(result, event.cell).counts_missing = std::move(event.message); }

void add(Compiled& event, Result& result) {
  const Point& planned = point_at(result, event.cell);
  Variant& variant = result.variants[event.cell.variant];
  // The worker has numbered the build, whatever becomes of this point.
  if (!event.code.empty() && event.point.build == variant.builds.size()) {
    check_build(event.code, variant, result.experiment);
    variant.builds.push_back(std::move(event.code));
  }
  // A successor compiles again what it needs, and must not take away what has been measured or has failed. A point
  // that is illegal and has no digest was only refused by the first plan, which was for another point's code.
  if (planned.timing || (planned.error && (!planned.illegal || !planned.digest.empty()))) return;
  if (variant.longest && *variant.longest < event.point.launches.size())
    event.point.shape = event.point.launches[*variant.longest].shape;
  require(!is_measured(event.point));
  check_point(event.point, variant);
  point_at(result, event.cell) = std::move(event.point);
}

void add(Repeated& event, Result& result) {
  Point copy = point_at(result, {event.cell.variant, event.earlier});
  Point& point = point_at(result, event.cell);
  copy.shape = point.shape;
  for (std::size_t i = 0; i < copy.launches.size(); ++i) copy.launches[i].shape = point.launches[i].shape;
  point = std::move(copy);
}

void add(Disassembled& event, Result& result) {
  CodePtr listed;
  for (const auto& [index, launch, build] : event.holders) {
    require(index < result.variants.size());
    Variant& variant = result.variants[index];
    require(launch < variant.listed_launches() && variant.code_of(launch) &&
            (!build || *build < variant.builds.size()));
    if (!listed) {
      Code copy = build ? *variant.builds[*build][launch] : *variant.code_of(launch);
      copy.instructions = std::move(event.instructions);
      copy.sass_missing = std::move(event.missing);
      listed = std::make_shared<const Code>(std::move(copy));
    }
    // What arrived earlier is still shown after a refusal, so nothing changes before it has passed its check.
    if (build) {
      std::vector<CodePtr>& own = variant.builds[*build];
      // Counts may refer to the listing that it has.
      if (!own[launch]->instructions.empty()) continue;
      check_build(std::vector(own.size(), listed), variant, result.experiment);
      own[launch] = listed;
      continue;
    }
    Variant changed = variant;
    if (launch == changed.main_launch()) changed.code = listed;
    if (!changed.launch_code.empty()) changed.launch_code[launch] = listed;
    check_variant(changed, result.experiment);
    variant = std::move(changed);
  }
}

void add(Timed& event, Result& result) {
  // A timer's glitch costs one point, and not the run. In a preview, it lasts until the full times come.
  constexpr const char* glitch = "The timer gave a time that no launch can take. Run again, or choose another --timer.";
  Point& point = measured_point_at(result, event.cell);
  if (!std::ranges::all_of(event.launches, is_possible)) {
    forget_times(point);
    point.error = glitch;
    return;
  }
  if (point.error == glitch) point.error.reset();
  for (const Timing& each : event.launches) require(each.samples_ns.size() == event.launches.front().samples_ns.size());
  put_launches(result, event.cell, &Point::timing, std::move(event.launches),
               [](const auto& launches, std::size_t) { return total_time(launches); });
  describe_by_longest(result.variants[event.cell.variant]);
}

void add(OutputsChecked& event, Result& result) {
  Point& point = measured_point_at(result, event.cell);
  point.outputs = std::move(event.outputs);
  point.check = std::move(event.check);
  point.printed = std::move(event.printed);
}

void add(ReplayChecked& event, Result& result) {
  Point& point = measured_point_at(result, event.cell);
  Point changed = point;
  changed.in_program = std::move(event.facts);
  if (event.span) changed.timing = std::move(event.span);
  check_point(changed, result.variants[event.cell.variant]);
  point = std::move(changed);
}

void add(Traced& event, Result& result) {
  Point& point = measured_point_at(result, event.cell);
  require(event.launches.size() == result.variants[event.cell.variant].listed_launches());
  std::ranges::for_each(event.launches, check_trace);
  point.traces.resize(event.launches.size());
  for (std::size_t i = 0; i < event.launches.size(); ++i) {
    Trace& part = event.launches[i];
    if (!part.warps.empty()) point.traces[i].warps = std::move(part.warps);
    if (part.timeline) point.traces[i].timeline = std::move(part.timeline);
  }
}

void add(CutsTimed& event, Result& result) {
  Point& point = measured_point_at(result, event.cell);
  Point changed = point;
  changed.cuts = std::move(event.study);
  check_point(changed, result.variants[event.cell.variant]);
  point = std::move(changed);
}

void add(Failed& event, Result& result) {
  Point& point = point_at(result, event.cell);
  forget_times(point);
  point.error = event.message;
  point.illegal = event.illegal;
  Variant& variant = result.variants[event.cell.variant];
  const bool none_ran = std::ranges::all_of(variant.points, [](const Point& each) { return each.error.has_value(); });
  if (none_ran && result.axes.empty()) variant.error = event.message;
}

}  // namespace

bool apply(Event event, Result& result) try {
  return std::visit(
      [&](auto& body) {
        if constexpr (requires { add(body, result); }) add(body, result);
        return requires { add(body, result); };
      },
      event);
} catch (const std::logic_error& error) {
  throw SetupError(fmt::format(
      "The worker sent figures that do not fit together: {}. Check that it is of this version.", error.what()));
}

}  // namespace warpmeter::protocol
