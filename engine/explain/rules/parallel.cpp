// Causes in how much the GPU is given to do at once.
#include <algorithm>
#include <cmath>

#include "explain/rules/rule.hpp"

namespace warpmeter::explain {
namespace {

double blocks_of(const Subject& subject) { return volume(subject.shape().grid); }

double room_for_blocks(const Device& device, const Subject& subject) {
  return static_cast<double>(subject.occupancy ? subject.occupancy->blocks_per_sm : 1) * device.sm_count;
}

/// The share of the GPU's places for threads that the launch can fill.
double fill_of(const Device& device, const Subject& subject) {
  return std::min(blocks_of(subject), room_for_blocks(device, subject)) * volume(subject.shape().block) /
         device.threads_per_sm / device.sm_count;
}

/// How full the fullest unit of the whole GPU is. More threads can save no more than the rest.
double saturation(const Subject& subject) {
  const Bounds& bounds = subject.bounds;
  return std::max(
      bounds.pressure({Resource::dram, Resource::l2, Resource::atomics}),
      bounds.busy_sms * bounds.pressure({Resource::issue, Resource::pipe, Resource::l1, Resource::constant_cache}));
}

double fuller_saving(const Pair& pair) {
  const double ratio =
      fill_of(pair.device(), *pair.slow) / (pair.fast != nullptr ? fill_of(pair.device(), *pair.fast) : 1);
  return ratio > 0.7 || pair.is_close() ? 0 : 1 - std::max(ratio, saturation(*pair.slow));
}

Evidence fill_evidence(const Pair& pair) {
  return pair.evidence("Places for threads filled",
                       [&](const Subject& each) { return percent_text(fill_of(pair.device(), each)); });
}

Evidence launch_evidence(const Pair& pair) {
  return pair.evidence("Blocks × threads", [](const Subject& each) {
    return fmt::format("{} × {}", number_text(blocks_of(each)), number_text(volume(each.shape().block)));
  });
}

bool strides_by_grid(const Subject& subject) { return subject.code().mentions("%nctaid.x"); }

/// The faster variant's launch where the code is the same; else more blocks, for a kernel that adapts to its grid.
std::optional<Remedy> other_launch(const Pair& pair, bool more_blocks) {
  const Subject& slow = *pair.slow;
  Shape launch = slow.shape();
  if (pair.fast != nullptr && same_listing(slow.code(), pair.fast->code())) {
    launch = pair.fast->shape();
  } else if (more_blocks && strides_by_grid(slow) && launch.grid[1] * launch.grid[2] == 1) {
    launch.grid[0] = 8 * static_cast<std::uint64_t>(room_for_blocks(pair.device(), slow));
  } else {
    return std::nullopt;
  }
  const std::string shared =
      launch.shared_bytes == slow.shape().shared_bytes ? "" : fmt::format(" with {} shared bytes", launch.shared_bytes);
  return Remedy{
      .label = fmt::format("as {} blocks of {}{}", extent_text(launch.grid), extent_text(launch.block), shared),
      .launch = launch};
}

/// The share of its time that a launch would need if its last blocks were spread over all SMs.
double evenness(const Device& device, const Subject& subject) {
  if (subject.bounds.from_counters) return subject.bounds.busy_sms;
  const double rounds = blocks_of(subject) / device.sm_count;
  return rounds / std::ceil(rounds);
}

double wave_fill(const Device& device, const Subject& subject) {
  const double waves = blocks_of(subject) / room_for_blocks(device, subject);
  return waves <= 1 ? 1 : waves / std::ceil(waves);
}

std::string occupancy_limit_text(const Subject& subject) {
  switch (subject.occupancy->limit) {
    case isa::OccupancyLimit::registers: return fmt::format("each thread needs {} registers", subject.code().registers);
    case isa::OccupancyLimit::shared_memory:
      return fmt::format("each block takes {} of shared memory",
                         size_text(subject.code().shared_bytes + subject.shape().shared_bytes));
    case isa::OccupancyLimit::barriers:
      return fmt::format("each block takes {} named barriers", isa::barriers_of(subject.code()));
    default: return fmt::format("its blocks have {} threads", number_text(volume(subject.shape().block)));
  }
}

}  // namespace

Found underfilled(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const Device& device = pair.device();
  const double blocks = blocks_of(slow);
  if (blocks >= room_for_blocks(device, slow) || (blocks >= device.sm_count && fill_of(device, slow) > 0.3))
    return std::nullopt;
  // The same threads in fewer blocks leave SMs idle too.
  const double spread =
      pair.fast != nullptr ? std::min<double>(blocks_of(*pair.fast), device.sm_count) : device.sm_count;
  const double idle_sms = blocks < 0.7 * spread ? 1 - std::max(blocks / spread, saturation(slow)) : 0;
  return pair.blame(
      std::max(fuller_saving(pair), idle_sms),
      {.id = FindingId::underfilled,
       .title = "The grid is too small for this GPU",
       .reason = slow.name() + " leaves most of the GPU idle",
       .text = fmt::format(
           "{} launches {} block{} of {} threads on a GPU with {} SMs. {}", slow.name(), number_text(blocks),
           blocks == 1 ? "" : "s", number_text(volume(slow.shape().block)), device.sm_count,
           blocks < device.sm_count
               ? fmt::format("A block runs on one SM, so {} of them have nothing to do.",
                             number_text(device.sm_count - blocks))
               : fmt::format("That fills {} of their places for threads, too few to have work while some wait.",
                             percent_text(fill_of(device, slow)))),
       .advice = fmt::format("Cut the work into more blocks: {} of this size fit at once.",
                             number_text(room_for_blocks(device, slow))),
       .evidence = {launch_evidence(pair), fill_evidence(pair)},
       .remedy = other_launch(pair, true)});
}

Found tail(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const Device& device = pair.device();
  // SMs also stand idle while a brief kernel starts, and while queued atomics drain.
  if (blocks_of(slow) <= device.sm_count || slow.bounds.pressure({Resource::launch, Resource::atomics}) > 0.25)
    return std::nullopt;
  const auto over_rival = [&](auto measure) {
    return measure(device, slow) / (pair.fast != nullptr ? measure(device, *pair.fast) : 1);
  };
  const double ratio = std::min(over_rival(evenness), std::max(over_rival(wave_fill), saturation(slow)));
  if (ratio > 0.85 || pair.is_close()) return std::nullopt;
  const double waves = blocks_of(slow) / room_for_blocks(device, slow);
  Finding finding{.id = FindingId::tail,
                  .text = fmt::format("{} has {} blocks, and {} fit on the GPU at once. {}", slow.name(),
                                      number_text(blocks_of(slow)), number_text(room_for_blocks(device, slow)),
                                      waves < 4 ? "Their work does not share out evenly over the SMs."
                                                : "Some of them have far more to do than others."),
                  .evidence = {launch_evidence(pair),
                               pair.evidence("Waves of blocks",
                                             [&](const Subject& each) {
                                               return three_digits(blocks_of(each) / room_for_blocks(device, each));
                                             })},
                  .remedy = other_launch(pair, true)};
  if (slow.bounds.from_counters)
    finding.evidence.push_back(
        pair.evidence("SMs busy", [](const Subject& each) { return percent_text(each.bounds.busy_sms); }));
  return pair.blame(1 - ratio, finding);
}

Found low_occupancy(const Pair& pair) {
  const Subject& slow = *pair.slow;
  if (!slow.occupancy || slow.occupancy->grid_too_small) return std::nullopt;
  const std::uint64_t blocks = slow.occupancy->blocks_per_sm;
  return pair.blame(
      fuller_saving(pair),
      {.id = FindingId::occupancy,
       .text = fmt::format(
           "An SM holds {} block{} of {} at once, and so fills {} of its places for threads, because {}.", blocks,
           blocks == 1 ? "" : "s", slow.name(), percent_text(fill_of(pair.device(), slow)), occupancy_limit_text(slow)),
       .evidence = {fill_evidence(pair), launch_evidence(pair)},
       .remedy = other_launch(pair, false)});
}

Found dependency_chain(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const Bounds& bounds = slow.bounds;
  if (!bounds.from_counters || (pair.fast != nullptr && !pair.fast->bounds.from_counters)) return std::nullopt;
  const double waiting = bounds.share(Resource::chain) + bounds.share(Resource::memory_latency);
  const bool on_memory = bounds.share(Resource::memory_latency) > bounds.share(Resource::chain);
  const double ratio = pair.fast != nullptr ? pair.fast->bounds.wait_cycles / bounds.wait_cycles : 0;
  if (waiting < 0.45 || ratio > 0.8) return std::nullopt;
  const auto cycles = [](const Subject& each) { return three_digits(each.bounds.wait_cycles); };
  const double busy = bounds.pressure({Resource::issue, Resource::pipe, Resource::l1, Resource::l2, Resource::dram});
  return pair.blame(
      1 - std::max(ratio, busy),
      {.id = FindingId::dependency_chain,
       .title = on_memory ? "Each warp waits for its loads" : "Each instruction waits for the one before",
       .reason = slow.name() + " waits for one result after another",
       .text = fmt::format("A warp of {} needs {} cycles for each instruction{}. It waits for {}, with nothing "
                           "independent to do meanwhile, and there are too few other warps to fill those cycles.",
                           slow.name(), cycles(slow), pair.against(cycles),
                           on_memory ? "its loads" : "the result of the last"),
       .advice = on_memory ? "Start several loads before you use the first, or run more threads."
                           : "Keep several independent sums or chains in each thread, or run more threads.",
       .evidence = {pair.evidence("Cycles for each instruction", cycles),
                    pair.evidence(
                        "Issue slots used",
                        [](const Subject& each) { return percent_text(each.bounds.share(Resource::issue)); })},
       .places = slow.work.places({}, on_memory ? &Step::turns : &Step::warps)});
}

Found barrier_waits(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::warps, is_barrier);
  if (own <= 2 * rival || !slow.bounds.from_counters) return std::nullopt;
  const double waiting = slow.count("stall_barrier") / (slow.count("stall_barrier") + slow.bounds.wait_cycles);
  return pair.blame(
      std::min(waiting, 1 - saturation(slow)),
      {.id = FindingId::barriers,
       .text = fmt::format("The warps of {} pass {} barriers{}.", slow.name(), with_prefix(own), pair.against(rival)),
       .evidence = {pair.evidence("Cycles at barriers for each instruction",
                                  [](const Subject& each) { return three_digits(each.count("stall_barrier")); })},
       .places = slow.work.places(is_barrier)});
}

}  // namespace warpmeter::explain
