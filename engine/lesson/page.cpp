#include "lesson/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explain/findings.hpp"
#include "explain/wording.hpp"
#include "os/errors.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "sheets/caveats.hpp"
#include "text/strings.hpp"

namespace warpmeter::lesson {
namespace {

/// A class that is this near has guessed right. It is wider than the tolerance of a verdict.
constexpr double tie = 1.05;

/// With the values that the result has for each {NAME}.
VariantSpec as_compiled(const Experiment& experiment, const VariantSpec& variant, const Result* result,
                        std::size_t point) try {
  if (result == nullptr || !result->device) return variant;
  return plan::specialised(experiment, variant, plan::options_at(result->options, result->axes, point),
                           result->device->sm_count);
} catch (const InputError&) {
  return variant;  // The run has reported it.
}

std::string detail_of(const VariantSpec& variant) {
  std::vector<std::string> words{variant.kernel};
  std::ranges::copy_if(variant.flags, std::back_inserter(words),
                       [&](const std::string& flag) { return flag != variant.name; });
  const std::string detail = joined(words, " ");
  return detail == variant.name ? "" : detail;
}

/// The experiment knows its variants before any run. Where it lists none, the result does.
std::vector<Option> variant_options(const Step& step, const Experiment& experiment, const Result* result,
                                    std::size_t point, const explain::Comparison& comparison) {
  std::vector<Option> options;
  std::uint32_t ordinal = 0;
  for (const VariantSpec& variant : experiment.variants) {
    if (variant.group != step.group) continue;
    if (step.variants.empty() || std::ranges::count(step.variants, variant.name) > 0)
      options.push_back({variant.name, detail_of(as_compiled(experiment, variant, result, point)), ordinal});
    ++ordinal;
  }
  if (!experiment.variants.empty()) return options;
  for (const explain::Row& row : comparison.rows) options.push_back({row.variant->name, {}, row.variant->ordinal});
  return options;
}

/// The variants that tie for the least time, among those that may win. None, unless every one was timed.
std::vector<std::string> fastest_in(const explain::Comparison& comparison) {
  const auto time = [](const explain::Row& row) { return row.figures.time_ns ? row.figures.time_ns->value : 0; };
  std::vector<std::string> names;
  if (comparison.rows.empty()) return names;
  const auto rank = [&](const explain::Row& row) { return std::pair(!row.output.may_win(), time(row)); };
  const double least = time(*std::ranges::min_element(comparison.rows, {}, rank));
  for (const explain::Row& row : comparison.rows) {
    if (least > 0 && row.output.may_win() && time(row) <= tie * least) names.push_back(row.variant->name);
  }
  return names;
}

void ask_for_fastest(Page& page, const explain::Comparison& comparison) {
  std::vector<std::string> fastest = fastest_in(comparison);
  const bool all_tie = fastest.size() > 1 && fastest.size() == comparison.rows.size();
  for (Option& option : page.options) option.right = !all_tie && std::ranges::count(fastest, option.label) > 0;
  page.options.push_back({.label = "About the same", .right = all_tie});
  std::ranges::transform(fastest, fastest.begin(), in_quotes);
  page.answer = all_tie ? page.options.back().label : joined(fastest, " and ");
}

/// The first finding, unless the one that the step is about comes later.
std::string finding_for(const Step& step, const Result& result, const explain::Comparison& comparison) {
  const std::vector<explain::Finding> findings = explain::findings_of(result, comparison);
  if (findings.empty()) return {};
  const auto expected =
      std::ranges::find_if(findings, [&](const auto& each) { return name_of(each.id) == step.finding; });
  return (expected == findings.end() ? findings.front() : *expected).text;
}

}  // namespace

Page page_of(const Step& step, const Experiment& experiment, const Result* result, std::size_t point) {
  const explain::Choices choices = result != nullptr ? choices_for(step, *result) : explain::Choices{};
  const Reading reading(result, point, choices);
  Page page{.setup = reading.fill(step.setup),
            .question = reading.fill(step.question),
            .answer = step.answer,
            .why = reading.fill(step.why)};
  explain::Comparison comparison;
  if (result != nullptr) {
    comparison = explain::compare(*result, step.group, point, choices);
    page.conditions = explain::conditions_text(*result, comparison);
    page.finding = finding_for(step, *result, comparison);
    page.remarks = sheets::gaps_in(*result, comparison);
    std::ranges::copy(sheets::output_remarks(comparison), std::back_inserter(page.remarks));
  }
  for (const std::string& choice : step.choices)
    page.options.push_back({.label = choice, .right = choice == step.answer});
  if (step.choices.empty()) {
    page.options = variant_options(step, experiment, result, point, comparison);
    ask_for_fastest(page, comparison);
  }
  for (const ListingSpec& spec : step.listings) page.listings.push_back(listing_of(spec, step, result, point));
  for (const Claim& claim : step.claims) {
    if (reading.holds(claim) == false)
      page.doubts.push_back(
          fmt::format("The text expects {}, and here that is {}.", claim.text, reading.text(claim.formula)));
  }
  return page;
}

}  // namespace warpmeter::lesson
