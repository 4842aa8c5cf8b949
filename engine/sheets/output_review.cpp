#include "sheets/output_review.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "explain/absence.hpp"
#include "explain/output_wording.hpp"
#include "explain/wording.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::sheets {
namespace {

const explain::Row& standard_of(const explain::Comparison& comparison, const std::string& against) {
  for (const explain::Row& row : comparison.rows) {
    if (row.variant->name == against && !row.error()) return row;
  }
  return comparison.rows[comparison.reference.value_or(*comparison.baseline)];
}

std::string remark_on(const Result& result, std::size_t point, const explain::OutputCheck& check,
                      const explain::Row& row, const explain::Row& standard) {
  const std::string buffer = in_quotes(check.output->name);
  const std::string own = in_quotes(row.variant->name);
  const std::string other = in_quotes(standard.variant->name);
  if (check.match == explain::Match::scratch)
    return fmt::format("{} is working memory on the way to another output, so its last contents mean nothing.", buffer);
  if (check.agreement == explain::Agreement::varies) {
    return fmt::format(
        "{} changes from launch to launch of {} itself, as when threads race or atomics set the order, so a "
        "difference would mean nothing.",
        buffer, check.output->varies ? own : other);
  }
  if (check.agreement == explain::Agreement::identical)
    return fmt::format("{} and {} leave {} the same.", own, other, buffer);
  if (check.agreement == explain::Agreement::unwritten)
    return fmt::format("{} left {} as it was. Check that it stores its results.", own, buffer);
  if (check.difference)
    return fmt::format("In {}, {}. Compare smaller buffers of one size.", buffer, explain::describe(check));
  const std::string sweep = explain::why_no_details(result, point, "the differing elements");
  return sweep.empty() ? "This result does not hold the differing elements. Run it again." : sweep;
}

std::vector<ElementLine> elements_of(const explain::OutputCheck& check, bool floating) {
  const explain::OutputCheck turned{.output = check.other, .other = check.output, .difference = check.difference};
  std::vector<ElementLine> lines;
  for (const DifferingElement& element : check.difference->examples) {
    ElementLine& line = lines.emplace_back(ElementLine{element.index});
    if (!explain::is_unwritten(turned, element.index)) line.standard = element.first;
    if (!explain::is_unwritten(check, element.index)) line.own = element.second;
    if (line.standard && line.own) line.distance = explain::distance_text(element, floating);
  }
  return lines;
}

DistanceBar kind_bar(const std::string& label, std::uint64_t count, std::uint64_t all) {
  return {label, label, count, static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(all, 1))};
}

std::vector<DistanceBar> kinds_of(const explain::OutputCheck& check, bool floating) {
  if (const Output& own = *check.output; check.leaves_unwritten()) {
    const std::uint64_t left = std::min(explain::left_alone_count(check), own.count);
    const bool poisoned = !own.written || own.facts->unwritten;
    return {kind_bar("the others", own.count - left, own.count),
            kind_bar(poisoned ? "never written" : "left unchanged", left, own.count)};
  }
  const OutputDifference& difference = *check.difference;
  if (!floating || check.match == explain::Match::rounding ||
      explain::is_rounding_size(difference.max_ulp, difference.max_relative))
    return {};
  const std::uint64_t all = difference.compared;
  std::vector<DistanceBar> bars{kind_bar("equal", all - difference.differing, all)};
  if (difference.beyond) bars.push_back(kind_bar("within tolerance", difference.differing - check.beyond(), all));
  bars.push_back(kind_bar(difference.beyond ? "beyond tolerance" : "different",
                          check.beyond() - std::min(check.beyond(), difference.nan_mismatches), all));
  if (difference.max_absolute > 0) bars.back().exact_label += fmt::format(", by up to {:.3g}", difference.max_absolute);
  if (difference.nan_mismatches > 0) bars.push_back(kind_bar("NaN on one side", difference.nan_mismatches, all));
  return bars;
}

OutputLine output_line(const Result& result, std::size_t point, const explain::OutputCheck& check,
                       const explain::Row& row, const explain::Row& standard) {
  OutputLine line{row.variant, check.output->name, explain::describe(check)};
  line.alarming = (check.match == explain::Match::wrong && row.variant->check.expect != Expect::different) ||
                  check.output->nans.value_or(0) > 0;
  line.floating = check.output->nans.has_value();
  const bool steady = check.agreement == explain::Agreement::differs ||
                      (check.agreement == explain::Agreement::varies && check.match == explain::Match::wrong);
  if (steady && check.match != explain::Match::scratch && check.difference && check.difference->differing > 0) {
    line.difference = check.difference;
    line.elements = elements_of(check, line.floating);
    line.kinds = kinds_of(check, line.floating);
  } else {
    line.remark = remark_on(result, point, check, row, standard);
  }
  return line;
}

OutputLine line_without_buffer(const explain::Row& row, const explain::Row& standard) {
  OutputLine line{.variant = row.variant, .alarming = row.error().has_value(), .remark = explain::why_not_timed(row)};
  line.text = row.error() ? "did not run" : "not measured yet";
  if (!line.remark.empty()) return line;
  line.text = "no buffer in common";
  line.remark = fmt::format("{} and {} share no output. Buffers are compared by name, so name them alike.",
                            in_quotes(row.variant->name), in_quotes(standard.variant->name));
  return line;
}

/// What is wrong with a variant whatever its rivals do.
OutputLine fault_line(const explain::Row& row) {
  const explain::OutputVerdict& verdict = row.output;
  return {.variant = row.variant,
          .text = verdict.reason,
          .alarming = true,
          .remark = fmt::format("{} is not comparable: {}.", in_quotes(row.variant->name), verdict.reason)};
}

