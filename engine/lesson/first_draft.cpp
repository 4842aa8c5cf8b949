#include "lesson/first_draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "explain/findings.hpp"
#include "lesson/quantities.hpp"
#include "source/kernel_text.hpp"
#include "source/outline.hpp"
#include "text/strings.hpp"

namespace warpmeter::lesson {
namespace {

using explain::FindingId;
using explain::Row;

double time_of(const Row& row) { return row.figures.time_ns ? row.figures.time_ns->value : 0; }

/// How far apart two figures are, whichever is the larger.
double distance(double a, double b) { return std::abs(std::log((a + 1) / (b + 1))); }

/// The two variants that the draft speaks of. They are one where there is no other.
struct Rivals {
  const Row* first = nullptr;
  const Row* second = nullptr;
};

/// Those of the picture. Otherwise the baseline and its fastest correct rival; or, among steps, the longest other.
Rivals rivals_in(const explain::Comparison& comparison, std::span<const sheets::Picture> pictures) {
  const Row* baseline = &comparison.rows.at(comparison.baseline.value_or(0));
  if (pictures.size() == 2) {
    const auto row = [&](std::size_t side) {
      return &*std::ranges::find(comparison.rows, pictures[side].variant, &Row::variant);
    };
    return row(1) == baseline ? Rivals{row(1), row(0)} : Rivals{row(0), row(1)};
  }
  const double sign = comparison.kind == GroupKind::steps ? 1 : -1;
  return {baseline, &*std::ranges::max_element(comparison.rows, {}, [&](const Row& row) {
            return std::tuple(time_of(row) > 0, &row != baseline, row.output.may_win(), sign * time_of(row));
          })};
}

/// The rivals come first. A picture has only them, and a yardstick is no answer to "Which is fastest?".
std::vector<std::string> variants_for(const explain::Comparison& comparison, const Rivals& rivals, bool has_picture) {
  std::vector<std::string> names{rivals.first->variant->name};
  if (rivals.second != rivals.first) names.push_back(rivals.second->variant->name);
  for (const Row& row : comparison.rows) {
    if (!has_picture && !row.output.yardstick && &row != rivals.first && &row != rivals.second)
      names.push_back(row.variant->name);
  }
  return names;
}

std::optional<explain::Finding> cause_of_gap(const Result& result, const explain::Comparison& comparison,
                                             const Row& slower) {
  for (explain::Finding& finding : explain::findings_of(result, comparison)) {
    if (finding.kind == explain::FindingKind::cause && std::ranges::count(finding.variants, slower.variant->name) > 0)
      return std::move(finding);
  }
  return std::nullopt;
}

/// A sentence with the figure that shows the cause best. Empty where the result has none that differs.
std::string evidence_for(std::optional<FindingId> cause, const Result& result, const Row& slower, const Row& faster) {
  struct Sentence {
    std::optional<FindingId> cause;
    const char* figure;
    const char* text;
  };
  constexpr std::array<Sentence, 6> sentences{
      {{FindingId::uncoalesced, "sectors_per_load",
        " A warp's load touches {} sectors in the first, and {} in the second."},
       {FindingId::uncoalesced, "sectors_per_store",
        " A warp's store touches {} sectors in the first, and {} in the second."},
       {FindingId::bank_conflicts, "shared_wavefronts",
        " Shared memory takes {} turns in the first, and {} in the second."},
       {FindingId::divergence, "lanes", " Of a warp's 32 threads, {} are at work in the first, and {} in the second."},
       {FindingId::occupancy, "occupancy", " The first reaches an occupancy of {}, and the second {}."},
       {std::nullopt, "instructions", " The first executes {} warp instructions, and the second {}."}}};
  for (const Sentence& sentence : sentences) {
    const Quantity& quantity = *find_quantity(sentence.figure);
    const auto own = quantity.read(result, slower);
    const auto other = quantity.read(result, faster);
    if ((sentence.cause && sentence.cause != cause) || !own || !other || distance(*own, *other) < 0.05) continue;
    return fmt::format(fmt::runtime(sentence.text), figure_text(quantity, slower.variant->name),
                       figure_text(quantity, faster.variant->name));
  }
  return {};
}

void write_texts(StepText& step, GroupKind kind, const Row& slower, const Row& faster) {
  const Quantity& time = *find_quantity("time");
  const std::string& slow = slower.variant->name;
  const std::string& fast = faster.variant->name;
  step.why = fmt::format("{} takes {}", escaped(in_quotes(slow)), figure_text(time, slow));
  if (&slower == &faster) {
    step.title = slow;
    step.question = "How long does it take?";
    step.choices = {"Under 10 µs", "10 µs to 1 ms", "Over 1 ms"};
    step.answer = step.choices.at((time_of(slower) >= 1e4 ? 1 : 0) + (time_of(slower) > 1e6 ? 1 : 0));
    step.why += '.';
    return;
  }
  const bool asks_for_all =
      kind != GroupKind::steps && step.variants.size() > 2 && step.variants.size() <= most_choices;
  step.title = fmt::format(fmt::runtime(asks_for_all ? "{}, {} or another?" : "{} or {}?"),
                           in_quotes(step.variants.at(0)), in_quotes(step.variants.at(1)));
  if (kind == GroupKind::steps) {
    step.question = "Which of these two steps takes longer?";
    step.choices = {step.variants[0], step.variants[1]};
    step.answer = slow;
    step.why += fmt::format(", and {} takes {}.", escaped(in_quotes(fast)), figure_text(time, fast));
    return;
  }
  step.question = asks_for_all ? "Which is fastest?" : "Which is faster?";
  step.why += fmt::format(". {} takes {}, and so is {} as fast.", escaped(in_quotes(fast)), figure_text(time, fast),
                          figure_text(time, slow, fast));
  if (!faster.output.may_win() || !slower.output.may_win()) step.why += " They do not compute the same, though.";
  if (step.variants.size() <= most_choices) return;
  step.choices = {step.variants[0], step.variants[1]};
  step.answer = fast;
}

bool became_code(SourceLine line, const explain::Comparison& comparison) {
  return line.line > 0 && std::ranges::any_of(comparison.rows, [&](const Row& row) {
           return row.code() && (std::ranges::count(row.code()->ptx, line, &PtxLine::source) > 0 ||
                                 std::ranges::count(row.code()->instructions, line, &Instruction::source) > 0);
         });
}

/// The line that names the row's kernel; line 0 where no source defines it.
SourceLine definition_of(const Row& row, const Bundle& experiment) {
  for (std::uint32_t file = 0; file < experiment.sources.size(); ++file) {
    const std::string_view text = experiment.sources[file].text;
    for (const KernelDefinition& kernel : kernel_definitions(text)) {
      if (kernel.name == bare_name(row.variant->kernel))
        return {file, static_cast<std::uint32_t>(std::ranges::count(text.substr(0, kernel.name_at), '\n') + 1)};
    }
  }
  return {};
}

/// Shows the paragraphs that hold these lines, in the order of the source.
void show_code(StepText& step, const Bundle& experiment, std::span<const Paragraph> paragraphs,
               const std::map<SourceLine, bool>& marked) {
  for (const Paragraph& paragraph : paragraphs) {
    for (const auto& [place, mark] : marked) {
      const std::size_t index = place.line - std::size_t{paragraph.first};
      if (index >= paragraph.lines.size() || experiment.sources.at(place.file).path != paragraph.file) continue;
      if (std::ranges::count(step.code, paragraph.words) == 0) step.code.push_back(paragraph.words);
      if (mark) step.mark.push_back(paragraph.lines[index]);
    }
  }
}

/// What a step's variants and marked lines do not say. Where one side's access was picked, it keeps both.
sheets::PictureChoice kept_of(const sheets::PictureChoice& shown, std::span<const sheets::Picture> pictures) {
  sheets::PictureChoice kept{.kind = shown.kind, .warp = shown.warp, .trip = shown.trip};
  if (!shown.accesses[0] && !shown.accesses[1]) return kept;
  for (std::size_t side = 0; side < pictures.size(); ++side) kept.accesses.at(side) = pictures[side].access;
  return kept;
}

}  // namespace

void check_teachable(const Result& result, const explain::Comparison& comparison) {
  if (is_table(result.experiment))
    throw InputError("A lesson compares variants, and this is a table of instructions. Open another experiment.");
  if (result.tuning) throw InputError("These figures are those of a search. Write its winner, and run that (F5).");
  if (!comparison.baseline || time_of(comparison.rows.at(*comparison.baseline)) <= 0) {
    throw InputError(
        "A step needs measured times, and there are none on show. Run the experiment (F5), or open a recording of it "
        "(a .json).");
  }
  if (with_launch_of({}, result.options) != result.options) {
    throw InputError(
        "These figures were measured with a launch or a sweep that the experiment's .toml does not hold, so a lesson "
        "could not repeat them. Put those values into [launch] or [params], reset the launch (Ctrl+0), and run again.");
  }
}

StepText first_draft(const Result& result, const explain::Comparison& comparison, const OnShow& shown,
                     std::span<const Paragraph> paragraphs) {
  StepText step{.group = comparison.group, .chart = shown.chart};
  if (step.chart >= ChartKind::sweep && result.axes.empty()) step.chart = ChartKind::all;
  const std::vector<std::size_t> at = coordinates(result.axes, comparison.point);
  for (std::size_t axis = 0; axis < at.size(); ++axis)
    step.point[result.axes[axis].name] = result.axes[axis].values[at[axis]];

  std::vector<sheets::Picture> pictures;
  if (shown.picture) {
    pictures = sheets::pictures_of(result, comparison, *shown.picture);
    step.picture = kept_of(*shown.picture, pictures);
  }
  const Rivals rivals = rivals_in(comparison, pictures);
  const auto [first, second] = rivals;
  step.variants = variants_for(comparison, rivals, !pictures.empty());

  const auto [slower, faster] =
      time_of(*first) >= time_of(*second) ? std::pair(first, second) : std::pair(second, first);
  const std::optional<explain::Finding> cause = cause_of_gap(result, comparison, *slower);
  write_texts(step, comparison.kind, *slower, *faster);
  step.why += evidence_for(cause ? std::optional(cause->id) : std::nullopt, result, *slower, *faster);

  std::map<SourceLine, bool> lines;
  for (const sheets::Picture& picture : pictures) {
    if (picture.line.line > 0) lines[picture.line] = true;
  }
  if (lines.empty() && shown.picture && !shown.picture->lines.empty()) lines[shown.picture->lines.front()] = true;
  if (lines.empty() && became_code(shown.line, comparison)) lines[shown.line] = true;
  if (lines.empty() && cause && !cause->places.empty()) lines[cause->places.front().source] = true;
  for (const Row* row : {first, second}) lines.emplace(definition_of(*row, result.experiment), false);
  show_code(step, result.experiment, paragraphs, lines);
  return step;
}

}  // namespace warpmeter::lesson
