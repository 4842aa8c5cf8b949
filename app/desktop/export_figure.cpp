#include <fmt/core.h>

#include "desktop/arguments.hpp"
#include "export/figure.hpp"
#include "formats/bundle_file.hpp"
#include "inside/picture_chart.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "outputs/outputs_view.hpp"
#include "roofline/roofline_view.hpp"
#include "sweep/sweep_chart.hpp"
#include "table/table_chart.hpp"
#include "text/strings.hpp"

namespace warpmeter::desktop {
namespace {

gui::ViewState state_for(const Arguments& arguments) {
  auto result = std::make_shared<const Result>(library::open_result(arguments.target));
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

gui::Subject subject_for(const Arguments& arguments) {
  using enum sheets::Scale;
  if (const auto kind = enum_named<sheets::PictureKind>(arguments.chart)) {
    return gui::picture_subject("inside", [kind, &arguments] {
      return sheets::PictureChoice{.kind = *kind,
                                   .lines = std::vector(arguments.line == 0 ? 0 : 1, SourceLine{0, arguments.line})};
    });
  }
  const std::map<std::string, sheets::Scale> scales{
      {"absolute", absolute}, {"relative", relative}, {"per-operation", per_operation}};
  std::vector<gui::Subject> subjects =
      gui::comparison_subjects({.scale = scales.at(arguments.scale), .logarithmic = arguments.logarithmic});
  subjects.push_back({"sweep", [&] {
                        return std::make_unique<gui::SweepChart>(
                            gui::SweepOptions{.upward = 1, .logarithmic = arguments.logarithmic});
                      }});
  subjects.push_back({"outputs", [] { return gui::OutputsView().make_chart(); }});
  subjects.push_back({"roofline", [] { return gui::RooflineView().make_chart(); }});
  return *std::ranges::find(subjects, QString::fromStdString(arguments.chart), &gui::Subject::name);
}

}  // namespace

void export_figure(const Arguments& arguments) {
  const gui::Theme& theme = arguments.theme == "dark" ? gui::dark_theme() : gui::light_theme();
  const gui::ViewState state = state_for(arguments);
  check_spares_inputs(*arguments.figure, library::files_of(arguments.target, state.result->experiment));
  const auto table = arguments.chart == "all" && !arguments.group ? gui::table_subject(*state.result) : std::nullopt;
  gui::Figure(state, table.value_or(subject_for(arguments)), *enum_named<gui::FigureSize>(arguments.size), theme)
      .save(*arguments.figure);
}

}  // namespace warpmeter::desktop
