// Causes in how a variant uses memory.
#include <algorithm>
#include <cmath>

#include "explain/rules/rule.hpp"
#include "isa/classes.hpp"
#include "text/strings.hpp"

namespace warpmeter::explain {
namespace {

using enum InstructionClass;

/// Without counters, memory is suspected as far as the instructions leave the time unexplained.
double unseen(const Subject& subject) {
  return std::clamp(
      (0.7 - subject.bounds.pressure({Resource::issue, Resource::pipe, Resource::chain, Resource::launch})) / 0.4, 0.0,
      1.0);
}

double exposure(const Subject& subject) {
  if (!subject.bounds.from_counters) return unseen(subject);
  return subject.bounds.exposure({Resource::dram, Resource::l2, Resource::l1, Resource::memory_latency});
}

/// The share of its time that the slow variant would save if these steps took no more turns than the fast one's.
double saving(const Pair& pair, double Step::* field, const StepFilter& filter) {
  // Shared memory loads neither L2 nor DRAM.
  const bool beyond_l1 =
      pair.slow->bounds.pressure({Resource::dram, Resource::l2}) > pair.slow->bounds.pressure(Resource::l1);
  const auto matters = [&](const Step& step) { return !beyond_l1 || !step.on_shared; };
  const auto [own, rival] = pair.sums(field, [&](const Step& step) { return filter(step) && matters(step); });
  return exposure(*pair.slow) *
         std::min(1.0, (own - rival) / std::max(pair.slow->work.sum(&Step::turns, matters), 1.0));
}

/// The same, for a unit whose own counter says how busy it was.
double unit_saving(const Pair& pair, Resource unit) {
  const Subject& slow = *pair.slow;
  const double own = slow.bounds.share(unit) * slow.ns();
  const double rival = pair.fast != nullptr ? pair.fast->bounds.share(unit) * pair.fast->ns() : 0;
  // The other units would still need their time.
  const double room = 1 - slow.bounds.pressure({Resource::issue, Resource::pipe, Resource::dram, Resource::l1});
  return own > 0 ? std::min(room, slow.bounds.exposure({unit}) * (1 - (rival / own))) : 0;
}

std::string cost_ratio(const Subject& subject, const StepFilter& filter) {
  const double turns = subject.work.sum(&Step::turns, filter);
  return turns == 0 ? "none" : times_text(turns / (turns - subject.work.sum(&Step::wasted_turns, filter)));
}

Finding spill_finding(const Pair& pair) {
  const Subject& slow = *pair.slow;
  return {
      .id = FindingId::spills,
      .text = fmt::format("{} is held to {} registers a thread, and needs more.", slow.name(), slow.code().registers),
      .evidence = {pair.evidence("Registers", [](const Subject& each) { return grouped(each.code().registers); }),
                   pair.evidence("Bytes spilled a thread",
                                 [](const Subject& each) { return grouped(each.code().spill_store_bytes); })},
      .places = slow.work.places(of(local)),
      .remedy = dropping_flags(*slow.row->variant, {"-maxrregcount", "--maxrregcount"}, "without the register cap")};
}

/// The instruction of this kind that wastes the most turns; null without SASS counts.
const Step* most_wasteful(const Subject& subject, InstructionClass kind) {
  const auto waste = [&](const Step& step) {
    return step.kind == kind && !step.opcode.empty() ? step.wasted_turns : 0;
  };
  const auto worst = std::ranges::max_element(subject.work.steps, {}, waste);
  return subject.work.basis == Basis::sass && worst != subject.work.steps.end() && waste(*worst) > 0 ? &*worst
                                                                                                     : nullptr;
}

/// How many bytes it moves for a thread; for a matrix load, for a row.
std::uint64_t access_bytes(const Subject& subject, const Step& step) {
  const Instruction& instruction = subject.row->code(step.launch)->instructions.at(step.index);
  return is_among(instruction.opcode, "LDSM STSM") ? 16 : isa::access_bytes(instruction);
}

/// Consecutive addresses that start inside a sector cost a warp one more, where a stride would cost a multiple.
bool is_only_misaligned(const Subject& subject) {
  const Step* worst = most_wasteful(subject, global);
  return worst != nullptr && worst->wasted_turns <= 1.01 * worst->warps &&
         worst->turns < 1.99 * (worst->turns - worst->wasted_turns);
}

/// A warp of a narrow block covers several rows, and each can be consecutive and still waste most of a sector.
bool rows_are_narrow(const Subject& subject) {
  const Step* worst = most_wasteful(subject, global);
  const auto width = static_cast<double>(subject.shape().block[0]);
  return worst != nullptr && subject.shape().block[1] > 1 &&
         width * static_cast<double>(access_bytes(subject, *worst)) < 32 &&
         worst->turns <= 1.01 * worst->warps * 32 / width;
}

const char* coalescing_advice(const Subject& subject) {
  if (rows_are_narrow(subject)) return "Make the block wider in x, so that each row of a warp fills whole sectors.";
  const Step* worst = most_wasteful(subject, global);
  if (worst != nullptr && worst->lanes <= 2 * worst->warps)
    return "Few threads of a warp take part. Let neighbouring threads gather their values, and move them together.";
  return mechanism_of(FindingId::uncoalesced).advice;
}

bool is_shared_atomic(const Step& step) { return step.kind == atomic && step.on_shared; }

double atomic_saving(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::lanes, of(atomic));
  if (!slow.bounds.from_counters) {
    // Unseen, a global atomic is allowed the 2 ns that it takes on a contended address.
    const auto [outer, rival_outer] =
        pair.sums(&Step::lanes, [](const Step& step) { return step.kind == atomic && !step.on_shared; });
    return outer > 3 * rival_outer ? unseen(slow) * std::min(1.0, 2 * (outer - rival_outer) / slow.ns()) : 0;
  }
  const double saved = std::max(unit_saving(pair, Resource::atomics), saving(pair, &Step::turns, of(atomic)));
  // An atomic that the hardware lacks is a loop that tries until it wins.
  const auto [tries, rival_tries] = pair.sums(&Step::warps, of(atomic));
  const bool retries = rival > 0 && own > rival && tries > 2 * rival_tries && tries > 0.05 * slow.work.warps();
  return retries ? std::max(saved, 1 - (rival_tries / tries)) : saved;
}

}  // namespace