std::string why_no_lines(const explain::Comparison& comparison, const explain::Row& standard) {
  if (!standard.point->timing) return explain::why_not_timed(standard);
  if (comparison.rows.size() == 1) return "Outputs are compared between variants. Add or tick a second one.";
  if (std::ranges::all_of(comparison.rows, [](const explain::Row& row) { return row.point->outputs.empty(); }))
    return "No variant changed a buffer or a device variable from its fill. Store the results, or fill it otherwise, "
           "to compare them.";
  return {};
}

/// Bins from `first` up to `end`; bin k starts at 2^(k-1).
DistanceBar merged_bar(const OutputDifference& difference, std::size_t first, std::size_t end) {
  const std::uint64_t low = std::uint64_t{1} << (first - 1);
  const std::uint64_t high = ~std::uint64_t{0} >> (65 - end);
  const auto bins = difference.ulp_histogram.begin();
  const std::uint64_t count = std::accumulate(bins + static_cast<std::ptrdiff_t>(first),
                                              bins + static_cast<std::ptrdiff_t>(end), std::uint64_t{0});
  if (low == high) return {"1", "1", count};
  return {fmt::format("{} to {}", with_prefix(static_cast<double>(low)), with_prefix(static_cast<double>(high))),
          fmt::format("{} to {}", grouped(low), grouped(high)), count};
}

std::string_view exponent_of(std::string_view number) {
  return number.substr(std::min(number.find('e'), number.size()));
}

}  // namespace

std::optional<std::size_t> OutputReview::line_for(const std::string& variant, const std::string& buffer) const {
  if (lines.empty()) return std::nullopt;
  const auto best = std::ranges::max_element(lines, {}, [&](const OutputLine& line) {
    const bool named = line.variant->name == variant;
    return std::tuple(named, named && line.buffer == buffer, line.difference.has_value());
  });
  return static_cast<std::size_t>(best - lines.begin());
}

OutputReview review_outputs(const Result* result, const explain::Comparison& comparison, const std::string& against) {
  OutputReview review{.unavailable = explain::why_nothing_ran(result, comparison)};
  if (review.unavailable.empty() && comparison.kind == GroupKind::steps)
    review.unavailable = "These are steps, each with an output of its own. Only the outputs of rivals are compared.";
  if (!review.unavailable.empty()) return review;
  const explain::Row& standard = standard_of(comparison, against);
  review.standard = standard.variant;
  review.unavailable = why_no_lines(comparison, standard);
  for (const explain::Row& row : comparison.rows) {
    if (row.output.is_wrong() && row.output.fault != explain::OutputFault::values)
      review.lines.push_back(fault_line(row));
    if (&row == &standard || !review.unavailable.empty()) continue;
    const std::vector<explain::OutputCheck> checks = row.error()
                                                         ? std::vector<explain::OutputCheck>()
                                                         : explain::check_outputs(*result, row.side(), standard.side());
    if (checks.empty()) review.lines.push_back(line_without_buffer(row, standard));
    for (const explain::OutputCheck& check : checks)
      review.lines.push_back(output_line(*result, comparison.point, check, row, standard));
  }
  if (!review.lines.empty()) review.unavailable.clear();
  for (OutputLine& line : review.lines)
    line.status = explain::status_text(*std::ranges::find(comparison.rows, line.variant, &explain::Row::variant));
  return review;
}

std::vector<DistanceBar> distance_bars(const OutputDifference& difference, std::size_t most, bool floating) {
  constexpr std::size_t possible_bins = 65;
  // Up to 131,071 ULP. Only values near 0 lie further apart by rounding.
  constexpr std::size_t telling_bins = 18;
  const std::size_t bins = std::min(difference.ulp_histogram.size(), possible_bins);
  if (bins == 0 || difference.compared == 0) return {};
  const std::size_t closed = floating ? std::min(bins, telling_bins) : bins;
  const std::size_t apart = (difference.nan_mismatches > 0 ? 2U : 1U) + (closed < bins ? 1U : 0U);
  const std::size_t room = std::max(most, apart + 1) - apart;
  const std::size_t step = (closed - 1 + room - 1) / room;
  std::vector<DistanceBar> bars{{"0", "0", difference.ulp_histogram.front()}};
  for (std::size_t first = 1; first < closed; first += step)
    bars.push_back(merged_bar(difference, first, std::min(first + step, closed)));
  if (closed < bins) {
    bars.push_back(
        {"more", grouped(std::uint64_t{1} << (closed - 1)) + " or more", merged_bar(difference, closed, bins).count});
  }
  if (difference.nan_mismatches > 0) bars.push_back({"NaN", "NaN on one side", difference.nan_mismatches});
  for (DistanceBar& bar : bars) bar.share = static_cast<double>(bar.count) / static_cast<double>(difference.compared);
  return bars;
}

std::vector<bool> differing_digits(std::string_view number, std::string_view other) {
  // Digits can be set against each other only where they have the same place value.
  const auto whole_digits = [](std::string_view text) { return std::min(text.find('.'), text.size()); };
  const bool aligned = exponent_of(number) == exponent_of(other) && whole_digits(number) == whole_digits(other);
  std::vector<bool> marks(number.size(), !aligned);
  if (!aligned) return marks;
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(number, other).in1 - number.begin());
  for (std::size_t i = shared; i < number.size() - exponent_of(number).size(); ++i) marks[i] = true;
  return marks;
}

}  // namespace warpmeter::sheets
