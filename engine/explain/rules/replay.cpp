// The comparison misleads: what was replayed is not quite what the program did.
#include "explain/replay.hpp"

#include <algorithm>

#include "explain/rules/rule.hpp"

namespace warpmeter::explain {
namespace {

/// Then the ratios stand, roughly, and only the times differ from the program's.
bool all_found_warm_caches(const Comparison& comparison) {
  return comparison.kind == GroupKind::steps || std::ranges::all_of(comparison.rows, [](const Row& row) {
           return replay_of(*row.point) == Replay::none || replay_gap(*row.point) == ReplayGap::warm_cache;
         });
}

}  // namespace

Found replay_differs(const Comparison& comparison, const Subject& subject) {
  const Point& point = *subject.row->point;
  const std::optional<ReplayGap> gap = replay_gap(point);
  if (!gap) return std::nullopt;
  const InProgram& own = *point.in_program;
  Finding finding{
      .id = FindingId::replay_differs, .kind = FindingKind::misleads, .variants = {subject.row->variant->name}};
  if (*gap == ReplayGap::other_bytes) {
    finding.title = "The replay left other bytes than the program";
    finding.text = fmt::format(
        "Replayed, {} does not compute what it did in the program{}. Its figures may be those of other work.",
        subject.name(), own.difference.empty() ? "" : ": " + own.difference);
    finding.advice =
        "Look for a race, or for an input that a capture cannot hold: a clock, or memory that the host or "
        "another stream writes while the kernel runs.";
    return finding;
  }
  const std::string there = duration_text(*own.time_ns);
  const std::string here = duration_text(replayed_sum_ns(point));
  finding.text = fmt::format("{} took {} in the program, and takes {} replayed", subject.name(), there, here);
  finding.evidence = {{"In the program", there}, {"Replayed", here}};
  if (*gap == ReplayGap::page_migration) {
    finding.title = "In the program it waits for page migration";
    finding.text +=
        ". It uses managed memory, whose pages move to the GPU when a kernel first touches them. A replay "
        "finds them there already.";
    finding.advice = "Call cudaMemPrefetchAsync before the launch, or use cudaMalloc and copy.";
  } else if (*gap == ReplayGap::warm_cache) {
    if (all_found_warm_caches(comparison)) finding.kind = FindingKind::remark;
    finding.title = "In the program it finds a warm cache";
    finding.text +=
        fmt::format(" with a cold cache and {} with a warm one. {}, and Warpmeter flushes L2 before each launch.",
                    duration_text(*own.warm_ns),
                    *own.time_ns < replayed_sum_ns(point)
                        ? "The program leaves its data in L2"
                        : "In the program it must first write back what earlier kernels left in L2");
    finding.advice =
        "Measure with a warm cache (--cache warm) for the times of this program, and with a cold one for "
        "data that comes from DRAM.";
    finding.evidence.push_back({"Replayed, warm", duration_text(*own.warm_ns)});
  } else {
    finding.title = "The replay does not take the program's time";
    finding.text += ". Why is not known.";
    finding.advice =
        "Have the program launch it several times: a single launch may meet a low clock, cold caches or "
        "other work on the GPU. Compare a cold replay with a warm one, too.";
  }
  return finding;
}

Found overlap(const Subject& subject) {
  const Point& point = *subject.row->point;
  if (!point.in_program || !point.in_program->overlapped) return std::nullopt;
  const std::string span = duration_text(subject.ns());
  const std::string sum = duration_text(replayed_sum_ns(point));
  return Finding{.id = FindingId::overlap,
                 .kind = FindingKind::misleads,
                 .variants = {subject.row->variant->name},
                 .title = "Its launches overlap on streams",
                 .text = fmt::format("The {} launches of {} span {} from the first start to the last end, and take {} "
                                     "one after another. Its time here is the span.",
                                     launch_count(*subject.row->variant), subject.name(), span, sum),
                 .advice =
                     "Hold the span against a rival, and the sum against the time in the program, which is taken "
                     "one launch at a time.",
                 .evidence = {{"Span", span}, {"Sum", sum}}};
}

}  // namespace warpmeter::explain
