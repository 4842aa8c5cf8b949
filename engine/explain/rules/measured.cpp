#include "explain/rules/measured.hpp"

#include <algorithm>
#include <cmath>

#include "cuts/criteria.hpp"
#include "isa/peaks.hpp"

namespace warpmeter::explain {
namespace {

/// What a kind of cut stands for, and what it did to the kernel.
struct CutMeaning {
  FindingId id;
  const char* with;  ///< "With ..., it took less."
  Rule rule = nullptr;
  InstructionClass instructions = InstructionClass::other;
};

const CutMeaning& meaning_of(CutKind kind) {
  using Id = FindingId;
  using Class = InstructionClass;
  // In the order of CutKind.
  static constexpr std::array meanings{
      CutMeaning{Id::spills, "with as many registers as it needs", local_memory, Class::local},
      CutMeaning{Id::local_memory, "with a register in place of local memory", local_memory, Class::local},
      CutMeaning{Id::atomics, "without its atomics", atomics, Class::atomic},
      CutMeaning{Id::constant_cache, "with one constant address for each warp", constant_cache, Class::constant},
      CutMeaning{Id::aliasing, "as if its pointers could not overlap", nullptr, Class::global},
      CutMeaning{Id::misaligned, "with those addresses aligned", uncoalesced, Class::global},
      CutMeaning{Id::uncoalesced, "with those addresses made consecutive", uncoalesced, Class::global},
      CutMeaning{Id::bank_conflicts, "with a bank for each thread", bank_conflicts, Class::shared},
      CutMeaning{Id::divergence, "with each warp on one path", divergence, Class::branch},
      CutMeaning{Id::wide_index, "with 32-bit indices", nullptr, Class::integer},
      CutMeaning{Id::fp64, "in single precision", fp64_use, Class::fp64},
      CutMeaning{Id::math_library, "with one instruction for each math function", math_library},
      CutMeaning{Id::division, "with multiplies in place of divisions", division},
      CutMeaning{Id::barriers, "without its barriers", barrier_waits, Class::sync},
      CutMeaning{Id::occupancy, "with fewer registers, and so more warps", low_occupancy},
      CutMeaning{Id::underfilled, "with more blocks", underfilled},
      CutMeaning{Id::cache_reuse, "with its blocks in another order"},
      CutMeaning{Id::tail, "", tail},
      CutMeaning{Id::tensor_cores, "without the multiply-adds and loads that tensor cores would spare it",
                 tensor_cores},
      CutMeaning{Id::memory_traffic, "without its extra accesses", memory_traffic},
      CutMeaning{Id::occupancy, "", low_occupancy},
      CutMeaning{Id::dependency_chain, "with all its data in the cache", nullptr, Class::global}};
  static_assert(meanings.size() == enum_names(CutKind{}).size());
  return meanings.at(static_cast<std::size_t>(kind));
}

const CutStudy& study_of(const Subject& subject) { return *subject.row->point->cuts; }

double evenness_of(const Subject& subject) { return study_of(subject).blocks.value_or(BlockTimes{}).evenness; }

bool has_timed(const CutStudy& study, CutKind kind) {
  return std::ranges::any_of(study.runs, [&](const CutRun& run) {
    return run.time_share &&
           std::ranges::any_of(run.cut, [&](std::uint32_t each) { return study.suspects[each].kind == kind; });
  });
}

/// Whether each fault that it may have was timed.
bool is_complete(const CutStudy& study) {
  return study.missing.empty() && std::ranges::all_of(study.suspects, [&](const Suspect& each) {
           return !cuts::is_fault(each.kind) || has_timed(study, each.kind);
         });
}

/// Idle SMs come of too few blocks, of their number, or of their work.
FindingId why_uneven(const Device& device, const Subject& subject) {
  const double blocks = volume(subject.shape().grid);
  const double room = static_cast<double>(subject.occupancy ? subject.occupancy->blocks_per_sm : 1) * device.sm_count;
  const auto last_round = [&](double at_once) { return blocks / at_once / std::ceil(blocks / at_once); };
  const double expected = std::min(last_round(device.sm_count), blocks > room ? last_round(room) : 1);
  const BlockTimes times = study_of(subject).blocks.value_or(BlockTimes{});
  if (times.evenness < 0.8 * expected || times.longest_ns > 3 * times.median_ns) return FindingId::imbalance;
  return blocks < device.sm_count ? FindingId::underfilled : FindingId::tail;
}

FindingId why_few_warps(const Subject& subject) {
  return subject.occupancy && subject.occupancy->grid_too_small ? FindingId::underfilled : FindingId::occupancy;
}

/// Why the slower variant waits longer for memory. The second says whether that was seen, and not just what is left.
std::pair<FindingId, bool> why_waiting(const Pair& pair) {
  const CutStudy& own = study_of(*pair.slow);
  const CutStudy& rival = study_of(*pair.fast);
  const auto ratio = [&](auto amount) { return amount(*pair.slow) / std::max(amount(*pair.fast), 1.0); };
  const bool counted = pair.slow->bounds.from_counters && pair.fast->bounds.from_counters;
  const bool uses_local = pair.slow->work.warps(of(InstructionClass::local)) > 0;
  if (own.global_sectors - own.wasted_sectors > 1.15 * (rival.global_sectors - rival.wasted_sectors))
    return {FindingId::memory_traffic, true};
  // Waste loads the caches too. Where its own cut was discarded, this one is all that is left to show it.
  const bool wastes = own.global_sectors > 1.3 * rival.global_sectors;
  if (wastes && !has_timed(own, CutKind::scattered)) return {FindingId::uncoalesced, false};
  if (counted && !wastes && !uses_local &&
      (ratio([](const Subject& each) { return each.count("dram_read") + each.count("dram_written"); }) > 1.2 ||
       ratio([](const Subject& each) { return each.count("l2_sectors"); }) > 1.5))
    return {FindingId::cache_reuse, true};
  const bool wider = rival.load_bytes > 1.4 * own.load_bytes;
  if (own.stages && rival.stages && !own.copies_ahead && (rival.copies_ahead || !wider))
    return {FindingId::no_overlap, true};
  if (wider) return {FindingId::bytes_in_flight, true};
  if (rival.resident_warps > 1.4 * own.resident_warps) return {why_few_warps(*pair.slow), true};
  return {counted || wastes ? FindingId::dependency_chain : FindingId::cache_reuse, false};
}

/// More blocks fill the GPU, even its work out, or cover waits.
std::pair<FindingId, bool> why_more_blocks_help(const Pair& pair) {
  const bool uneven = cuts::is_less_even(evenness_of(*pair.slow), pair.fast != nullptr ? evenness_of(*pair.fast) : 1);
  const bool too_few =
      pair.fast != nullptr ? study_of(*pair.slow).resident_warps < 0.6 * study_of(*pair.fast).resident_warps : !uneven;
  if (too_few) return {FindingId::underfilled, true};
  if (uneven) return {why_uneven(pair.device(), *pair.slow), true};
  const FindingId id = why_waiting(pair).first;
  const bool covers = id == FindingId::no_overlap || id == FindingId::bytes_in_flight;
  return {covers ? id : FindingId::dependency_chain, covers};
}

std::pair<FindingId, bool> cause_in(const Pair& pair, CutKind kind) {
  switch (kind) {
    case CutKind::more_blocks: return why_more_blocks_help(pair);
    case CutKind::even_blocks: return {why_uneven(pair.device(), *pair.slow), true};
    case CutKind::fewer_warps: return {why_few_warps(*pair.slow), true};
    case CutKind::block_order:
      return {evenness_of(*pair.slow) < 0.8 ? why_uneven(pair.device(), *pair.slow) : FindingId::cache_reuse, true};
    case CutKind::cached: return why_waiting(pair);
    default: return {meaning_of(kind).id, true};
  }
}

/// What the survey saw, for the causes that have no rule to describe them.
std::vector<Evidence> surveyed_evidence(const Pair& pair, FindingId id) {
  const auto figure = [&](const char* label, double CutStudy::* field) {
    return pair.evidence(label, [&](const Subject& each) { return with_prefix(study_of(each).*field); });
  };
  if (id == FindingId::bytes_in_flight || id == FindingId::no_overlap) {
    // By Little's law.
    const Calibration& gpu = pair.slow->bounds.gpu;
    const double needed =
        isa::peak_dram_bytes(pair.device()).value_or(0) * 1e-9 * gpu.dram_latency_ns / pair.device().sm_count;
    const auto in_flight = [](const Subject& each) {
      return size_text(
          static_cast<std::uint64_t>(std::min(32 * study_of(each).resident_warps * study_of(each).load_bytes, 1e18)));
    };
    return {figure("Bytes that a thread loads at once", &CutStudy::load_bytes),
            pair.evidence("On each SM", in_flight),
            {"Needed on each SM to fill DRAM", size_text(static_cast<std::uint64_t>(needed))}};
  }
  if (id == FindingId::imbalance || id == FindingId::tail) {
    const auto length = [&](const char* label, double BlockTimes::* field) {
      return pair.evidence(label, [&](const Subject& each) {
        return study_of(each).blocks ? duration_text(*study_of(each).blocks.*field) : "not known";
      });
    };
    return {length("Longest block", &BlockTimes::longest_ns), length("Median block", &BlockTimes::median_ns)};
  }
  if (id == FindingId::occupancy || id == FindingId::underfilled)
    return {figure("Warps on an SM", &CutStudy::resident_warps)};
  if (id == FindingId::bank_conflicts) return {figure("Turns of shared memory", &CutStudy::shared_turns)};
  if (id == FindingId::uncoalesced || id == FindingId::misaligned || id == FindingId::memory_traffic ||
      id == FindingId::cache_reuse)
    return {figure("Sectors asked for", &CutStudy::global_sectors)};
  return {pair.count_evidence("Instructions", {})};
}

std::vector<Place> places_of(const Subject& subject, const cuts::Saving& saving) {
  std::vector<Place> places;
  for (const cuts::LineSaving& line : saving.lines) {
    const Suspect& suspect = study_of(subject).suspects[line.suspect];
    const auto is_there = [&](const auto& each) {
      return each.source == suspect.source && each.launch == suspect.launch;
    };
    if (const auto known = std::ranges::find_if(places, is_there); known != places.end()) {
      *known->cost_ns += line.ns;
      continue;
    }
    const auto is_of_kind = [&](const Step& step) {
      return is_there(step) && step.kind == meaning_of(saving.kind).instructions;
    };
    // A line's load may be fine where its store is not.
    std::vector<Place> own = subject.work.places(is_of_kind, &Step::wasted_turns);
    if (own.empty()) own = subject.work.places(is_of_kind);
    if (own.empty()) own = subject.work.places(is_there);
    if (own.empty() || (!places.empty() && line.ns <= 0.05 * saving.ns)) continue;
    Place& place = places.emplace_back(own.front());
    std::tie(place.cost_ns, place.shares_cost) = std::pair(line.ns, !line.alone);
  }
  return places;
}

/// In its rule's words where that sees the fault too, and else in the mechanism's.
Finding described(Pair pair, FindingId id, const cuts::Saving& saving) {
  pair.proven = true;
  const Rule rule = id == FindingId::memory_traffic ? memory_traffic : meaning_of(saving.kind).rule;
  const bool has_figures = pair.fast != nullptr || id != FindingId::memory_traffic;
  Found found = rule != nullptr && has_figures ? rule(pair) : std::nullopt;
  if (!found || found->id != id) {
    found = pair.blame(0, {.id = id, .evidence = surveyed_evidence(pair, id)});
    if (id == FindingId::bank_conflicts) found->advice = padding_advice(*pair.slow);
  }
  if (std::vector<Place> places = places_of(*pair.slow, saving); !places.empty()) found->places = std::move(places);
  return *found;
}

std::string measurement_text(const Pair& pair, const cuts::Saving& saving) {
  const std::string ns = duration_text(saving.ns);
  if (saving.kind == CutKind::even_blocks) {
    return fmt::format(
        "Each block of {} was timed: the average SM is done after {} of the kernel's time, which loses {}.",
        pair.slow->name(), percent_text(evenness_of(*pair.slow)), ns);
  }
  if (saving.kind == CutKind::fewer_warps)
    return fmt::format("When {} is limited to as few warps as {} has, its lead shrinks by {}.", pair.fast->name(),
                       pair.slow->name(), ns);
  return fmt::format("When run {}, {} comes {} closer to {}{}.", meaning_of(saving.kind).with, pair.slow->name(), ns,
                     pair.fast->name(), saving.shared ? ", which has some of that cost too" : "");
}

}  // namespace

std::optional<cuts::Side> cut_side(const Subject& subject) {
  const std::optional<CutStudy>& study = subject.row->point->cuts;
  return study && study->resident_warps > 0 ? std::optional(cuts::Side{&*study, subject.ns()}) : std::nullopt;
}

FindingId cause_of(CutKind kind) { return meaning_of(kind).id; }

Finding measured_cause(const Pair& pair, const cuts::Saving& saving, const Finding* earlier) {
  const auto [id, seen] = cause_in(pair, saving.kind);
  Finding finding = described(pair, id, saving);
  finding.measured = seen;
  finding.share_of_gap = saving.ns / pair.gap_ns();
  finding.text = fmt::format("{} {}", measurement_text(pair, saving), finding.text);
  finding.follows = earlier != nullptr && cuts::is_fault(saving.kind) && saving.alone_ns < 0.5 * saving.ns;
  if (finding.follows) {
    finding.text +=
        fmt::format(" Both must go: alone, this cut saves only {}, since the other cost then sets the pace ({}).",
                    duration_text(saving.alone_ns), earlier->title);
  }
  return finding;
}

Finding cleared_cause(const Pair& pair, const cuts::Saving& saving) {
  const FindingId id = meaning_of(saving.kind).id;
  return {.id = id,
          .kind = FindingKind::remark,
          .variants = {pair.slow->row->variant->name},
          .against = pair.fast->row->variant->name,
          .title = fmt::format("Cleared: {}", mechanism_of(id).label),
          .text = fmt::format("This looks costly in {}, and is not. When run {}, it gains {} of its time.",
                              pair.slow->name(), meaning_of(saving.kind).with,
                              percent_text(std::round(100 * saving.ns / pair.slow->ns()) / 100)),
          .advice = "Leave it as it is, until the cause is gone.",
          .measured = true};
}

Found headroom(const Result& result, const Subject& subject, const Found& limit) {
  constexpr double worth_it = 0.1;
  const std::optional<cuts::Side> side = cut_side(subject);
  if (!side) return std::nullopt;
  const std::vector<cuts::Saving> savings = cuts::savings_of(*side);
  const double share = savings.empty() ? 0 : std::max(0.0, savings.front().ns / subject.ns());
  const Pair alone{&result, &subject};
  Found found;
  if (share >= worth_it) {
    found = described(alone, cause_in(alone, savings.front().kind).first, savings.front());
    found->text = fmt::format("When run {}, {} gains {}, or {} of its time. {}", meaning_of(savings.front().kind).with,
                              subject.name(), duration_text(savings.front().ns), percent_text(share), found->text);
    found->measured = true;
  } else if (limit && is_complete(*side->study)) {
    found = {.id = limit->id,
             .variants = limit->variants,
             .title = "No avoidable cost was found",
             .text = savings.empty()
                         ? fmt::format("Its instructions and addresses show no cost to cut out of {}.", subject.name())
                         : fmt::format("No cut saves {} more than {}.", subject.name(),
                                       percent_text(std::ceil(100 * std::max(share, 0.01)) / 100)),
             .advice = limit->advice};
    found->text += fmt::format(" What remains is its limit: {}.", in_quotes(limit->title));
  }
  if (found) found->kind = FindingKind::headroom;
  return found;
}

bool is_cleared(const Subject& subject, FindingId id) {
  const std::optional<cuts::Side> side = cut_side(subject);
  return side && std::ranges::any_of(cuts::savings_of(*side), [&](const cuts::Saving& each) {
           return cause_of(each.kind) == id && id != FindingId::local_memory && std::abs(each.ns) < 0.05 * subject.ns();
         });
}

}  // namespace warpmeter::explain
