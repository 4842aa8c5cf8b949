#include "report/html.hpp"

#include <fmt/core.h>

#include "explain/findings.hpp"
#include "explain/wording.hpp"
#include "os/embedded_file.hpp"
#include "report/html_parts.hpp"
#include "report/summary.hpp"
#include "report/table_report.hpp"
#include "report/tuning.hpp"
#include "sheets/caveats.hpp"
#include "sheets/sweep.hpp"

namespace warpmeter {
/// page.css, then page.js.
std::span<const os::EmbeddedFile> web_page_files();
}  // namespace warpmeter

namespace warpmeter::report {
namespace {

/// Empty for no text.
std::string paragraph(const char* kind, const std::string& text) {
  return text.empty() ? text : fmt::format("<p class=\"{}\">{}</p>\n", kind, html_text(text));
}

std::string evidence_html(const explain::Finding& finding) {
  if (finding.evidence.empty()) return {};
  Table table{{{""}, {finding.variants.front(), true}, {finding.against, true}}};
  for (const explain::Evidence& each : finding.evidence) table.rows.push_back({each.label, each.own, each.rival});
  table.drop_empty_columns();
  return as_html(table);
}

std::string places_html(const Result& result, const explain::Comparison& comparison, const explain::Finding& finding) {
  const auto row = std::ranges::find(comparison.rows, finding.variants.front(),
                                     [](const explain::Row& each) -> const auto& { return each.variant->name; });
  if (finding.places.empty() || row == comparison.rows.end()) return {};
  std::string html = "<p>";
  for (const explain::Place& place : finding.places) {
    html += fmt::format(R"(<a href="#{0}" data-line="{0}" data-listing="{1}">{2}</a> )", source_line_id(place.source),
                        listing_id(row->index, place.launch), html_text(explain::place_text(result, place)));
  }
  return html + "</p>\n";
}

std::string finding_html(const Result& result, const explain::Comparison& comparison, const explain::Finding& finding) {
  return fmt::format("<article class=\"finding {}\"><h3>{}</h3>\n{}{}{}{}{}</article>\n", name_of(finding.kind),
                     html_text(finding.title), paragraph("text", explain::full_text(finding)),
                     paragraph("text", finding.trial ? finding.trial->text : ""), evidence_html(finding),
                     paragraph("text", "Try: " + finding.advice), places_html(result, comparison, finding));
}

std::string sweep_html(const Result& result, const explain::Comparison& comparison, const explain::Choices& choices) {
  if (result.axes.empty() || !result.device) return {};
  const std::vector<explain::Comparison> points = sheets::compare_points(result, comparison.group, choices);
  return fmt::format(
      "<h3>{}</h3>\n{}{}{}", html_text(explain::sweep_headline(result, points)),
      sweep_lines_html(result, points, comparison.point),
      paragraph("note", "GPU time over the sweep. * marks each variant's best, and ! an output that differs."),
      as_html(sweep_table(result, points)));
}

/// Adds the group's measured costs to `costs`.
std::string group_html(const Result& result, const explain::Comparison& comparison, const explain::Choices& choices,
                       std::vector<sheets::LineCost>& costs) {
  if (comparison.rows.empty()) return {};
  const std::vector<explain::Finding> findings = explain::findings_of(result, comparison);
  const std::vector<explain::Waterfall> ladder = explain::ladder_of(result, comparison);
  std::ranges::copy(sheets::line_costs(ladder, findings), std::back_inserter(costs));
  std::string html = fmt::format("<section>{}<h2>{}</h2>\n{}{}", paragraph("group", comparison.group),
                                 html_text(explain::headline(comparison, choices.tolerance, findings)),
                                 paragraph("note", explain::conditions_text(result, comparison)),
                                 paragraph("note", comparison.reason));
  for (const std::string& gap : sheets::gaps_in(result, comparison)) html += paragraph("warning", gap);
  html +=
      charts_html(result, comparison) + waterfall_html(sheets::waterfall_sheet(ladder)) + "<div class=\"findings\">";
  for (const explain::Finding& finding : findings) html += finding_html(result, comparison, finding);
  return html + "</div>\n" + sweep_html(result, comparison, choices) + "</section>\n";
}

std::string tuning_html(const Result& result, std::size_t point) {
  constexpr std::size_t most_rows = 12;
  if (!result.tuning) return {};
  std::string html = fmt::format("<section><h2>{}</h2>\n", html_text(tuning_headline(result, point)));
  for (const std::string& note : tuning_notes(result)) html += paragraph("text", note);
  html += as_html(configurations_table(result, point, most_rows).table);
  if (!result.axes.empty()) html += as_html(sizes_table(result));
  return html + paragraph("text", flags_note(result)) + "</section>\n";
}

std::string body_html(const Result& result, std::size_t point, const explain::Choices& choices) {
  if (const auto table = sheets::instruction_table(result)) return "<section>" + table_html(*table) + "</section>\n";
  std::string html = tuning_html(result, point);
  std::vector<explain::Comparison> comparisons;
  std::vector<sheets::LineCost> costs;
  for (const std::string& group : groups_of(result))
    html +=
        group_html(result, comparisons.emplace_back(explain::compare(result, group, point, choices)), choices, costs);
  return html + code_html(result, comparisons, costs);
}

}  // namespace

// The policy makes the browser refuse every request, whatever a result holds.
std::string result_html(const Result& result, std::size_t point, const explain::Choices& choices) {
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>
{1}</style></head>
<body><header><h1>{0}</h1>
{2}{3}</header>
{4}<footer>Made with Warpmeter {5}.</footer>
<script>
{6}</script></body></html>
)",
      html_text(result.title), web_page_files()[0].content, paragraph("text", result.experiment.parsed.description),
      paragraph("note", result.device ? explain::recorded_text(result) : "Compiled, and not run"),
      body_html(result, point, choices), html_text(result.versions.warpmeter), web_page_files()[1].content);
}

}  // namespace warpmeter::report
