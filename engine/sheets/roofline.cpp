#include "sheets/roofline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "explain/absence.hpp"
#include "isa/peaks.hpp"
#include "sheets/throughput.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::sheets {
namespace {

RooflinePlace place_of(const explain::Figures& figures) {
  RooflinePlace place{figures.ops->per_second};
  const explain::Rate& dram = *figures.dram_bytes;
  if (dram.per_second > 0) place.ops_per_byte = place.ops_per_second / dram.per_second;
  const std::optional<double> dram_share = place.ops_per_byte ? dram.share_of_peak : 0.0;
  if (!figures.ops->share_of_peak || !dram_share) return place;
  place.under_dram = *dram_share > *figures.ops->share_of_peak;
  place.share_of_roof = std::max(*dram_share, *figures.ops->share_of_peak);
  return place;
}

RooflineEntry entry_of(const Result& result, const explain::Row& row) {
  const explain::Figures& figures = row.figures;
  const std::string name = in_quotes(row.variant->name);
  if (row.error()) return {row.variant, {}, "did not run", explain::why_not_timed(row)};
  if (!figures.ops || !row.point->executed)
    return {row.variant,
            {},
            "not counted",
            figures.time_ns ? explain::why_not_counted(result, row) : explain::why_not_timed(row)};
  if (!figures.ops_type) {
    return {row.variant,
            {},
            "no arithmetic",
            name + " does no arithmetic, so it has no place on a roofline. Judge it by its bytes a second."};
  }
  if (!figures.dram_bytes)
    return {row.variant, {}, "no DRAM count", name + " has no count of DRAM bytes. Run it on a GPU that counts them."};
  const RooflinePlace place = place_of(figures);
  const std::string type = explain::type_label(*figures.ops_type);
  std::string brief = place.share_of_roof
                          ? fmt::format("{} of the {} ceiling",
                                        explain::share_text(place.under_dram ? *figures.dram_bytes : *figures.ops),
                                        place.under_dram ? "DRAM" : type)
                          : rate_text(row, Throughput::ops);
  std::string detail = fmt::format(
      "{}\n{} {} operations a second\n{}\n{}", row.variant->name,
      grouped(static_cast<std::uint64_t>(std::min(place.ops_per_second, 1e19))), type,
      place.ops_per_byte ? fmt::format("{:.6g} operations a DRAM byte", *place.ops_per_byte) : "No DRAM traffic",
      brief);
  if (row.output.is_wrong())
    return {row.variant, place, "output differs", detail + "\nIts output differs: " + row.output.reason, true};
  return {row.variant, place, std::move(brief), std::move(detail)};
}

/// `types` has for each a point that did such work, whose counters may know the peak.
void add_ceilings(const Device& device, const std::map<OpsType, const Point*>& types, Roofline& roofline) {
  std::vector<std::string> unknown;
  for (const auto& [type, point] : types) {
    const explain::Peak peak = explain::peak_of(device, *point, type, roofline.clock_hz);
    const std::string label = explain::type_label(type) + (peak.certain ? "" : " (uncertain)");
    const auto twin = std::ranges::find(roofline.ceilings, peak.per_second.value_or(0), &Ceiling::ops_per_second);
    if (!peak.per_second) {
      unknown.push_back(explain::type_label(type));
    } else if (twin != roofline.ceilings.end()) {
      twin->label += ", " + label;
    } else {
      roofline.ceilings.push_back({label, *peak.per_second});
    }
  }
  std::ranges::sort(roofline.ceilings, std::greater{}, &Ceiling::ops_per_second);
  roofline.dram_bytes_per_second = isa::peak_dram_bytes(device);
  if (!roofline.dram_bytes_per_second) unknown.emplace_back("DRAM");
  if (!unknown.empty())
    roofline.notes.push_back(fmt::format("This GPU's peak for {} is not known, and not drawn.", joined(unknown, ", ")));
}

Span span_around(const std::vector<double>& values) {
  if (values.empty()) return {1, 100};
  const auto [low, high] = std::ranges::minmax(values);
  const double margin = std::max(2.0, std::pow(high / low, 0.07));
  return {low / margin, high * margin};
}

void add_spans(Roofline& roofline) {
  // How far down the slope reaches from a corner, so that it has the length to carry a label.
  constexpr double slope = 30;
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Ceiling& ceiling : roofline.ceilings) {
    ys.insert(ys.end(), {ceiling.ops_per_second, ceiling.ops_per_second / slope});
    if (!roofline.dram_bytes_per_second) continue;
    const double corner = ceiling.ops_per_second / *roofline.dram_bytes_per_second;
    xs.insert(xs.end(), {corner / slope, corner * 4});
  }
  for (const RooflineEntry& entry : roofline.entries) {
    if (!entry.place) continue;
    ys.push_back(entry.place->ops_per_second);
    if (!entry.place->ops_per_byte) continue;
    xs.push_back(*entry.place->ops_per_byte);
    if (roofline.ceilings.empty() && roofline.dram_bytes_per_second)
      ys.push_back(xs.back() * *roofline.dram_bytes_per_second);
  }
  roofline.ops_per_byte = span_around(xs);
  roofline.ops_per_second = span_around(ys);
}

}  // namespace

Roofline roofline_of(const Result* result, const explain::Comparison& comparison) {
  Roofline roofline{.unavailable = explain::why_nothing_ran(result, comparison)};
  if (!roofline.unavailable.empty()) return roofline;
  std::map<OpsType, const Point*> types;
  for (const explain::Row& row : comparison.rows) {
    if (!roofline.entries.emplace_back(entry_of(*result, row)).place) continue;
    types.emplace(*row.figures.ops_type, row.point);
    roofline.clock_hz = std::max(roofline.clock_hz, row.point->timing->sm_clock_hz);
  }
  if (types.empty()) {
    roofline.unavailable = roofline.entries[*comparison.baseline].detail;
    return roofline;
  }
  add_ceilings(*result->device, types, roofline);
  add_spans(roofline);
  if (std::ranges::any_of(roofline.entries, [](const auto& each) { return each.place && !each.place->ops_per_byte; }))
    roofline.notes.emplace_back("A triangle at the right edge had no DRAM traffic, so it lies off the scale.");
  const auto above = [](const explain::Row& row) {
    return row.figures.ops_type == OpsType::int32 && row.figures.ops->share_of_peak.value_or(0) > 1.005;
  };
  if (std::ranges::any_of(comparison.rows, above))
    roofline.notes.emplace_back("The INT32 ceiling is that of multiply-adds; other integer units can add to it.");
  const auto absent = std::ranges::find_if(roofline.entries, [](const auto& each) { return !each.place; });
  if (absent != roofline.entries.end()) roofline.notes.push_back(absent->detail);
  return roofline;
}

}  // namespace warpmeter::sheets
