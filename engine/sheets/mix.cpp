#include "sheets/mix.hpp"

#include <algorithm>
#include <numeric>

#include "isa/classes.hpp"

namespace warpmeter::sheets {
namespace {

double& part(Mix& mix, Family family) { return mix.at(static_cast<std::size_t>(family)); }

Mix mix_of(const Executed& executed) {
  Mix mix{};
  for (const auto& [kind, count] : executed.classes) part(mix, family_of(kind)) += static_cast<double>(count.warps);
  return mix;
}

bool has_ptx_counts(const Point& point) { return point.ptx_executed.has_value(); }

}  // namespace

Family family_of(InstructionClass kind) {
  using enum InstructionClass;
  switch (kind) {
    case fp32:
    case fp64:
    case fp16:
    case tensor:
    case special: return Family::floating;
    case integer: return Family::integer;
    case global:
    case shared:
    case local:
    case atomic: return Family::memory;
    case compare:
    case branch: return Family::control;
    default: return Family::other;
  }
}

std::optional<Mix> executed_mix(const explain::Row& row) {
  if (!row.figures.warp_instructions) return std::nullopt;
  Mix mix = row.point->executed ? mix_of(*row.point->executed) : Mix{};
  part(mix, Family::other) +=
      std::max(0.0, static_cast<double>(*row.figures.warp_instructions) - std::accumulate(mix.begin(), mix.end(), 0.0));
  return mix;
}

std::optional<Mix> ptx_mix(const explain::Row& row) {
  return row.point->ptx_executed ? std::optional(mix_of(*row.point->ptx_executed)) : std::nullopt;
}

std::optional<Mix> static_mix(const explain::Row& row) {
  if (!row.code() || row.code()->instructions.empty()) return std::nullopt;
  Mix mix{};
  for (const Instruction& instruction : row.code()->instructions) part(mix, family_of(isa::classify(instruction))) += 1;
  return mix;
}

bool counts_ptx(const Result& result) {
  return std::ranges::any_of(
      result.variants, [](const Variant& variant) { return std::ranges::any_of(variant.points, has_ptx_counts); });
}

bool counts_ptx(const explain::Comparison& comparison) {
  return std::ranges::any_of(comparison.rows, [](const explain::Row& row) { return has_ptx_counts(*row.point); });
}

bool only_static(const Result& result) {
  return !result.device || (result.method.counters_missing && !counts_ptx(result));
}

}  // namespace warpmeter::sheets
