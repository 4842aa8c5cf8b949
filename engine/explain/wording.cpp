#include "explain/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "explain/bounds.hpp"
#include "explain/clocks.hpp"
#include "explain/figures.hpp"
#include "explain/output_wording.hpp"
#include "explain/replay.hpp"
#include "explain/tuning.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::explain {
namespace {

/// A reference is there for its digits, and its time is of interest only when nothing else can be compared.
std::vector<const Row*> contenders(const Comparison& comparison) {
  std::vector<const Row*> rows;
  for (const Row& row : comparison.rows) {
    if (row.verdict && row.verdict != stats::Verdict::baseline && !row.variant->trial) rows.push_back(&row);
  }
  if (rows.size() > 1) std::erase_if(rows, [](const Row* row) { return row->variant->reference; });
  return rows;
}

bool has_gap(const Row* row) {
  return row->verdict == stats::Verdict::faster || row->verdict == stats::Verdict::slower;
}

std::string wrong_headline(const Comparison& comparison, const Row& wrong) {
  const OutputVerdict& verdict = wrong.output;
  const auto others =
      std::ranges::count_if(comparison.rows,
                            [](const Row& row) { return row.output.is_wrong() && !row.variant->trial; }) -
      1;
  const std::string_view guessed = comparison.guessed ? " on a guessed launch, which may not suit it" : "";
  const std::string more = others == 0 ? "" : fmt::format("; {} more differ{} too", others, others == 1 ? "s" : "");
  if (comparison.guessed && (verdict.fault == OutputFault::race || verdict.fault == OutputFault::out_of_bounds)) {
    return fmt::format("The guessed launch may not suit {}, so state its block, grid and sizes; as guessed, {}{}",
                       in_quotes(wrong.variant->name), verdict.reason, more);
  }
  const auto rival = std::ranges::find(comparison.rows, verdict.against, &Row::variant);
  if (!verdict.disputed || rival == comparison.rows.end())
    return fmt::format("{} is not comparable{}: {}{}", in_quotes(wrong.variant->name), guessed, verdict.reason, more);
  // They may well be meant to compute different things, and then their times are what is wanted.
  const auto with_time = [](const Row& row) {
    const std::string name = in_quotes(row.variant->name);
    return row.figures.time_ns ? fmt::format("{} ({})", name, duration_text(row.figures.time_ns->value)) : name;
  };
  return fmt::format("{} is not comparable with {}{}, since their outputs disagree: {}{}", with_time(wrong),
                     with_time(*rival), guessed, verdict.reason, more);
}

/// ", at 63% of the DRAM peak": whichever of memory and arithmetic it comes nearer to.
std::string nearest_peak_text(const Figures& figures) {
  if (figures.is_tensor_work() && !figures.ops->share_of_peak)
    return fmt::format(", at {} on the tensor cores", with_prefix(figures.ops->per_second, "FLOP/s"));
  const Rate memory = figures.dram_bytes.value_or(Rate{});
  const Rate arithmetic = figures.ops.value_or(Rate{});
  const bool moves = memory.share_of_peak.value_or(0) >= arithmetic.share_of_peak.value_or(0);
  const Rate& nearer = moves ? memory : arithmetic;
  if (nearer.share_of_peak.value_or(0) == 0) return {};
  return fmt::format(", at {} of the {} peak", share_text(nearer), moves ? "DRAM" : type_label(*figures.ops_type));
}

bool is_timed(const Row& row) { return row.figures.time_ns && !row.variant->trial; }

std::string steps_headline(const Comparison& comparison) {
  const Row& longest = *std::ranges::max_element(
      comparison.rows, {}, [](const Row& row) { return is_timed(row) ? row.figures.time_ns->value : 0; });
  const auto timed = std::ranges::count_if(comparison.rows, is_timed);
  const auto all = std::ranges::count_if(comparison.rows, [](const Row& row) { return !row.variant->trial; });
  return fmt::format("{}{} steps take {}; {} is {} of that", timed, timed == all ? "" : fmt::format(" of {}", all),
                     duration_text(comparison.total_ns()), in_quotes(longest.variant->name),
                     step_share_text(comparison, longest));
}

/// The start of a headline, where a replay is not what the program did. A warm cache is too common to lead with.
std::string replay_lead(const Comparison& comparison) {
  const Row& row = *std::ranges::min_element(
      comparison.rows, {}, [](const Row& each) { return replay_gap(*each.point).value_or(ReplayGap::warm_cache); });
  const ReplayGap gap = replay_gap(*row.point).value_or(ReplayGap::warm_cache);
  if (gap == ReplayGap::warm_cache) return {};
  const std::string name = in_quotes(row.variant->name);
  if (gap == ReplayGap::other_bytes) return fmt::format("The replay of {} left other bytes than the program; ", name);
  return fmt::format("In the program {} took {} ({}); replayed, ", name, duration_text(*in_program_ns(*row.point)),
                     gap == ReplayGap::page_migration ? "page migration" : "cause not known");
}

std::string nothing_ran_headline(const Comparison& comparison) {
  const Row& first = comparison.rows.front();
  if (is_not_replayed(*first.point)) {
    const auto time = in_program_ns(*first.point);
    return "Nothing could be replayed" +
           (time ? fmt::format("; in the program {} took {}", in_quotes(first.variant->name), duration_text(*time))
                 : "");
  }
  if (!first.variant->code) return "No variant compiles";
  return comparison.guessed ? "No variant ran on the guessed launch" : "No variant ran";
}

std::string gap_headline(const Comparison& comparison, double tolerance) {
  if (const Row* lone = lone_row(comparison)) {
    return fmt::format("{} takes {}{}", in_quotes(lone->variant->name), duration_text(lone->figures.time_ns->value),
                       nearest_peak_text(lone->figures));
  }
  if (comparison.kind == GroupKind::steps) return steps_headline(comparison);
  const Row& baseline = comparison.rows[*comparison.baseline];
  const std::string base = in_quotes(baseline.variant->name);
  const std::vector<const Row*> rows = contenders(comparison);
  if (rows.empty()) {
    std::string text = fmt::format("{} takes {}", base, duration_text(baseline.figures.time_ns->value));
    const auto other =
        std::ranges::find_if(comparison.rows, [&](const Row& row) { return &row != &baseline && is_timed(row); });
    if (other == comparison.rows.end()) return text;
    return fmt::format("{}, and {} {}", text, in_quotes(other->variant->name),
                       duration_text(other->figures.time_ns->value));
  }
  if (const Row* widest = widest_gap(comparison))
    return fmt::format("{} is {} than {}", in_quotes(widest->variant->name), gap_text(widest->ratio->value), base);
  const std::string within = number_text(std::round(1e4 * tolerance) / 100) + "%";
  if (std::ranges::all_of(rows, [](const Row* row) { return row->verdict == stats::Verdict::same; })) {
    return fmt::format("{} the same time as {}, within {}",
                       rows.size() == 1 ? in_quotes(rows.front()->variant->name) + " takes" : "All variants take", base,
                       within);
  }
  return fmt::format("No variant is clearly more than {} from {}", within, base);
}

}  // namespace

