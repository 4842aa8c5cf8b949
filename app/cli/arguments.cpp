#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "model/version.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "source/nvcc_line.hpp"
#include "text/shell_words.hpp"
#include "text/strings.hpp"

namespace warpmeter::cli {
namespace {

constexpr const char* target_help = "A built-in experiment's name, a .toml or a .cu";

template <NamedEnum E>
void add_choice(CLI::App& command, const std::string& flag, E& value, const std::string& help) {
  const auto names = enum_names(value);
  command
      .add_option_function<std::string>(
          flag, [&value](const std::string& name) { value = *enum_named<E>(name); }, help)
      ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
}

void add_result_files(CLI::App& command, Settings& settings) {
  command.add_option("--json", settings.outputs.json, "Write the result file; - is standard output")->type_name("OUT");
  command.add_option("--html", settings.outputs.html, "Write a web page that needs no other file")->type_name("OUT");
}

void add_reading(CLI::App& command, Settings& settings) {
  add_result_files(command, settings);
  command.add_option("--csv", settings.outputs.csv, "Write a row for each variant and point")->type_name("OUT");
  command.add_option("--baseline", settings.baseline, "The variant to compare with; by default each group's first")
      ->type_name("NAME");
  command.add_option("--tolerance", settings.tolerance_percent, "Times this close are the same; 2 by default")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 100.0));
}

void add_device(CLI::App& command, Settings& settings) {
  command.add_option("--device", settings.options.device, "The GPU's number in doctor's list; 0 by default")
      ->check(CLI::Range(0, 1023));
}

void add_via(CLI::App& command, Settings& settings) {
  CLI::Option* via = command.add_option("--via", settings.via, "Start the worker through this command: 'ssh gpu1'")
                         ->type_name("PREFIX");
  command.add_option("--worker", settings.worker, "The worker's path there; by default it is looked for on PATH")
      ->type_name("PATH")
      ->needs(via);
}

void add_measuring(CLI::App& command, Settings& settings) {
  RunOptions& options = settings.options;
  command.add_option("--grid", options.grid, "Blocks for every variant: 8, 32,8 or 8x8x4")->type_name("SIZE");
  command.add_option("--block", options.block, "Threads a block for every variant")->type_name("SIZE");
  command.add_option("--set", settings.assignments, "Set a parameter: n=1e6")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--sweep", settings.sweeps, "Sweep grid, block or a parameter: block=64,128,256 or n=1024..1e6")
      ->type_name("NAME=VALUES")
      ->allow_extra_args(false);
  add_choice(command, "--cache", options.cache, "cold, the default, flushes L2 before each launch");
  add_choice(command, "--timer", options.timer, "The first timer to try; activity by default");
  command.add_option("--timeout", options.timeout_seconds, "The limit for one launch; 10 by default")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 86400.0));
  const CLI::Range size(0.0, 1e300);
  command.add_option("--atol", options.check.atol, "Fail an output unless |a - b| <= atol + rtol * |b|")
      ->type_name("X")
      ->check(size);
  command.add_option("--rtol", options.check.rtol, "The relative part of that; each is 0 unless given")
      ->type_name("X")
      ->check(size);
  command.add_flag_callback("--no-counters", [&options] { options.counters = false; }, "Time, and count PTX instead");
  command.add_flag_callback("--no-cuts", [&options] { options.cuts = false; }, "Estimate causes, and run no cuts");
  command.add_flag("--stalls", options.stalls, "Also sample why warps wait, for each instruction");
  command.add_option("--metric", options.extra_metrics, "Also read this CUPTI metric")
      ->type_name("NAME")
      ->allow_extra_args(false);
  add_device(command, settings);
}

constexpr const char* nvcc_help =
    "After a .cu: further sources, and nvcc's flags, such as -D NAME=VALUE, -I FOLDER, -arch=sm_90a and -lcublas";

void add_capturing(CLI::App& command, Settings& settings, const std::string& help) {
  command.add_flag_function(
      "--capture,!--no-capture", [&settings](std::int64_t count) { settings.capture = count > 0; }, help);
  command.add_option("--arg", settings.program_arguments, "Pass an argument to the .cu's main()")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  command
      .add_option("--command", settings.commands,
                  "Capture this program; split into words, with no shell. May be repeated")
      ->type_name("COMMAND")
      ->allow_extra_args(false);
  command.add_option("--kernel", settings.kernel, "Capture only launches whose kernel or NVTX range this finds")
      ->type_name("REGEX");
  command.add_option("--cwd", settings.folder, "Where the program runs, on the GPU's machine")->type_name("FOLDER");
  command.footer(std::string(nvcc_help) +
                 "\nAfter --, in place of a file: any program that uses CUDA, as in -- python bench.py\n"
                 "After a .cu and --: the arguments of its main()");
}

