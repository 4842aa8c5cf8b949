#include "report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "explain/absence.hpp"
#include "explain/replay.hpp"
#include "explain/wording.hpp"
#include "report/findings.hpp"
#include "report/summary.hpp"
#include "report/table_report.hpp"
#include "report/tuning.hpp"
#include "sheets/caveats.hpp"
#include "sheets/sweep.hpp"
#include "source/host_code.hpp"
#include "text/demangle.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::report {
namespace {

/// Lines that may repeat across variants and points, each printed once.
class Notes {
 public:
  void add(const std::string& note) {
    if (!note.empty() && std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(note);
  }
  [[nodiscard]] std::string text() const {
    return notes_.empty() ? "" : "\n" + printable(joined(notes_, "\n"), true) + "\n";
  }

 private:
  std::vector<std::string> notes_;
};

std::string label_of(const Variant& variant) {
  return in_quotes(variant.name) + (variant.group.empty() ? "" : " (" + variant.group + ")");
}

void note_points(const Result& result, const Variant& variant, Notes& notes) {
  constexpr int most_listed = 3;
  int listed = 0;
  for (std::size_t i = 0; i < variant.points.size() && listed < most_listed; ++i) {
    const Point& point = variant.points[i];
    const auto& problem = point.error ? point.error : point.counts_missing;
    if (!problem) continue;
    ++listed;
    notes.add(fmt::format("{}{}{}: {}", label_of(variant), explain::is_not_replayed(point) ? " was not replayed" : "",
                          result.axes.empty() ? "" : " at " + point_label(result.axes, i), *problem));
  }
}

/// Of the first such variant only, since the remedy is the same for all.
std::string missing_lines_text(const Result& result) {
  for (const Variant& variant : result.variants) {
    if (std::string why = variant.code ? explain::why_no_lines(variant, *variant.code) : ""; !why.empty()) return why;
  }
  return {};
}

/// A proposal has told it already, and has it in its description.
void note_left_out(const Result& result, const Variant& variant, Notes& notes) {
  for (const std::string_view line : split(variant.build_log, '\n')) {
    const std::string note(after(line, "note: "));
    if (line.starts_with(left_out_mark) && !contains(result.experiment.parsed.description, note)) notes.add(note);
  }
}

std::string notes_text(const Result& result) {
  Notes notes;
  if (result.method.other_load) notes.add(*result.method.other_load);
  for (const Variant& variant : result.variants) {
    if (variant.error && std::ranges::none_of(variant.points, explain::is_not_replayed)) {
      notes.add(fmt::format("{} failed. {}", label_of(variant), *variant.error));
    } else {
      note_points(result, variant, notes);
    }
  }
  for (const Variant& variant : result.variants) {
    if (!variant.code) notes.add(variant.build_log);
    if (variant.code) note_left_out(result, variant, notes);
    if (variant.code && variant.code->sass_missing) notes.add("No SASS: " + *variant.code->sass_missing);
  }
  for (const Variant& variant : result.variants) {
    const bool is_own = variant.code && !variant.points.empty() && !explain::is_prebuilt(*variant.code);
    if (const auto* cuts = is_own ? &variant.points.front().cuts : nullptr;
        cuts != nullptr && *cuts && !(*cuts)->missing.empty())
      notes.add(fmt::format("Causes in {} may be estimates. {}", label_of(variant), (*cuts)->missing));
  }
  notes.add(missing_lines_text(result));
  notes.add(sheets::guess_caveat(result));
  notes.add(sheets::counts_caveat(result));
  for (const std::string& name : result.method.unknown_metrics)
    notes.add(fmt::format("This GPU has no metric {}. ncu --query-metrics lists the names; add a suffix such as .sum.",
                          in_quotes(name)));
  return notes.text();
}

std::string printed_text(const Result& result, bool output_seen) {
  std::string text;
  for (const auto& [heading, printed] : sheets::printouts_of(result)) {
    if (output_seen && printed == result.program_output) continue;
    text += fmt::format("\n{}:\n  {}\n", printable(heading),
                        replaced(printable(printed.substr(0, printed.size() - 1), true), "\n", "\n  "));
  }
  return text;
}

std::string yardstick_text(const Result& result) {
  if (!result.device_copy) return {};
  const double nanoseconds = stats::median(result.device_copy->timing.samples_ns);
  return fmt::format("\ncudaMemcpy of {} on the device: {}, {} read and written\n",
                     size_text(result.device_copy->bytes), duration_text(nanoseconds),
                     with_prefix(2e9 * static_cast<double>(result.device_copy->bytes) / nanoseconds, "B/s"));
}

std::string comparison_text(const Result& result, const explain::Comparison& comparison, double tolerance) {
  const std::string lead = comparison.group.empty() ? "" : comparison.group + ": ";
  const std::vector<explain::Finding> findings = explain::findings_of(result, comparison);
  const bool metrics_added = !result.options.extra_metrics.empty() && !result.method.counters_missing;
  return fmt::format("\n{}\n{}\n{}{}{}{}", printable(lead + explain::headline(comparison, tolerance, findings)),
                     printable(explain::conditions_text(result, comparison)),
                     comparison.reason.empty() ? "" : printable(comparison.reason) + "\n",
                     as_text(summary_table(result, comparison)),
                     metrics_added ? "\n" + as_text(counters_table(result, comparison)) : "",
                     waterfall_text(result, comparison) + findings_text(result, comparison, findings));
}

std::string group_text(const Result& result, const std::string& group, const explain::Choices& choices) {
  constexpr std::size_t most_shown_whole = 4;
  const std::vector<explain::Comparison> points = sheets::compare_points(result, group, choices);
  std::string text;
  if (points.size() <= most_shown_whole) {
    for (const explain::Comparison& comparison : points) text += comparison_text(result, comparison, choices.tolerance);
    return text;
  }
  const auto wrong = std::ranges::find_if(points, explain::first_wrong);
  text = fmt::format(
      "\n{}GPU time over the sweep (* marks each variant's best{})\n{}", group.empty() ? "" : printable(group) + ": ",
      wrong == points.end() ? "" : ", and ! an output that differs", as_text(sweep_table(result, points)));
  if (wrong != points.end()) {
    text += printable(fmt::format("At {}, {}.", point_label(result.axes, wrong->point),
                                  explain::headline(*wrong, choices.tolerance))) +
            "\n";
  }
  if (const auto slowed = std::ranges::count_if(points, &explain::Comparison::slowed); slowed > 0)
    text += fmt::format("The GPU ran slowed at {} of these points, so their times are too long. Run again.\n", slowed);
  const auto best = points.front().rows.empty() ? std::nullopt : sheets::best_point(points, 0);
  const explain::Comparison& shown = points[best.value_or(0)];
  text += comparison_text(result, shown, choices.tolerance);
  if (explain::keeps_details(result, shown.point)) return text;
  return text + fmt::format("\nA large sweep has findings only for its first point, {}:\n{}",
                            printable(point_label(result.axes, 0)),
                            findings_text(result, points.front(), explain::findings_of(result, points.front())));
}

/// Prints each source line above the first of a run of instructions that come from it.
class ListingWriter {
 public:
  explicit ListingWriter(const Bundle& bundle) : bundle_(&bundle) {
    for (const TextFile& file : bundle.sources) lines_.push_back(split(file.text, '\n'));
  }