std::string gap_text(double ratio) {
  const double factor = std::max(ratio, 1 / ratio);
  return fmt::format("{} {}", factor < 1.1 ? percent_text(factor - 1) : three_digits(factor) + "×",
                     ratio < 1 ? "faster" : "slower");
}

std::string verdict_text(const Row& row) {
  if (row.output.is_wrong()) return "not comparable";
  if (!row.verdict) return row.output.yardstick ? "yardstick" : "";
  return has_gap(&row) ? gap_text(row.ratio->value) : std::string(stats::verdict_name(*row.verdict));
}

std::string status_text(const Row& row) {
  const bool pending = !row.point->check && row.point->outputs.empty();
  return !row.figures.time_ns || pending ? "" : std::string(name_of(row.output.status));
}

std::string outputs_text(const Row& row) {
  const std::string status = status_text(row);
  if (status.empty()) return {};
  if (row.output.reason.empty()) return row.output.check ? status + ": " + describe(*row.output.check) : status;
  return status + ": " + row.output.reason;
}

const Row* first_wrong(const Comparison& comparison) {
  const auto wrong = std::ranges::find_if(comparison.rows,
                                          [](const Row& row) { return row.output.is_wrong() && !row.variant->trial; });
  return wrong == comparison.rows.end() ? nullptr : &*wrong;
}