/// A row must grow by one bank, or by one access where that is wider, since accesses must stay aligned.
std::string padding_advice(const Subject& subject) {
  const Step* worst = most_wasteful(subject, shared);
  // Fragments for the tensor cores need rows that are multiples of 16 bytes, however they are loaded.
  const std::uint64_t bytes = subject.work.warps(of(tensor)) > 0 ? 16
                              : worst != nullptr                 ? access_bytes(subject, *worst)
                                                                 : 4;
  const char* padding = "4 bytes: one float or int, as in tile[32][33]";
  if (bytes == 16) padding = "16 bytes, so that its wide accesses stay aligned: 8 halves, 4 floats or one float4";
  if (bytes == 8) padding = "8 bytes: one double or float2, or 2 floats";
  if (bytes == 2) padding = "4 bytes: 2 halves or shorts";
  if (bytes == 1) padding = "4 bytes: 4 chars";
  return fmt::format("{} To walk down a column, pad each row by {}.", mechanism_of(FindingId::bank_conflicts).advice,
                     padding);
}

Found local_memory(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::warps, of(local));
  const bool spills_more =
      slow.code().spill_store_bytes > 2 * (pair.fast != nullptr ? pair.fast->code().spill_store_bytes : 0);
  // PTX has no registers to run out of, so there spills are known from the assembler alone.
  if (own <= 2 * rival)
    return slow.work.basis == Basis::ptx && spills_more && pair.fast != nullptr
               ? pair.blame(unseen(slow), spill_finding(pair))
               : std::nullopt;
  const double issued = slow.bounds.exposure({Resource::issue}) * (own - rival) / slow.work.warps();
  // Unseen, each is allowed the time of a few arithmetic instructions, which it takes even when L1 serves it.
  const double in_l1 = slow.bounds.from_counters ? 0 : std::min(1.0, 6 * (own - rival) / total_of(load_of(slow.work)));
  const double saved = std::max({saving(pair, &Step::turns, of(local)), issued, in_l1});
  const double indexed = slow.work.warps([](const Step& step) { return step.kind == local && step.is(Role::indexed); });
  if (spills_more && indexed < 0.5 * own) return pair.blame(saved, spill_finding(pair));
  Found found = pair.blame(
      saved, {.id = FindingId::local_memory,
              .text = fmt::format("{} executes {} loads and stores of local memory{}.", slow.name(), with_prefix(own),
                                  pair.against(rival)),
              .evidence = {pair.count_evidence("Local loads and stores", of(local)),
                           pair.evidence("Stack bytes a thread",
                                         [](const Subject& each) { return grouped(each.code().stack_bytes); })},
              .places = slow.work.places(of(local))});
  if (!found || !is_prebuilt(slow.code()) || indexed >= 0.5 * own) return found;
  // Only the assembler's report tells spills from an array that is read at fixed places.
  found->title = "It keeps values in local memory";
  if (!found->reason.empty()) found->reason = slow.name() + " keeps values in local memory";
  found->text = fmt::format(
      "{} executes {} loads and stores of local memory{}. They are at fixed places, as those of spilled registers are.",
      slow.name(), with_prefix(own), pair.against(rival));
  found->advice = mechanism_of(FindingId::spills).advice;
  return found;
}

