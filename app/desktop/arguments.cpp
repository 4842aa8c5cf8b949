#include "desktop/arguments.hpp"

#include <CLI/CLI.hpp>

#include "model/version.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "text/strings.hpp"
#include "workflow/program.hpp"

namespace warpmeter::desktop {

std::optional<Arguments> parse_arguments(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("A workbench that compares variants of a CUDA kernel.", "warpmeter");
  app.set_version_flag("--version", "warpmeter " + std::string(program_version()));
  CLI::Option* target =
      app.add_option("TARGET", arguments.target, "A built-in experiment's name, a .toml, a .cu or a result file");
  CLI::Option* figure = app.add_option("--export", arguments.figure,
                                       "Draw a result or a recording to a .png, .svg or .pdf; needs no display")
                            ->type_name("FIG")
                            ->needs(target);
  app.add_option("--chart", arguments.chart, "The chart to export")
      ->check(CLI::IsMember({"all", "time", "instructions", "throughput", "waterfall", "sweep", "outputs", "roofline",
                             "sectors", "banks", "paths", "blocks", "occupancy"}))
      ->needs(figure);
  app.add_option("--size", arguments.size, "The figure's size")
      ->check(CLI::IsMember({"slide", "paper"}))
      ->needs(figure);
  app.add_option("--theme", arguments.theme, "The figure's colours")
      ->check(CLI::IsMember({"light", "dark"}))
      ->needs(figure);
  app.add_option("--group", arguments.group, "The group to export; by default the first")->needs(figure);
  app.add_option("--baseline", arguments.baseline, "The variant to compare with")->needs(figure);
  app.add_option("--scale", arguments.scale, "The charts' scale")
      ->check(CLI::IsMember({"absolute", "relative", "per-operation"}))
      ->needs(figure);
  app.add_option("--point", arguments.point, "The point of a sweep to export, counted from 0")->needs(figure);
  app.add_option("--line", arguments.line, "The source line that a picture is of; by default the costliest")
      ->needs(figure);
  app.add_flag("--log", arguments.logarithmic, "Logarithmic axes")->needs(figure);
  CLI::Option* handout = app.add_option("--handout", arguments.handout, "Write the lesson as a PDF; needs no display")
                             ->type_name("FILE.pdf")
                             ->needs(target)
                             ->excludes(figure);
  app.add_flag("--answers", arguments.answers, "With the charts and the explanations")->needs(handout);
  app.add_flag("--present", arguments.present, "Give the lesson in full screen")
      ->needs(target)
      ->excludes(figure, handout);
  app.footer("After --, in place of a target: a program to capture, as in -- python bench.py");
  const std::vector<std::string> words(argv, argv + argc);
  auto dashes = std::ranges::find(words, "--");
  // As after any other program's --, one file may follow.
  if (words.end() - dashes == 2 && is_among(os::extension_of(words.back()), ".cu .cuh .toml .json"))
    dashes = words.end();
  try {
    app.parse(static_cast<int>(dashes - words.begin()), argv);
    if (words.end() - dashes < 2) return arguments;
    if (!arguments.target.empty()) throw InputError("Name a target, or a program after --, and not both.");
    arguments.program = {{command_line({dashes + 1, words.end()})}, std::filesystem::current_path().string()};
    workflow::check_program(arguments.program);
    return arguments;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "\nSee: warpmeter --help");
  }
}

}  // namespace warpmeter::desktop