std::string ratio_range_text(const stats::Interval& ratio) {
  return fmt::format("{:#.4g} to {:#.4g}", ratio.low, ratio.high);
}

const Row* widest_gap(const Comparison& comparison) {
  std::vector<const Row*> rows = contenders(comparison);
  std::erase_if(rows, [](const Row* row) { return !has_gap(row); });
  const auto widest =
      std::ranges::max_element(rows, {}, [](const Row* row) { return std::abs(std::log(row->ratio->value)); });
  return widest == rows.end() ? nullptr : *widest;
}

const Row* lone_row(const Comparison& comparison) {
  return std::ranges::count_if(comparison.rows, is_timed) == 1 ? &*std::ranges::find_if(comparison.rows, is_timed)
                                                               : nullptr;
}

std::string step_share_text(const Comparison& comparison, const Row& row) {
  if (comparison.kind != GroupKind::steps || !is_timed(row)) return {};
  return percent_text(row.figures.time_ns->value / comparison.total_ns());
}

std::string limit_text(const Result& result, const Row& row) {
  if (!row.point->executed && !row.point->ptx_executed) return {};
  const Work work = work_of(row);
  const Bounds bounds = bounds_of(result, row, work);
  return work.basis == Basis::listing || bounds.shares.empty() ? "" : resource_label(bounds.limit(), bounds.pipe);
}

std::string headline(const Comparison& comparison, double tolerance, std::string_view cause) {
  if (comparison.rows.empty()) return "No variant is ticked";
  if (!comparison.baseline) return nothing_ran_headline(comparison);
  const Row& baseline = comparison.rows[*comparison.baseline];
  if (!baseline.figures.time_ns) return {};
  if (is_preview(*baseline.point)) return "First times, from too few launches for a verdict";
  const std::string lead = replay_lead(comparison);
  const std::string slowed = comparison.slowed ? ", on a slowed GPU" : "";
  if (const Row* wrong = first_wrong(comparison)) return lead + wrong_headline(comparison, *wrong) + slowed;

  std::string text = gap_headline(comparison, tolerance);
  if (!lead.empty()) text[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(text[0])));
  text = fmt::format("{}{}{}{}{}{}", lead, text, comparison.guessed ? " (launch guessed)" : "",
                     cause.empty() ? "" : ", ", cause, slowed);
  const Row* widest = widest_gap(comparison);
  if (widest == nullptr || match_of(widest->outputs) <= Match::unknown ||
      !(widest->output.unlike || baseline.output.unlike))
    return text;
  return fmt::format("{} (outputs unchecked: {})", text, describe(widest->outputs));
}

std::string launch_text(const Comparison& comparison) {
  std::set<std::pair<Dim3, Dim3>> launches;
  for (const Row& row : comparison.rows) {
    if (!row.variant->points.empty() && !is_not_replayed(*row.point))
      launches.emplace(row.point->shape.grid, row.point->shape.block);
  }
  if (launches.size() != 1) return launches.empty() ? "" : "launches differ";
  return launch_label(launches.begin()->first, launches.begin()->second);
}

