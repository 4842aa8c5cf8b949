// What limits a variant that has no fault to name, and what to say where no cause fits.
#include <algorithm>
#include <cmath>

#include "explain/absence.hpp"
#include "explain/rules/rule.hpp"
#include "model/metrics.hpp"

namespace warpmeter::explain {
namespace {

/// The three tightest, as the time that each alone would take.
std::vector<Evidence> tightest_bounds(const Subject& subject) {
  const Bounds& bounds = subject.bounds;
  std::vector<Resource> resources;
  resources.reserve(bounds.shares.size());
  for (const auto& entry : bounds.shares) resources.push_back(entry.first);
  std::ranges::stable_sort(resources, std::greater(), [&](Resource each) { return bounds.pressure(each); });
  resources.resize(std::min<std::size_t>(resources.size(), 3));
  std::vector<Evidence> evidence;
  evidence.reserve(resources.size());
  for (const Resource each : resources)
    evidence.push_back(
        {"Bound set by " + resource_label(each, bounds.pipe), duration_text(bounds.share(each) * subject.ns())});
  return evidence;
}

const char* limit_advice(Resource unit, double share) {
  constexpr double near_peak = 0.8;
  switch (unit) {
    case Resource::dram:
      return share >= near_peak ? "Only moving fewer bytes will make it much faster."
                                : "Move fewer bytes. To come closer to DRAM's peak, keep more loads in flight, with "
                                  "wider loads or several elements a thread.";
    case Resource::l2:
      return "Reuse more of the data within a block, in registers or shared memory, so that less comes from L2.";
    case Resource::l1: return "Make fewer or wider loads and stores, and keep in registers what is used again.";
    default:
      return share >= near_peak ? "Only fewer or cheaper instructions will make it faster."
                                : "Use fewer or cheaper instructions, or give each thread more independent work to "
                                  "fill the idle cycles.";
  }
}

Finding unit_limit(const Result& result, const Subject& subject, Resource unit) {
  const Bounds& bounds = subject.bounds;
  const bool computes = unit == Resource::issue || unit == Resource::pipe;
  const std::string label = resource_label(unit, bounds.pipe);
  Finding finding{.id = computes ? FindingId::compute_bound : FindingId::bandwidth_bound,
                  .variants = {subject.row->variant->name},
                  .title = "Limited by " + label,
                  .text = fmt::format("{} keeps {} {} busy{}: that alone takes {} of its {}.", subject.name(), label,
                                      percent_text(bounds.share(unit)),
                                      subject.work.basis == Basis::ptx ? ", to judge by its PTX counts" : "",
                                      duration_text(bounds.share(unit) * subject.ns()), duration_text(subject.ns())),
                  .advice = limit_advice(unit, bounds.share(unit)),
                  .places = subject.work.places({}, computes ? &Step::warps : &Step::turns)};
  const bool would_fit =
      bounds.from_counters && subject.count("dram_read") < 0.5 * static_cast<double>(result.device->l2_bytes);
  if (unit == Resource::dram && would_fit && subject.row->variant->cache.value_or(result.options.cache) == Cache::cold)
    finding.remedy = {.label = "with a warm cache", .cache = Cache::warm};
  return finding;
}

std::vector<Evidence> largest_differences(const Pair& pair) {
  // Small figures differ by large factors that mean nothing, so each has a floor.
  const auto distance = [](double a, double b, double floor) { return std::abs(std::log((a + floor) / (b + floor))); };
  std::vector<std::pair<double, Evidence>> ranked;
  for (const Metric& metric : metric_table()) {
    const auto own = counter(*pair.slow->row->point, std::string(metric.id));
    const auto rival = counter(*pair.fast->row->point, std::string(metric.id));
    const double floor = metric.unit == MetricUnit::percent || metric.unit == MetricUnit::cycles ? 5 : 1e5;
    if (own && rival)
      ranked.emplace_back(
          distance(*own, *rival, floor),
          Evidence{std::string(metric.label), metric_text(*own, metric.unit), metric_text(*rival, metric.unit)});
  }
  for (const InstructionClass kind : all_values<InstructionClass>()) {
    const auto [own, rival] = pair.sums(&Step::warps, of(kind));
    if (pair.slow->counted() && pair.fast->work.basis == pair.slow->work.basis)
      ranked.emplace_back(distance(own, rival, (0.02 * pair.slow->work.warps()) + 1),
                          pair.count_evidence(fmt::format("Instructions, {}", name_of(kind)), of(kind)));
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Evidence>::first);
  std::vector<Evidence> largest;
  for (const auto& [size, evidence] : ranked) {
    if (largest.size() < 3 && size > 0.05) largest.push_back(evidence);
  }
  return largest;
}

}  // namespace

Found limit_of(const Result& result, const Subject& subject) {
  const Bounds& bounds = subject.bounds;
  constexpr std::array units{Resource::issue, Resource::pipe, Resource::dram, Resource::l2, Resource::l1};
  const Resource fullest = *std::ranges::max_element(units, {}, [&](Resource unit) { return bounds.pressure(unit); });
  const double pressure = bounds.pressure(fullest);
  const Pair alone{&result, &subject};
  Found found = bounds.share(fullest) < 0.4 && bounds.limit() == Resource::launch ? launch_bound(subject, 0.6)
                                                                                  : launch_bound(subject);
  if (!found) found = underfilled(alone);
  for (const Rule rule : {tail, low_occupancy}) {
    if (!found && pressure < 0.6 && bounds.from_counters) found = rule(alone);
  }
  if (!found && pressure >= 0.45 && bounds.exposure({fullest}) > 0.4) found = unit_limit(result, subject, fullest);
  if (!found) found = dependency_chain(alone);
  if (!found) return std::nullopt;
  found->kind = FindingKind::limit;
  found->reason.clear();
  std::ranges::move(tightest_bounds(subject), std::back_inserter(found->evidence));
  return found;
}

Finding unexplained(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const bool blind = !slow.bounds.from_counters || !slow.counted() || !pair.fast->counted();
  const std::string missing =
      why_not_counted(*pair.result, *(slow.counted() && !pair.fast->counted() ? pair.fast : pair.slow)->row);
  return {.id = FindingId::unexplained,
          .variants = {slow.row->variant->name},
          .against = pair.fast->row->variant->name,
          .title = blind ? "Counters are needed to tell" : "No known cause fits",
          .text = fmt::format(
              "{} takes {} more than {}, and {}", slow.name(), duration_text(pair.gap_ns()), pair.fast->name(),
              blind ? "what could be counted does not account for it. Hardware counters are needed to tell scattered "
                      "accesses, bank conflicts, the constant cache and waiting apart."
                    : "no cause that Warpmeter knows accounts for a real part of that. These figures differ most."),
          .advice = blind && !missing.empty()
                        ? missing
                        : "Compare the two in the Counters view, and sample their stalls in the Code view.",
          .evidence = largest_differences(pair)};
}

}  // namespace warpmeter::explain