void add_comparing(CLI::App& command, Settings& settings) {
  command.add_option("OLD", settings.target, "A result file, or a built-in experiment's name")->required();
  command.add_option("NEW", settings.later_results, "One or more to compare with it")->required();
  command
      .add_option("--fail-slower", settings.fail_slower_percent,
                  "Exit with 4 if a variant is clearly slower by more than this, or has stopped running")
      ->type_name("PERCENT");
}

void add_tuning(CLI::App& command, Settings& settings) {
  TuneOptions& tuning = settings.tuning;
  command.add_option("TARGET", settings.target, target_help);
  command.add_option("--where", tuning.where, "Try only configurations for which this holds: 'BM * BN <= 16384'")
      ->type_name("EXPRESSION")
      ->allow_extra_args(false);
  command.add_option("--budget", tuning.budget_seconds, "Start no further round after this long; 60 by default")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e7));
  command.add_option("--variant", tuning.variant, "Tune only this variant")->type_name("NAME");
  command.add_flag("--fresh", tuning.fresh, "Forget what an earlier search measured");
  command.add_flag_callback(
      "--brief", [&tuning] { tuning.explain = false; }, "Name the winner, without the run that explains it");
  command.add_flag("--write", settings.write_winner, "Write the winner's values into the .toml");
  add_measuring(command, settings);
  add_reading(command, settings);
  add_capturing(command, settings, "Run a .cu's main() once, and tune its launches; on by default");
  command.add_flag("--allow-commands", settings.allow_commands,
                   "With --capture, run a .toml's commands and host flags unasked");
}

using Command = Status (*)(const Settings&);

void add_commands(CLI::App& app, Settings& settings, Command& chosen) {
  const auto add = [&](const char* name, const char* help, Command command) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&chosen, command] { chosen = command; });
  };
  add("list", "List the built-in experiments", list);
  add_device(add("doctor", "Say what works here, what does not, and the remedy", doctor), settings);

  CLI::App& inspecting = add("inspect", "Compile and disassemble; needs no GPU", inspect);
  inspecting.add_option("TARGET", settings.target, target_help)->required();
  inspecting.add_option("--arch", settings.arch, "Such as sm_90; by default the GPU's, or sm_90");
  add_choice(inspecting, "--listing", settings.listing, "The code to print; sass by default");
  add_result_files(inspecting, settings);
  inspecting.footer(nvcc_help);

  CLI::App& running = add("run", "Measure the variants on a GPU", run);
  running.add_option("TARGET", settings.target, target_help);
  add_measuring(running, settings);
  add_reading(running, settings);
  add_capturing(running, settings,
                "Run a .cu's main() once, and measure its launches; on by default. Capture a .toml's program again");
  running.add_flag("--allow-commands", settings.allow_commands,
                   "With --capture, run a .toml's commands and host flags unasked");
  running.add_flag("--verify", settings.verify, "Test each finding that has a mechanical remedy, in a second run");
  running.add_flag("--all", settings.all_variants, "Also measure the variants that have ticked = false");

  add_tuning(add("tune", "Search the axes for the fastest configuration whose output is right", tune), settings);

  CLI::App& starting =
      add("init",
          "Write FILE.toml, a proposed launch and arguments for the kernels of FILE.cu, or a program's launches", init);
  starting.add_option("FILE", settings.target, "A .cu file");
  add_capturing(starting, settings, "Run its main() once, and write down its launches; off by default");

  add("forget", "Delete an experiment's capture, or all that are cached", forget)
      .add_option("EXPERIMENT", settings.target, "A .toml");

  CLI::App& repairing = add("repair", "Undo the damage in source copied from a web page; FILE stays as it is", repair);
  repairing.add_option("FILE", settings.target, "A .cu file or a header")->required();
  repairing.add_option("--output", settings.repaired, "A new file; standard output by default")->type_name("OUT");

  CLI::App& showing = add("show", "Print a saved result, or a built-in's recording", show);
  showing.add_option("RESULT", settings.target, "A result file, or a built-in experiment's name")->required();
  add_reading(showing, settings);

  for (const char* name : {"doctor", "inspect", "run", "tune", "init", "forget"})
    add_via(*app.get_subcommand(name), settings);
  add_comparing(add("compare", "Compare later results with an earlier one", compare), settings);
}