std::string conditions_text(const Result& result, const Comparison& comparison) {
  std::vector<std::string> parts{result.device ? result.device->name : "Compiled only", launch_text(comparison)};
  const std::vector<std::size_t> at = coordinates(result.axes, comparison.point);
  for (std::size_t i = 0; i < at.size(); ++i) {
    const Axis& axis = result.axes[i];
    if (axis.name != "grid" && axis.name != "block") parts.push_back(axis.name + " = " + axis.values[at[i]]);
  }
  for (const auto& [name, value] : result.options.set) {
    if (!result.tuning || std::ranges::count(result.tuning->axes, name, &Axis::name) == 0)
      parts.push_back(fmt::format("{} = {}", name, value));
  }
  if (!result.versions.cuda.empty()) parts.push_back("CUDA " + result.versions.cuda);
  const bool own_caches = std::ranges::any_of(comparison.rows, [&](const Row& row) {
    return row.variant->cache.value_or(result.options.cache) != result.options.cache;
  });
  if (result.device)
    parts.push_back(own_caches ? "caches differ" : fmt::format("{} cache", name_of(result.options.cache)));
  if (result.device && result.method.timer != Timer::activity)
    parts.push_back(fmt::format("timed by {}", replaced(std::string(name_of(result.method.timer)), "-", " ")));
  if (const Timing* timing = slowed_timing(result, comparison))
    parts.push_back("slowed to " + with_prefix(timing->sm_clock_hz, "Hz"));
  std::erase(parts, "");
  return joined(parts, " · ");
}

std::string sweep_headline(const Result& result, const std::vector<Comparison>& points) {
  if (!points.empty() && points.front().kind == GroupKind::steps) {
    const Comparison& longest = *std::ranges::max_element(points, {}, &Comparison::total_ns);
    if (longest.total_ns() == 0) return "No variant ran";
    return fmt::format("At {}, {}", point_label(result.axes, longest.point), gap_headline(longest, 0));
  }
  // Its points are problem sizes, and the smallest is always the quickest.
  if (const auto choices = result.tuning ? single_choices(*result.tuning) : std::vector<SingleChoice>{};
      !choices.empty())
    return fmt::format("The best single choice for all sizes is {}",
                       in_quotes(choices.front().tried->configuration.name()));
  const Row* quickest = nullptr;
  std::size_t at = 0;
  for (const Comparison& point : points) {
    for (const Row& row : point.rows) {
      if (!row.figures.time_ns || !row.output.may_win() ||
          (quickest != nullptr && quickest->figures.time_ns->value <= row.figures.time_ns->value))
        continue;
      quickest = &row;
      at = point.point;
    }
  }
  const auto wrong = std::ranges::find_if(points, first_wrong);
  if (quickest == nullptr)
    return wrong == points.end() ? "No variant ran" : wrong_headline(*wrong, *first_wrong(*wrong));
  return fmt::format("Quickest{}: {} at {}, in {}{}", wrong == points.end() ? "" : " of those that do not differ",
                     in_quotes(quickest->variant->name), point_label(result.axes, at),
                     duration_text(quickest->figures.time_ns->value),
                     std::ranges::any_of(points, &Comparison::slowed) ? "; the GPU was slowed at some points" : "");
}

std::string statuses_text(const std::vector<Comparison>& points, std::string_view mark) {
  std::set<OutputStatus> seen;
  for (const Comparison& point : points) {
    for (const Row& row : point.rows) {
      if (!status_text(row).empty()) seen.insert(row.output.status);
    }
  }
  if (seen.contains(OutputStatus::differs)) return fmt::format(" · {}: output differs", mark);
  if (seen.size() != 1) return seen.empty() ? "" : " · some outputs unchecked";
  return seen.contains(OutputStatus::agrees) ? " · outputs agree" : " · outputs unchecked";
}

std::string overrides_text(const RunOptions& options) {
  std::vector<std::string> parts;
  parts.reserve(options.set.size() + options.sweeps.size());
  for (const auto& [name, value] : options.set) parts.push_back(fmt::format("sets {} = {}", name, value));
  for (const Axis& axis : options.sweeps) parts.push_back("sweeps " + axis.name);
  return joined(parts, ", ");
}

std::string recorded_text(const Result& result) {
  const std::string day = result.created.substr(0, 10);
  return result.device ? fmt::format("Recorded on {}, {}", result.device->name, day)
                       : fmt::format("Compiled on {}, and not run", day);
}

}  // namespace warpmeter::explain
