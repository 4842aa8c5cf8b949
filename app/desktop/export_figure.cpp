#include <fmt/core.h>

#include "desktop/arguments.hpp"
#include "export/figure.hpp"
#include "export/styling.hpp"
#include "formats/bundle_file.hpp"
#include "inside/picture_chart.hpp"
#include "lesson/course.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "outputs/outputs_view.hpp"
#include "roofline/roofline_view.hpp"
#include "sweep/sweep_chart.hpp"
#include "table/table_chart.hpp"
#include "text/strings.hpp"

namespace warpmeter::desktop {
namespace {

/// An experiment that has a lesson stands for its recording, as in the window.
Result result_of(const std::string& target) {
  if (os::extension_of(target) == ".toml" && lesson::has_lesson(target)) {
    if (auto recording = lesson::current_recording(target, library::open_target(target))) return std::move(*recording);
  }
  return library::open_result(target);
}

gui::ViewState state_for(const Arguments& arguments) {
  auto result = std::make_shared<const Result>(result_of(arguments.target));
  const std::vector<std::string> groups = groups_of(*result);
  const std::string group = arguments.group.value_or(groups.front());
  if (std::ranges::find(groups, group) == groups.end())
    throw InputError(fmt::format("There is no group {}. {}", in_quotes(group), suggestion(group, groups)));
  if (arguments.point >= point_count(result->axes)) {
    throw InputError(
        fmt::format("There is no point {}. Choose one from 0 to {}.", arguments.point, point_count(result->axes) - 1));
  }
  if (arguments.chart == "sweep" && result->axes.empty())
    throw InputError("This result holds no sweep. Make one with warpmeter-cli run --sweep.");
  gui::ViewState state{std::move(result), group, arguments.point};
  if (!arguments.baseline) return state;
  std::vector<std::string> names;
  for (const explain::Row& row : state.comparison().rows) names.push_back(row.variant->name);
  if (std::ranges::find(names, *arguments.baseline) == names.end()) {
    throw InputError(fmt::format("This group has no variant {}. {}", in_quotes(*arguments.baseline),
                                 suggestion(*arguments.baseline, names)));
  }
  state.choices.baselines[group] = *arguments.baseline;
  return state;
}

sheets::PictureChoice picture_for(sheets::PictureKind kind, std::uint32_t line) {
  return {.kind = kind, .lines = std::vector(line == 0 ? 0 : 1, SourceLine{0, line})};
}

/// Refuses what would give an empty figure, or another than was asked for.
void check_can_be_drawn(const Arguments& arguments, const gui::ViewState& plain) {
  const gui::ViewState state = gui::styled(plain, figure_style_of(plain.result->experiment));
  const explain::Comparison comparison = state.comparison();
  if (comparison.rows.empty())
    throw InputError("[figure] hides every variant of this group. Take one out of hidden, or choose another --group.");
  if (arguments.line == 0) return;
  const auto kind = enum_named<sheets::PictureKind>(arguments.chart);
  if (!kind) throw InputError("--line picks the line of a picture. Add one, such as --chart sectors, or leave it out.");
  // In the others, a line only picks among a variant's launches.
  if (*kind > sheets::PictureKind::paths) return;
  std::vector<std::string> names;
  for (const sheets::Picture& picture :
       sheets::pictures_of(*state.result, comparison, picture_for(*kind, arguments.line))) {
    if (picture.line == SourceLine{0, arguments.line}) return;
    names.push_back(in_quotes(picture.variant->name));
  }
  throw InputError(
      fmt::format("The trace of {} has nothing at line {} for this picture. Choose another line, or leave "
                  "--line out for the costliest.",
                  joined(names, " and "), arguments.line));
}

gui::Subject subject_for(const Arguments& arguments, const gui::ViewState& state) {
  using enum sheets::Scale;
  if (const auto kind = enum_named<sheets::PictureKind>(arguments.chart)) {
    return gui::picture_subject("inside", [kind, &arguments] { return picture_for(*kind, arguments.line); });
  }
  const std::map<std::string, sheets::Scale> scales{
      {"absolute", absolute}, {"relative", relative}, {"per-operation", per_operation}};
  std::vector<gui::Subject> subjects =
      gui::comparison_subjects({.scale = scales.at(arguments.scale), .logarithmic = arguments.logarithmic});
  subjects.push_back({"sweep", [&] {
                        return std::make_unique<gui::SweepChart>(
                            gui::SweepOptions{.measure = sheets::usual_measure(*state.result, state.group),
                                              .upward = 1,
                                              .logarithmic = arguments.logarithmic});
                      }});
  subjects.push_back({"outputs", [] { return gui::OutputsView().make_chart(); }});
  subjects.push_back({"roofline", [] { return gui::RooflineView().make_chart(); }});
  return *std::ranges::find(subjects, QString::fromStdString(arguments.chart), &gui::Subject::name);
}

}  // namespace

void export_figure(const Arguments& arguments) {
  const gui::Theme& theme = arguments.theme == "dark" ? gui::dark_theme() : gui::light_theme();
  const gui::ViewState state = state_for(arguments);
  check_can_be_drawn(arguments, state);
  check_spares_inputs(*arguments.figure, library::files_of(arguments.target, state.result->experiment));
  const auto table = arguments.chart == "all" && !arguments.group ? gui::table_subject(*state.result) : std::nullopt;
  gui::Figure(state, table.value_or(subject_for(arguments, state)), *enum_named<gui::FigureSize>(arguments.size), theme)
      .save(*arguments.figure);
}

}  // namespace warpmeter::desktop
