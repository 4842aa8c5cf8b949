#include "sheets/code_profile.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

namespace warpmeter::sheets {
namespace {

const std::optional<Executed>& executed_in(const LaunchFacts& point, isa::Dialect dialect) {
  return dialect == isa::Dialect::ptx ? point.ptx_executed : point.executed;
}

std::vector<Executions> counts_in(const LaunchFacts& point, isa::Dialect dialect) {
  const auto& executed = executed_in(point, dialect);
  return executed ? executed->instructions : std::vector<Executions>{};
}

double length_of(const explain::Row& row) {
  return row.code() ? static_cast<double>(row.code()->instructions.size()) : 0;
}

/// A reference variant is there for its digits, so its speed is seldom the question.
auto distance(const explain::Row& row, const explain::Row& baseline) {
  return std::tuple(row.code() != nullptr, !row.variant->reference, !row.output.yardstick,
                    row.ratio ? std::abs(std::log(row.ratio->value)) : -1,
                    std::abs(length_of(row) - length_of(baseline)));
}

}  // namespace

CodeProfile::CodeProfile(std::vector<Executions> executions, isa::Dialect dialect)
    : dialect_(dialect), executions_(std::move(executions)) {
  for (const Executions& each : executions_) most_warps_ = std::max(most_warps_, each.warps);
}

CodeProfile::CodeProfile(const LaunchFacts& point, isa::Dialect dialect)
    : CodeProfile(counts_in(point, dialect), dialect) {
  if (point.stalls && dialect == isa::Dialect::sass) stalls_ = *point.stalls;
  if (!std::ranges::is_sorted(stalls_, {}, &StallSamples::instruction))
    std::ranges::sort(stalls_, {}, &StallSamples::instruction);
  for (const StallSamples& each : stalls_) total_samples_ += each.samples;
}

double CodeProfile::heat(const Executions& executions) const {
  return most_warps_ == 0 ? 0 : std::min(1.0, static_cast<double>(executions.warps) / static_cast<double>(most_warps_));
}

Activity CodeProfile::activity(std::uint32_t first, std::uint32_t count) const {
  Activity sum;
  const std::size_t end = std::size_t{first} + count;
  for (std::size_t i = first; i < std::min(end, executions_.size()); ++i) sum.executions += executions_[i];
  auto each = std::ranges::lower_bound(stalls_, first, {}, &StallSamples::instruction);
  for (; each != stalls_.end() && each->instruction < end; ++each) {
    sum.samples += each->samples;
    const auto known = std::ranges::find(sum.stalls, each->reason, &StallShare::reason);
    (known == sum.stalls.end() ? sum.stalls.emplace_back(StallShare{each->reason}) : *known).samples += each->samples;
  }
  std::ranges::stable_sort(sum.stalls, std::greater{}, &StallShare::samples);
  return sum;
}

std::optional<std::size_t> busiest_loop(const isa::Listing& listing, const CodeProfile& profile) {
  std::optional<std::size_t> busiest;
  std::uint64_t most = 0;
  for (std::size_t i = 0; i < listing.size(); ++i) {
    const isa::ListingLine& line = listing[i];
    if (!line.jumps || *line.target > i || line.source.line == 0) continue;
    const std::uint64_t warps =
        profile.has_counts() && line.instruction ? profile.activity(*line.instruction, 1).executions.warps : 1;
    if (warps <= most) continue;
    most = warps;
    busiest = i;
  }
  return busiest;
}

std::map<SourceLine, Executions> ptx_by_source(const Code& code, const LaunchFacts& point) {
  std::map<SourceLine, Executions> sums;
  const std::vector<Executions> each = counts_in(point, isa::Dialect::ptx);
  for (std::size_t i = 0; i < std::min(each.size(), code.ptx.size()); ++i) {
    if (each[i].warps > 0 && code.ptx[i].source.line != 0) sums[code.ptx[i].source] += each[i];
  }
  return sums;
}

std::string why_no_counts(const Result& result, const Point& point, isa::Dialect dialect) {
  if (!result.device) return "No counts: this code was compiled, not run.";
  if (dialect == isa::Dialect::ptx && !result.method.counters_missing)
    return "PTX has no counts: the GPU runs the SASS made from it.";
  if (point.error) return "No counts: " + *point.error;
  if (point.counts_missing) return "No counts: " + *point.counts_missing;
  if (executed_in(point, dialect))
    return "No counts: a sweep keeps them for a few points only. Run this point alone to see them.";
  if (point.ptx_executed) return "SASS has no counts without counters. Choose PTX to see its counts.";
  if (dialect == isa::Dialect::sass && result.method.counters_missing)
    return "No counts: " + *result.method.counters_missing;
  return "No counts yet: they are taken after the timing.";
}

CodePair pair_to_show(const explain::Comparison& comparison) {
  const std::vector<explain::Row>& rows = comparison.rows;
  const std::size_t left = comparison.baseline.value_or(0);
  std::size_t right = left;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i != left && (right == left || distance(rows[i], rows[left]) > distance(rows[right], rows[left]))) right = i;
  }
  return {left, right};
}

}  // namespace warpmeter::sheets
