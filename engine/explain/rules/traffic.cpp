// The causes that are left when no access is wasteful: more data, fewer hits in the cache, or less of it on its way.
#include <algorithm>

#include "explain/rules/rule.hpp"

namespace warpmeter::explain {
namespace {

using InstructionClass::global;

/// A level of the memory system, and how much a variant moved through it: bytes, or for L1 requests.
struct Level {
  Resource resource;
  const char* name;
  double (*amount)(const Subject&);
};

/// L1 serves one request of a warp at a time, however few bytes that asks for.
double l1_requests(const Subject& subject) {
  return subject.work.warps([](const Step& step) { return step.turns > 0; });
}

constexpr std::array counted_levels{
    Level{Resource::dram, "DRAM",
          [](const Subject& each) { return each.count("dram_read") + each.count("dram_written"); }},
    Level{Resource::l2, "L2", [](const Subject& each) { return 32 * each.count("l2_sectors"); }},
    Level{Resource::l1, "L1 and shared memory", l1_requests}};
constexpr std::array asked_levels{Level{
    Resource::dram, "global memory", [](const Subject& each) { return 32 * each.work.sum(&Step::turns, of(global)); }}};

}  // namespace

Found memory_traffic(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const Bounds& bounds = slow.bounds;
  const auto saved_at = [&](const Level& level) {
    const double ratio = level.amount(*pair.fast) / level.amount(slow);
    // Where issuing them takes as long, the requests are just more instructions.
    if (level.resource == Resource::l1 && bounds.share(Resource::issue) > 0.9 * bounds.share(Resource::l1)) return 0.0;
    // Warps that wait for memory wait longer for each level further out.
    const bool far = bounds.from_counters && level.resource != Resource::l1;
    const double exposed =
        far ? bounds.exposure({level.resource, Resource::memory_latency}) : bounds.exposure({level.resource});
    return ratio < 0.85 && (bounds.from_counters ||
                            (bounds.share(Resource::dram) > 0.45 && !is_debug_build(*slow.row->variant)))
               ? exposed * (1 - ratio)
               : 0;
  };
  const std::span<const Level> levels = bounds.from_counters ? std::span<const Level>(counted_levels) : asked_levels;
  const Level& level = *std::ranges::max_element(
      levels, {}, [&](const Level& each) { return saved_at(each) * (1 + (0.2 * bounds.pressure(each.resource))); });
  const auto bytes = [&](const Subject& each) {
    return level.resource == Resource::l1 ? with_prefix(level.amount(each)) + " loads and stores"
                                          : size_text(static_cast<std::uint64_t>(std::min(level.amount(each), 1e19)));
  };
  const auto [asked, rival_asked] = pair.sums(&Step::turns, of(global));
  const bool only_misses = bounds.from_counters && level.resource != Resource::l1 && asked < 1.05 * rival_asked &&
                           pair.is_comparable() && slow.work.sum(&Step::wasted_turns, of(global)) < 0.25 * asked;
  return pair.blame(saved_at(level), {.id = only_misses ? FindingId::cache_reuse : FindingId::memory_traffic,
                                      .reason = fmt::format("{} moves more data through {}", slow.name(), level.name),
                                      .text = fmt::format("{} moves {} through {}{}.", slow.name(), bytes(slow),
                                                          level.name, pair.against(bytes)),
                                      .evidence = {pair.evidence(fmt::format("Through {}", level.name), bytes),
                                                   pair.count_evidence("Global loads and stores", of(global))},
                                      .places = slow.work.places({}, &Step::turns)});
}

Found bytes_in_flight(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto is_load = [](const Step& step) { return step.kind == global && !step.is(Role::effect); };
  const auto [sectors, rival_sectors] = pair.sums(&Step::turns, is_load);
  const auto [loads, rival_loads] = pair.sums(&Step::warps, is_load);
  if (!slow.bounds.from_counters || rival_loads == 0 || loads < 1.9 * rival_loads || sectors > 1.15 * rival_sectors ||
      slow.bounds.limit() != Resource::memory_latency)
    return std::nullopt;
  const auto bytes = [&](const Subject& each) {
    return three_digits(each.work.sum(&Step::turns, is_load) / each.work.warps(is_load));
  };
  return pair.blame(
      1 - std::max(rival_loads / loads, slow.bounds.pressure(Resource::dram)),
      {.id = FindingId::bytes_in_flight,
       .text = fmt::format("A load of {} brings {} bytes a thread{}.", slow.name(), bytes(slow), pair.against(bytes)),
       .evidence = {pair.evidence("Bytes a load", bytes)},
       .places = slow.work.places(is_load)});
}

}  // namespace warpmeter::explain
