#include "measure/replay_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "measure/contents.hpp"
#include "measure/saved_bytes.hpp"
#include "os/trace.hpp"
#include "stats/interval.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::measure {
namespace {

/// The same code on the same bytes can differ only by the order of its atomics.
Standard reordering_of(const Job& job, const BufferPlan& plan) {
  Workload workload{.outputs = static_cast<double>(plan.count),
                    .threads = volume(job.shape(0).grid) * volume(job.shape(0).block)};
  for (const Job::Binding& binding : job.bindings())
    workload.inputs = std::max(workload.inputs, static_cast<double>(binding.buffer->plan().count));
  const Rounding rounding = rounding_of(std::array{KernelTraits{.approximates = true, .real_atomics = true}}, workload);
  return {std::nullopt, rounding, rounding};
}

std::optional<SavedBytes> left_by_program(const Launches& launches, const BufferPlan& plan) {
  for (const Launch& launch : launches) {
    for (const PlacedBuffer& placed : launch.placed) {
      if (placed.after && placed.buffer == plan) return placed.after;
    }
  }
  return plan.saved;
}

}  // namespace

void check_replayed_bytes(Job& job, const Launches& launches, const Helpers& helpers, InProgram& facts) try {
  const os::Span span("holding replays against the program");
  const auto launch = [&] {
    job.restore();
    job.launch();
  };
  launch();
  facts.bytes = ReplayedBytes::identical;
  for (const Job::Binding& binding : job.bindings()) {
    const Buffer& buffer = *binding.buffer;
    const BufferPlan& plan = buffer.plan();
    const std::optional<SavedBytes> saved = left_by_program(launches, plan);
    if (!saved || (saved == plan.saved && !binding.written)) continue;
    const Snapshot expected(plan.bytes());
    load_saved(*saved, expected.address(), plan.bytes());
    const std::uint64_t replayed = buffer.digest();
    if (replayed == helpers.digest(expected.address(), plan.bytes())) continue;
    const auto compared = compare(helpers, {plan.element, plan.count, expected.address()},
                                  {plan.element, plan.count, buffer.address()}, reordering_of(job, plan), 0);
    if (compared && compared->difference.beyond == 0) {
      if (facts.bytes == ReplayedBytes::identical) facts.bytes = ReplayedBytes::within_tolerance;
      continue;
    }
    // An output that changes from launch to launch proves nothing.
    constexpr int tries = 4;
    if (std::ranges::any_of(std::views::iota(0, tries), [&](int) { return launch(), buffer.digest() != replayed; })) {
      facts.bytes = ReplayedBytes::unchecked;
      continue;
    }
    facts.bytes = ReplayedBytes::different;
    facts.difference = compared ? fmt::format("{} of {} elements of {} differ", grouped(*compared->difference.beyond),
                                              grouped(compared->difference.compared), in_quotes(plan.name))
                                : in_quotes(plan.name) + " differs";
    return;
  }
} catch (const CudaError& error) {
  throw failure_from(error, job.variant());
}

std::optional<double> time_warm(const Job& job, Stopwatch& stopwatch) {
  constexpr std::size_t samples = 5;
  Job warm = job.with(Cache::warm);
  std::vector<double> sums;
  for (const LaunchTimes& times : stopwatch.time(std::vector(samples, &warm)))
    sums.push_back(std::reduce(times.begin(), times.end()));
  return sums.empty() ? std::nullopt : std::optional(stats::median(sums));
}

std::optional<Timing> time_span(Job& job, const Launches& launches, const Helpers& helpers) try {
  const auto may_overlap = [](const Launch& a, const Launch& b) {
    return !b.attributes.waits && a.attributes.stream != 0 && b.attributes.stream != 0 &&
           a.attributes.stream != b.attributes.stream;
  };
  if (std::ranges::adjacent_find(launches, may_overlap) == launches.end()) return std::nullopt;
  std::map<std::uint32_t, std::shared_ptr<CUstream_st>> owned{{0, nullptr}};
  std::vector<CUstream> streams;
  for (const Launch& launch : launches) {
    if (CUstream made = nullptr; !owned.contains(launch.attributes.stream)) {
      check(cu().cuStreamCreate(&made, CU_STREAM_DEFAULT));
      owned[launch.attributes.stream] = {made, cu().cuStreamDestroy};
    }
    streams.push_back(owned[launch.attributes.stream].get());
  }
  // Whatever goes into the legacy stream waits for all others, and they for it.
  const Event first = make_event();
  const Event last = make_event();
  Timing timing;
  const std::size_t samples = job.rough_seconds() < 0.01 ? 2 * stats::fewest_samples : stats::fewest_samples;
  while (timing.samples_ns.size() < samples) {
    job.prepare();
    job.launch_on(streams, [&](std::size_t index, const auto& start) {
      if (index == 0 || launches[index].attributes.waits)
        check(cu().cuEventRecord((index == 0 ? first : last).get(), nullptr));
      start();
      if (index + 1 == launches.size()) check(cu().cuEventRecord(last.get(), nullptr));
    });
    timing.samples_ns.push_back(std::max(1.0, nanoseconds_between(first, last)));
  }
  timing.sm_clock_hz = std::round(helpers.read_clock().sm_hz);
  return timing;
} catch (const CudaError& error) {
  throw failure_from(error, job.variant());
}

}  // namespace warpmeter::measure
