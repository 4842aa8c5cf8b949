#include "explain/absence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explain/findings.hpp"
#include "explain/replay.hpp"
#include "text/strings.hpp"

namespace warpmeter::explain {

std::string why_nothing_ran(const Result* result, const Comparison& comparison) {
  if (result == nullptr) return "Nothing has run yet. Choose an experiment and run it.";
  if (result->variants.empty()) return "No variant has been compiled yet.";
  if (comparison.rows.empty()) return "No variant is ticked. Tick one to see its figures.";
  if (!result->device) return "This code was compiled and not run. Run it on a GPU to measure it.";
  return comparison.baseline ? "" : "No variant ran. " + why_not_timed(comparison.rows.front());
}

std::string why_not_timed(const Row& row) {
  const std::string name = in_quotes(row.variant->name);
  if (is_not_replayed(*row.point)) return fmt::format("{} was not replayed: {}", name, *row.error());
  if (row.error()) {
    return fmt::format("{} {}: {}", name, row.point->illegal ? "cannot be launched" : "failed",
                       row.error()->substr(0, row.error()->find('\n')));
  }
  return row.point->timing ? "" : name + " has not been measured yet. If the run has stopped, run it again.";
}

std::string why_not_counted(const Result& result, const Row& row) {
  if (row.error()) return why_not_timed(row);
  if (row.point->executed && !row.point->counters.empty()) return {};
  if (result.method.counters_missing) return *result.method.counters_missing;
  const std::string name = in_quotes(row.variant->name);
  if (row.point->counts_missing) return fmt::format("{} was not counted. {}", name, *row.point->counts_missing);
  if (row.point->executed && is_table(result.experiment))
    return "An instruction table skips the hardware counters, to be quick. Add a metric to have them all read.";
  return name + " has not been counted yet. If the run has stopped, run it again.";
}

std::string why_no_details(const Result& result, std::size_t point, std::string_view what) {
  if (keeps_details(result, point)) return {};
  return fmt::format("A sweep of more than {} points keeps {} at its first point only. Run this point alone.",
                     most_detailed_points, what);
}

std::string why_no_lines(const Variant& variant, const Code& code) {
  const auto has_line = [](const Instruction& instruction) { return instruction.source.line != 0; };
  if (!is_prebuilt(code) || code.instructions.empty() || std::ranges::any_of(code.instructions, has_line)) return {};
  return in_quotes(variant.name) + " has no source lines. For a kernel that you build yourself, add -lineinfo.";
}

}  // namespace warpmeter::explain
