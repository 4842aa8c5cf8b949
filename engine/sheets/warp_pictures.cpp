#include "sheets/warp_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "cuts/patterns.hpp"
#include "isa/classes.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::sheets {
namespace {

using cuts::units_of;

std::string some(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string access_label(const TracedAccess& access) {
  const std::string what = access.shared
                               ? fmt::format("shared {}", access.stores ? "store" : "load")
                               : fmt::format("{} {}", access.stores ? "store to" : "load of", in_quotes(access.buffer));
  return fmt::format("Line {}: {}", access.source.line, what);
}

std::string label_with_width(const TracedAccess& access) {
  return fmt::format("{}, {} a thread", access_label(access), some(access.bytes, "byte"));
}

std::string warp_label(const TracedWarp& warp) {
  return fmt::format("block {}, warp {}", grouped(warp.block), warp.warp);
}

void show_sectors(const TracedAccess& access, const LaneAddresses& lanes, Picture& picture) {
  const std::vector<std::uint64_t> lines = units_of(lanes, cache_line_bytes);
  const std::vector<std::uint64_t> moved = units_of(lanes, sector_bytes);
  const SectorPicture sectors{lanes, access.bytes, lines, {moved.begin(), moved.end()}};
  picture.verdict = fmt::format("{} in {}: {} of {} bytes are used", some(sectors.sectors.size(), "sector"),
                                some(lines.size(), "cache line"), grouped(units_of(lanes, 1).size() * access.bytes),
                                grouped(sectors.sectors.size() * sector_bytes));
  picture.content = sectors;
}

void show_banks(const TracedAccess& access, const LaneAddresses& lanes, Picture& picture) {
  const isa::BankTurns served = isa::bank_turns(lanes, access.bytes, !access.stores);
  picture.verdict = served.turns > served.ideal
                        ? fmt::format("{}, where {} would do", some(served.turns, "turn"), served.ideal)
                        : fmt::format("{}, with no conflict", some(served.turns, "turn"));
  picture.content = BankPicture{lanes, access.bytes, served};
}

std::string code_at(const Bundle& bundle, SourceLine source) {
  if (source.file >= bundle.sources.size()) return {};
  const std::vector<std::string_view> lines = split(bundle.sources[source.file].text, '\n');
  return source.line == 0 || source.line > lines.size() ? "" : std::string(trimmed(lines[source.line - 1]));
}

/// Trips of a loop that the same lanes made one after the other.
struct Stretch : PathStep {
  std::uint32_t last_trip = 0;
};

std::vector<Stretch> stretches_of(std::span<const PathStep> path) {
  std::vector<Stretch> stretches;
  for (const PathStep& step : path) {
    if (stretches.empty() || stretches.back().source != step.source || stretches.back().lanes != step.lanes ||
        stretches.back().last_trip >= step.trip)
      stretches.push_back({step});
    stretches.back().last_trip = step.trip;
  }
  return stretches;
}

/// The code that sets a loop up has the loop's line too, and is no trip.
std::string place_of(std::size_t index, std::span<const Stretch> path) {
  const Stretch& step = path[index];
  if (step.last_trip > step.trip) return fmt::format("{}, trips {}–{}", step.source.line, step.trip, step.last_trip);
  const std::span<const Stretch> rest = path.subspan(index + 1);
  const auto next = std::ranges::find(rest, step.source, &PathStep::source);
  const bool loops = step.trip > 1 || (next != rest.end() && next->trip > 1);
  return loops ? fmt::format("{}, trip {}", step.source.line, step.trip) : std::to_string(step.source.line);
}

/// The bytes of the widest machine instruction that such an access may have become.
std::uint32_t widest_for(const TracedAccess& access, const Code& code) {
  const std::string opcode = std::string(access.stores ? "ST" : "LD") + (access.shared ? "S" : "G");
  std::uint32_t widest = access.bytes;
  for (const Instruction& each : code.instructions) {
    if (each.source != access.source || each.opcode != opcode) continue;
    const auto bytes = static_cast<std::uint32_t>(isa::access_bytes(each));
    if (bytes > 4) widest = std::max(widest, bytes);
  }
  return widest;
}

/// How many sectors a cp.async takes depends on where it puts them in shared memory, which the trace does not hold.
bool is_copy(const TracedAccess& access, const Code& code) {
  return !access.shared && !access.stores && std::ranges::any_of(code.instructions, [&](const Instruction& each) {
    return each.source == access.source && each.opcode == "LDGSTS";
  });
}

/// The wider access that it is a part of, if it is the same part in every lane.
std::optional<LaneAddresses> whole_of(LaneAddresses lanes, std::uint32_t bytes) {
  std::set<std::uint64_t> parts;
  for (std::optional<std::uint64_t>& address : lanes) {
    if (address) *address -= *parts.insert(*address % bytes).first;
  }
  return parts.size() == 1 ? std::optional(lanes) : std::nullopt;
}

}  // namespace

TracedWarp as_assembled(TracedWarp warp, const Code& code) {
  for (TracedAccess& access : std::exchange(warp.accesses, {})) {
    if (is_copy(access, code)) continue;
    TracedAccess merged{access.source, access.shared, access.stores, widest_for(access, code), access.buffer};
    std::erase_if(access.executions, [&](const LaneAddresses& lanes) {
      const auto whole = merged.bytes > access.bytes ? whole_of(lanes, merged.bytes) : std::nullopt;
      if (whole && std::ranges::count(merged.executions, *whole) == 0) merged.executions.push_back(*whole);
      return whole.has_value();
    });
    if (!access.executions.empty()) warp.accesses.push_back(std::move(access));
    if (!merged.executions.empty()) warp.accesses.push_back(std::move(merged));
  }
  return warp;
}

std::pair<std::size_t, std::size_t> cost_of(const TracedAccess& access, const LaneAddresses& lanes) {
  if (!access.shared)
    return {units_of(lanes, sector_bytes).size(),
            ((units_of(lanes, 1).size() * access.bytes) + sector_bytes - 1) / sector_bytes};
  const isa::BankTurns served = isa::bank_turns(lanes, access.bytes, !access.stores);
  return {served.turns, served.ideal};
}

double waste_of(const TracedAccess& access) {
  double sum = 0;
  for (const LaneAddresses& lanes : access.executions) {
    const auto [cost, least] = cost_of(access, lanes);
    sum += static_cast<double>(cost) / static_cast<double>(least);
  }
  return sum / static_cast<double>(access.executions.size());
}

ShownAccess show_access(const TracedWarp& warp, const PictureChoice& choice, std::size_t side, ShownAccess other,
                        Picture& picture) {
  const bool shared = choice.kind == PictureKind::banks;
  std::vector<const TracedAccess*> all;
  for (const TracedAccess& access : warp.accesses) {
    if (access.shared != shared) continue;
    all.push_back(&access);
    const bool is_alone = std::ranges::count(warp.accesses, access_label(access), access_label) == 1;
    picture.accesses.push_back(is_alone ? access_label(access) : label_with_width(access));
  }
  if (all.empty()) {
    picture.verdict = fmt::format("This warp makes no plain load or store in {} memory.", shared ? "shared" : "global");
    return {};
  }
  const auto rank = [&](const TracedAccess* each) {
    const TracedAccess* match = other.access;
    const bool is_counterpart = match != nullptr && each->stores == match->stores && each->buffer == match->buffer;
    const bool repeats_alike = is_counterpart && (each->executions.size() > 1) == (match->executions.size() > 1);
    const auto lanes =
        std::ranges::count_if(each->executions.front(), [](const auto& address) { return address.has_value(); });
    return std::tuple(std::ranges::count(choice.lines, each->source) > 0, is_counterpart, waste_of(*each),
                      repeats_alike, lanes);
  };
  picture.access = choice.accesses.at(side).value_or(all.size());
  if (picture.access >= all.size())
    picture.access = static_cast<std::size_t>(std::ranges::max_element(all, {}, rank) - all.begin());
  const TracedAccess& access = *all[picture.access];
  picture.line = access.source;
  picture.trips = access.executions.size();
  const std::size_t costliest = std::ranges::max(
      std::views::iota(std::size_t{0}, picture.trips), {},
      [&](std::size_t i) { return std::pair(cost_of(access, access.executions[i]).first, i == other.execution); });
  picture.trip = std::min(choice.trip.value_or(costliest), picture.trips - 1);
  // It is no trip: a line with two loads makes two executions in each.
  picture.subject = fmt::format("{} · {} · execution {}", label_with_width(access), warp_label(warp), picture.trip + 1);
  (shared ? show_banks : show_sectors)(access, access.executions[picture.trip], picture);
  return {&access, picture.trip};
}

void show_path(const Bundle& bundle, const TracedWarp& warp, const PictureChoice& choice, Picture& picture) {
  constexpr std::size_t rows = PathPicture::page_rows;
  const std::vector<Stretch> path = stretches_of(warp.path);
  if (path.empty()) return;
  const auto wanted = std::ranges::find_first_of(path, choice.lines, {}, &PathStep::source);
  if (wanted != path.end()) picture.line = wanted->source;
  picture.trips = (path.size() + rows - 1) / rows;
  picture.trip =
      std::min(choice.trip.value_or(wanted == path.end() ? 0 : static_cast<std::size_t>(wanted - path.begin()) / rows),
               picture.trips - 1);
  const std::size_t first = picture.trip * rows;
  PathPicture page;
  double lanes = 0;
  double trips = 0;
  for (const Stretch& step : std::span(path).subspan(first, std::min(rows, path.size() - first))) {
    page.rows.push_back({place_of(first + page.rows.size(), path), code_at(bundle, step.source), step.lanes});
    trips += step.last_trip - step.trip + 1.0;
    lanes += (step.last_trip - step.trip + 1.0) * std::popcount(step.lanes);
  }
  picture.subject = warp_label(warp);
  if (picture.trips > 1)
    picture.subject += fmt::format(" · steps {} to {} of {}", first + 1, first + page.rows.size(), path.size());
  if (warp.path_goes_on) picture.subject += " · only the start of its path is traced";
  picture.subject.front() = 'B';
  const double mean = lanes / trips;
  picture.verdict = mean == warp_lanes
                        ? "All 32 threads are at work in each of these steps"
                        : fmt::format("{} of 32 threads are at work in these steps, on average", three_digits(mean));
  picture.content = std::move(page);
}

}  // namespace warpmeter::sheets