  void add(SourceLine source, const std::string& line) {
    if (source != last_ && source.line != 0 && source.file < lines_.size() &&
        source.line <= lines_[source.file].size()) {
      text_ += fmt::format("  // {}:{}: {}\n", bundle_->sources[source.file].path, source.line,
                           trimmed(lines_[source.file][source.line - 1]));
    }
    last_ = source;
    text_ += line + "\n";
  }

  [[nodiscard]] std::string text() const { return printable(text_, true); }

 private:
  const Bundle* bundle_;
  std::vector<std::vector<std::string_view>> lines_;
  SourceLine last_;
  std::string text_;
};

void write_sass(const Code& code, ListingWriter& writer) {
  std::string routine;
  for (const Instruction& instruction : code.instructions) {
    if (std::exchange(routine, instruction.routine) != instruction.routine) writer.add({}, "  " + routine + ":");
    writer.add(instruction.source, fmt::format("  {}  {}", offset_text(instruction.offset), instruction.text()));
  }
}

}  // namespace

std::string result_text(const Result& result, const explain::Choices& choices, bool recorded, bool output_seen) {
  if (!result.device) return code_text(result, Listing::none);
  std::string text = printable(result.title) + "\n";
  if (recorded) text += printable(explain::recorded_text(result)) + "\n";
  if (const auto table = sheets::instruction_table(result)) return text + table_text(*table);
  if (result.tuning) text += tuning_text(result);
  for (const std::string& group : groups_of(result)) text += group_text(result, group, choices);
  return text + yardstick_text(result) + printed_text(result, output_seen) + notes_text(result);
}

std::string code_text(const Result& result, Listing listing) {
  ListingWriter writer(result.experiment);
  for (const Variant& variant : result.variants) {
    if (!variant.code || listing == Listing::none) continue;
    for (std::size_t launch = 0; launch < variant.listed_launches(); ++launch) {
      const Code& code = *variant.code_of(launch);
      writer.add({}, fmt::format("{}: {}", label_of(variant),
                                 variant.launch_code.empty() ? variant.kernel : variant.launches[launch]));
      if (explain::is_prebuilt(code)) writer.add({}, "  // " + demangled(code.symbol));
      if (listing == Listing::sass) write_sass(code, writer);
      if (listing == Listing::ptx)
        std::ranges::for_each(code.ptx, [&](const PtxLine& line) { writer.add(line.source, "  " + line.text); });
      writer.add({}, "");
    }
  }
  std::string findings;
  for (const explain::Comparison& comparison : explain::compare_all(result)) {
    const std::string found = findings_text(result, comparison, explain::findings_of(result, comparison));
    if (!found.empty())
      findings += fmt::format("\n{}What the code shows without a run\n{}",
                              comparison.group.empty() ? "" : printable(comparison.group) + ": ", found);
  }
  return fmt::format("{}\n\n{}{}{}{}", printable(result.title), writer.text(), as_text(code_table(result)), findings,
                     notes_text(result));
}

std::string result_markdown(const Result& result, std::size_t point, const explain::Choices& choices) {
  std::string text = fmt::format("### {}\n", markdown_text(result.title));
  if (const auto table = sheets::instruction_table(result)) return text + table_markdown(*table);
  for (const std::string& group : groups_of(result)) {
    const explain::Comparison comparison = explain::compare(result, group, point, choices);
    if (comparison.rows.empty()) continue;
    const std::vector<explain::Finding> findings = explain::findings_of(result, comparison);
    const std::string heading =
        (group.empty() ? "" : group + ": ") + explain::headline(comparison, choices.tolerance, findings);
    if (!heading.empty()) text += fmt::format("\n#### {}\n", markdown_text(heading));
    if (!comparison.reason.empty()) text += fmt::format("\n{}\n", markdown_text(comparison.reason));
    text += fmt::format("\n{}\n\n{}", markdown_text(explain::conditions_text(result, comparison)),
                        as_markdown(summary_table(result, comparison)));
    text += waterfall_markdown(result, comparison) + findings_markdown(findings);
    for (const std::string& gap : sheets::gaps_in(result, comparison)) text += "\n" + markdown_text(gap) + "\n";
    if (result.axes.empty()) continue;
    const std::vector<explain::Comparison> points = sheets::compare_points(result, group, choices);
    text += "\n" + as_markdown(sweep_table(result, points));
    if (std::ranges::any_of(points, explain::first_wrong)) text += "\nAt a time marked with !, the output differs.\n";
  }
  return text;
}

}  // namespace warpmeter::report
