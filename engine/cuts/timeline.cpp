#include "cuts/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace warpmeter::cuts {
namespace {

using Spans = std::span<const ptx::BlockSpan>;

std::vector<double> blocks_at_work(Spans spans, std::uint64_t first_ns, double length_ns) {
  constexpr std::size_t parts = 100;
  std::vector<double> blocks(parts);
  for (const ptx::BlockSpan& span : spans) {
    const double from = static_cast<double>(span.start_ns - first_ns) * parts / length_ns;
    const double to = static_cast<double>(span.end_ns - first_ns) * parts / length_ns;
    for (auto part = static_cast<std::size_t>(from); static_cast<double>(part) < to && part < parts; ++part)
      blocks[part] += std::min(to, static_cast<double>(part + 1)) - std::max(from, static_cast<double>(part));
  }
  for (double& each : blocks) each = std::round(10 * each) / 10;
  return blocks;
}

}  // namespace

std::optional<Timeline> timeline_of(Spans spans, std::uint64_t blocks_per_sm, double tick_ns) {
  constexpr double fewest_ticks = 16;
  constexpr std::size_t most_runs = 8;
  if (std::ranges::any_of(spans,
                          [](const ptx::BlockSpan& each) { return each.start_ns == 0 || each.end_ns < each.start_ns; }))
    return std::nullopt;
  const std::uint64_t first_ns = std::ranges::min(spans, {}, &ptx::BlockSpan::start_ns).start_ns;
  const auto length_ns = static_cast<double>(std::ranges::max(spans, {}, &ptx::BlockSpan::end_ns).end_ns - first_ns);
  if (length_ns <= fewest_ticks * tick_ns || length_ns == 0 || length_ns > 4e9) return std::nullopt;
  std::map<std::uint64_t, std::vector<ptx::BlockSpan>> by_sm;
  std::size_t most_blocks = 0;
  for (const ptx::BlockSpan& span : spans) {
    by_sm[span.sm].push_back(span);
    most_blocks = std::max(most_blocks, by_sm[span.sm].size());
  }
  const std::size_t waves = (most_blocks + blocks_per_sm - 1) / blocks_per_sm;
  const std::size_t together = blocks_per_sm * ((waves + most_runs - 1) / most_runs);
  Timeline timeline{static_cast<std::uint32_t>(length_ns),
                    static_cast<std::uint32_t>(together),
                    {},
                    blocks_at_work(spans, first_ns, length_ns)};
  for (std::vector<ptx::BlockSpan>& own : std::views::values(by_sm)) {
    std::ranges::sort(own, {}, &ptx::BlockSpan::start_ns);
    std::vector<BlockRun>& runs = timeline.sms.emplace_back();
    for (std::size_t i = 0; i < own.size(); i += together) {
      const Spans run = Spans(own).subspan(i, std::min(together, own.size() - i));
      runs.push_back({static_cast<std::uint32_t>(run.front().start_ns - first_ns),
                      static_cast<std::uint32_t>(std::ranges::max(run, {}, &ptx::BlockSpan::end_ns).end_ns - first_ns),
                      static_cast<std::uint32_t>(run.size())});
    }
  }
  return timeline;
}

}  // namespace warpmeter::cuts
