#include "explain/replay.hpp"

#include <algorithm>

#include "stats/interval.hpp"

namespace warpmeter::explain {
namespace {

/// A program's own launch is timed once or a few times, at whatever clock it finds, so only a wide gap counts.
bool times_are_apart(double a, double b) {
  constexpr double most_ratio = 1.25;
  constexpr double most_ns = 2000;
  const auto [less, more] = std::minmax(a, b);
  return more > most_ratio * less && more - less > most_ns;
}

bool was_replayed(const Point& point) { return point.in_program && point.timing && !point.error; }

}  // namespace

std::optional<double> in_program_ns(const Point& point) {
  return point.in_program ? point.in_program->time_ns : std::nullopt;
}

double replayed_sum_ns(const Point& point) {
  const auto is_timed = [](const LaunchFacts& launch) { return launch.timing.has_value(); };
  if (!point.in_program || !point.in_program->overlapped || point.launches.empty() ||
      !std::ranges::all_of(point.launches, is_timed))
    return stats::median(point.timing->samples_ns);
  double sum = 0;
  for (const LaunchFacts& launch : point.launches) sum += stats::median(launch.timing->samples_ns);
  return sum;
}

std::optional<ReplayGap> replay_gap(const Point& point) {
  if (!was_replayed(point)) return std::nullopt;
  const InProgram& own = *point.in_program;
  if (own.bytes == ReplayedBytes::different) return ReplayGap::other_bytes;
  const double replayed = replayed_sum_ns(point);
  if (!own.time_ns || !times_are_apart(*own.time_ns, replayed)) return std::nullopt;
  if (*own.time_ns > replayed && own.managed) return ReplayGap::page_migration;
  // A program may find only a part of its data in the cache, so any time between the two replays is explained.
  const bool warm_explains = own.warm_ns && ((*own.warm_ns <= *own.time_ns) == (*own.time_ns <= replayed) ||
                                             !times_are_apart(*own.warm_ns, *own.time_ns));
  return warm_explains ? ReplayGap::warm_cache : ReplayGap::not_known;
}

Replay replay_of(const Point& point) {
  if (!was_replayed(point) || (!point.in_program->time_ns && point.in_program->bytes == ReplayedBytes::unchecked))
    return Replay::none;
  return replay_gap(point) ? Replay::differs : Replay::faithful;
}

bool is_prebuilt(const Variant& variant) {
  const auto prebuilt = [](const CodePtr& code) { return code && is_prebuilt(*code); };
  return prebuilt(variant.code) || std::ranges::any_of(variant.launch_code, prebuilt);
}

}  // namespace warpmeter::explain
