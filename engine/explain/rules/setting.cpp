// The comparison misleads: the build, the launch or the cache is what was measured.
#include <algorithm>

#include "explain/clocks.hpp"
#include "explain/rules/rule.hpp"

namespace warpmeter::explain {

Found debug_build(const Subject& subject) {
  if (!is_debug_build(*subject.row->variant)) return std::nullopt;
  Finding finding{.id = FindingId::debug_build,
                  .kind = FindingKind::misleads,
                  .variants = {subject.row->variant->name},
                  .title = "This is a debug build",
                  .reason = subject.name() + " is a debug build",
                  .text = subject.name() +
                          " was built with -G, which switches the optimiser off. Its time says little about the same "
                          "code in a release build.",
                  .advice = "Measure without -G. Warpmeter links machine code to source lines without it.",
                  .places = subject.work.places({}),
                  .remedy = dropping_flags(*subject.row->variant, {"-G", "--device-debug"}, "without -G")};
  if (subject.counted()) finding.evidence.push_back({"Executed " + subject.unit(), with_prefix(subject.work.warps())});
  return finding;
}

Found throttled(const Result& result, const Comparison& comparison) {
  const Timing* timing = slowed_timing(result, comparison);
  if (timing == nullptr) return std::nullopt;
  Finding finding{
      .id = FindingId::throttled,
      .kind = FindingKind::misleads,
      .title = "The GPU ran slowed",
      .advice =
          "Run again. If it stays so, nvidia-smi -q -d PERFORMANCE says whether power, heat or a locked clock is the "
          "reason.",
      .evidence = {{"SM clock", with_prefix(timing->sm_clock_hz, "Hz")}}};
  std::vector<std::string> names;
  for (const Row& row : comparison.rows) {
    if (!row.point->timing || !row.code()) continue;
    finding.variants.push_back(row.variant->name);
    names.push_back(in_quotes(row.variant->name));
  }
  if (names.empty()) return std::nullopt;
  finding.text = fmt::format(
      "The SM clock stood at {} while {} ran. The times are too long, and ratios can be off too, since memory does not "
      "slow down with the SMs.",
      clock_text(result, *timing), joined(names, ", "));
  return finding;
}

Found launch_bound(const Subject& subject, double least_share) {
  const Bounds& bounds = subject.bounds;
  const double share = bounds.share(Resource::launch);
  const bool brief = subject.ns() > 0 && subject.ns() < 1.75 * bounds.gpu.launch_ns;
  if (!brief &&
      (share < least_share || bounds.pressure({Resource::issue, Resource::pipe, Resource::dram, Resource::l1}) > 0.6))
    return std::nullopt;
  const Shape& shape = subject.shape();
  const double blocks = volume(shape.grid);
  Finding finding{
      .id = FindingId::launch_bound,
      .kind = FindingKind::misleads,
      .variants = {subject.row->variant->name},
      .title = "The launch is what is timed",
      .reason = fmt::format("{} spends its time starting {} blocks", subject.name(), with_prefix(blocks)),
      .text = fmt::format(
          "An empty kernel of {} block{} would take about {}, and {} takes {}. What it computes hardly shows.",
          with_prefix(blocks), blocks == 1 ? "" : "s", duration_text(share * subject.ns()), subject.name(),
          duration_text(subject.ns())),
      .advice = brief ? "Give it more data, or repeat the work in a loop, until it takes 20 µs or more."
                      : "Use fewer blocks that each do more: larger blocks, or several elements a thread.",
      .evidence = {{"Blocks", with_prefix(blocks)}, {"Threads a block", number_text(volume(shape.block))}}};
  // A kernel with shared memory may depend on the size of its block.
  if (!brief && shape.block[0] < 256 && shape.block[1] * shape.block[2] == 1 &&
      subject.code().shared_bytes + shape.shared_bytes == 0) {
    Shape launch = shape;
    launch.grid[0] = ((shape.grid[0] * shape.block[0]) + 255) / 256;
    launch.block[0] = 256;
    finding.remedy = {.label = "in blocks of 256", .launch = launch};
  }
  return finding;
}

Found more_launches(const Pair& pair) {
  const auto launches = [](const Subject& each) { return launch_count(*each.row->variant); };
  const Subject& slow = *pair.slow;
  const double launch_ns = slow.bounds.gpu.launch_ns;
  const double extra = launches(slow) - launches(*pair.fast);
  return pair.blame(
      extra * launch_ns / slow.ns(),
      {.id = FindingId::launch_bound,
       .title = "Each launch has a fixed cost",
       .reason = fmt::format("{} is {} launches", slow.name(), launches(slow)),
       .text = fmt::format("{} starts {} kernels{}. Each takes about {}, even with nothing to do.", slow.name(),
                           launches(slow), pair.against(launches(*pair.fast)), duration_text(launch_ns)),
       .advice = "Fuse the kernels, or give each more to do.",
       .evidence = {pair.evidence("Launches", [&](const Subject& each) { return number_text(launches(each)); })}});
}

Found cache_resident(const Result& result, const Subject& subject) {
  constexpr double least_bytes = 256 << 10;
  if (!subject.counted() || subject.row->variant->cache.value_or(result.options.cache) != Cache::warm)
    return std::nullopt;
  const Executed& executed =
      subject.work.basis == Basis::sass ? *subject.row->point->executed : *subject.row->point->ptx_executed;
  const auto loaded = static_cast<double>(executed.bytes_loaded);
  const bool measured = subject.bounds.from_counters;
  const bool resident = measured
                            ? subject.count("dram_read") < 0.25 * std::min(loaded, 32 * subject.count("l2_sectors"))
                            : loaded < 0.5 * static_cast<double>(result.device->l2_bytes);
  if (loaded < least_bytes || !resident || subject.bounds.pressure({Resource::issue, Resource::pipe}) > 0.7)
    return std::nullopt;
  const std::string from_dram = size_text(static_cast<std::uint64_t>(subject.count("dram_read")));
  return Finding{
      .id = FindingId::cache_resident,
      .kind = FindingKind::misleads,
      .variants = {subject.row->variant->name},
      .title = "The data never leaves the cache",
      .reason = subject.name() + " finds its data in the cache",
      .text = fmt::format("{} loads {}{}. The launch before it left the data in the {} L2 cache, so this can beat the "
                          "memory's bandwidth, and larger data will not.",
                          subject.name(), size_text(executed.bytes_loaded),
                          measured ? fmt::format(", and only {} comes from DRAM", from_dram) : " with a warm cache",
                          size_text(result.device->l2_bytes)),
      .advice = "Measure with a cold cache, or with data several times the size of L2.",
      .evidence = {{"Bytes loaded", size_text(executed.bytes_loaded)}, {"L2", size_text(result.device->l2_bytes)}},
      .places = subject.work.places(of(InstructionClass::global)),
      .remedy = Remedy{.label = "with a cold cache", .cache = Cache::cold}};
}

}  // namespace warpmeter::explain