[[noreturn]] void refuse(CLI::App& app, const CLI::ParseError& error, std::string_view first_word) {
  if (!app.get_subcommands().empty()) {
    throw InputError(
        fmt::format("{}\nSee: warpmeter-cli {} --help", error.what(), app.get_subcommands().front()->get_name()));
  }
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (first_word.empty()) throw InputError("Name a command.\n" + app.help());
  throw InputError(fmt::format("There is no command {}. {}", in_quotes(first_word), suggestion(first_word, names)));
}

/// Takes the files and nvcc's flags out of a command's words, and puts the target back. nvcc's -arch, -O3 and -o x
/// follow other rules than Warpmeter's own flags.
std::vector<std::string> take_nvcc_words(const CLI::App& command, std::span<const std::string> words,
                                         Settings& settings) {
  std::vector<std::string> own;
  std::vector<std::string> files;
  while (!words.empty()) {
    const std::string& word = words.front();
    const bool flag = word.size() > 1 && word.starts_with('-');
    const CLI::Option* option = flag ? command.get_option_no_throw(std::string(until(word, "="))) : nullptr;
    const bool nvccs = flag && option == nullptr && nvcc_flag_size(word) > 0;
    std::size_t size = nvccs ? nvcc_flag_size(word) : 1;
    if (option != nullptr && option->get_items_expected_min() > 0 && !contains(word, "=")) size = 2;
    size = std::min(size, words.size());
    std::ranges::copy(words.first(size), std::back_inserter(nvccs ? settings.nvcc_words : flag ? own : files));
    words = words.subspan(size);
  }
  if (files.size() > 1 && std::filesystem::path(files.front()).filename() == "nvcc") files.erase(files.begin());
  if (files.empty()) return own;
  auto target = std::ranges::find(files, ".cu", os::extension_of);
  if (target == files.end()) target = files.begin();
  own.insert(own.begin(), *target);
  files.erase(target);
  settings.nvcc_words.insert(settings.nvcc_words.begin(), files.begin(), files.end());
  return own;
}

/// The words after -- are a program and its arguments, or else the arguments of the target's main().
void take_trailing_words(std::span<const std::string> words, Settings& settings) {
  if (words.empty()) return;
  if (settings.target.empty() && is_among(os::extension_of(words.front()), ".cu .cuh .toml")) {
    settings.target = words.front();
    words = words.subspan(1);
  }
  if (settings.target.empty()) {
    settings.commands.push_back(command_line(words));
  } else {
    settings.program_arguments.insert(settings.program_arguments.end(), words.begin(), words.end());
  }
}

}  // namespace

std::function<Status()> parse_arguments(int argc, char** argv) {
  CLI::App app("Compares variants of a CUDA kernel: GPU time, instruction counts and throughput.", "warpmeter-cli");
  app.set_version_flag("--version", fmt::format("warpmeter-cli {}", program_version()));
  app.require_subcommand(1);
  Settings settings;
  Command chosen = nullptr;
  add_commands(app, settings, chosen);
  const std::vector<std::string> words(argv, argv + argc);
  const auto dashes = argc > 1 && is_among(words[1], "run tune init") ? std::ranges::find(words, "--") : words.end();
  std::vector<std::string> own(words.begin() + std::min(argc, 1), dashes);
  if (!own.empty() && is_among(own.front(), "run tune init inspect") && std::ranges::count(own, "--") == 0) {
    own = take_nvcc_words(*app.get_subcommand(own.front()), std::span(own).subspan(1), settings);
    own.insert(own.begin(), words[1]);
  }
  try {
    app.parse(std::vector(own.rbegin(), own.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return [] { return Status::ok; };
  } catch (const CLI::ParseError& error) {
    refuse(app, error, argc > 1 ? argv[1] : "");
  }
  if (dashes != words.end()) take_trailing_words({dashes + 1, words.end()}, settings);
  return [chosen, settings] { return chosen(settings); };
}

}  // namespace warpmeter::cli