Found atomics(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::lanes, of(atomic));
  if (own == 0) return std::nullopt;
  const bool in_shared =
      slow.work.warps(is_shared_atomic) > 0.5 * slow.work.warps(of(atomic)) && slow.bounds.limit() != Resource::atomics;
  Finding finding{.id = FindingId::atomics,
                  .text = fmt::format("The threads of {} do {} atomic operations on {} memory{}.", slow.name(),
                                      with_prefix(own), in_shared ? "shared" : "global", pair.against(rival)),
                  .evidence = {pair.count_evidence("Atomic instructions", of(atomic))},
                  .places = slow.work.places(of(atomic))};
  if (slow.bounds.from_counters) {
    const Resource unit = in_shared ? Resource::l1 : Resource::atomics;
    finding.evidence.push_back(
        pair.evidence(in_shared ? "Shared memory busy for" : "Busiest atomic unit busy for",
                      [&](const Subject& each) { return duration_text(each.bounds.share(unit) * each.ns()); }));
  }
  if (own < rival && slow.bounds.from_counters && slow.bounds.pressure({Resource::l1, Resource::atomics}) < 0.2) {
    finding.title = "Its atomics take many instructions";
    finding.reason = fmt::format("the atomics of {} take many instructions", slow.name());
    finding.text +=
        " They hardly queue. The time goes into the code that ptxas puts around them, to combine a warp's values.";
    finding.advice = "Let only the threads that have something to add do the atomic, or run more warps.";
  }
  return pair.blame(atomic_saving(pair), finding);
}

Found constant_cache(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto indexed = [](const Step& step) { return step.kind == constant && step.is(Role::indexed); };
  const double loads = slow.work.warps(indexed);
  if (loads == 0 || !slow.bounds.from_counters) return std::nullopt;
  const double plain =
      slow.work.warps([](const Step& step) { return step.opcode == "LDC" && !step.is(Role::indexed); });
  const double turns = (slow.count("constant_requests") - plain) / loads;
  if (turns < 1.5) return std::nullopt;
  return pair.blame(unit_saving(pair, Resource::constant_cache),
                    {.id = FindingId::constant_cache,
                     .text = fmt::format("Each indexed load from constant memory in {} takes {} turns on average.",
                                         slow.name(), three_digits(turns)),
                     .evidence = {pair.count_evidence("Indexed constant loads", indexed),
                                  pair.evidence("Constant cache busy",
                                                [](const Subject& each) {
                                                  return percent_text(each.bounds.share(Resource::constant_cache));
                                                })},
                     .places = slow.work.places(indexed)});
}

Found bank_conflicts(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::wasted_turns, of(shared));
  if (own <= 1.5 * rival || own < 0.2 * slow.work.sum(&Step::turns, of(shared))) return std::nullopt;
  // Each turn takes one cycle of one SM.
  const double sm_cycles =
      slow.ns() * 1e-9 * slow.row->point->timing->sm_clock_hz * pair.device().sm_count * slow.bounds.busy_sms;
  const double lost = (own - rival) / sm_cycles / std::max(slow.bounds.pressure(slow.bounds.limit()), 0.3);
  const auto ratio = [](const Subject& each) { return cost_ratio(each, of(shared)); };
  return pair.blame(
      slow.bounds.exposure({Resource::l1, Resource::memory_latency}) * lost,
      in_words(slow, {.id = FindingId::bank_conflicts,
                      .text = fmt::format("The shared-memory accesses of {} take {} the turns that they need.",
                                          slow.name(), ratio(slow)),
                      .advice = padding_advice(slow),
                      .evidence = {pair.evidence("Turns, as a multiple of the minimum", ratio),
                                   pair.count_evidence("Shared loads and stores", of(shared))},
                      .places = slow.work.places(of(shared), &Step::wasted_turns)}));
}

Found uncoalesced(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::wasted_turns, of(global));
  const auto [all, rival_all] = pair.sums(&Step::turns, of(global));
  // More accesses that are no more scattered are traffic.
  if (own < 0.25 * all || own <= 1.5 * rival ||
      (rival_all > 0 && all / (all - own) < 1.25 * rival_all / (rival_all - rival)))
    return std::nullopt;
  const bool stores = slow.work.sum(&Step::wasted_turns, [](const Step& step) {
    return step.kind == global && step.is(Role::effect);
  }) > 0.5 * own;
  const auto ratio = [](const Subject& each) { return cost_ratio(each, of(global)); };
  const char* what = stores ? "stores" : "loads";
  Finding finding{.id = FindingId::uncoalesced,
                  .title = fmt::format("Its {} are scattered", what),
                  .reason = fmt::format("{} scatters its {}", slow.name(), what),
                  .text = fmt::format("{} touches {} the memory that it uses.", slow.name(), ratio(slow)),
                  .advice = coalescing_advice(slow),
                  .evidence = {pair.evidence("Sectors, as a multiple of the minimum", ratio),
                               pair.evidence("Sectors",
                                             [](const Subject& each) {
                                               return with_prefix(each.work.sum(&Step::turns, of(global)));
                                             })},
                  .places = slow.work.places(of(global), &Step::wasted_turns)};
  if (is_only_misaligned(slow)) {
    finding.id = FindingId::misaligned;
    finding.title = fmt::format("Its {} start inside a sector", what);
    finding.reason = fmt::format("the {} of {} are misaligned", what, slow.name());
    finding.advice.clear();
  }
  return pair.blame(saving(pair, &Step::wasted_turns, of(global)), in_words(slow, finding));
}

}  // namespace warpmeter::explain
