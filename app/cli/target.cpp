#include "cli/target.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/outputs.hpp"
#include "text/printable.hpp"
#include "workflow/draft_files.hpp"
#include "workflow/program.hpp"

namespace warpmeter::cli {
namespace {

/// Only the worker can tell whether a folder on another machine exists.
std::string program_folder(const Settings& settings) {
  if (settings.via || settings.folder.empty()) return settings.folder;
  if (std::error_code error; !std::filesystem::is_directory(settings.folder, error))
    throw InputError(fmt::format("--cwd names {}, which is no folder. Check the path.", settings.folder));
  return std::filesystem::absolute(settings.folder).lexically_normal().string();
}

void ask_consent(const Settings& settings, const protocol::Request& request, const std::string& place) {
  const std::string text = workflow::consent_text(request.experiment.parsed.program, request.folder, place);
  if (text.empty()) return;
  const std::string shown = fmt::format("{} has a program to capture. {}", printable(settings.target), text);
  if (!settings.allow_commands && (::isatty(STDIN_FILENO) == 0 || ::isatty(STDERR_FILENO) == 0))
    throw InputError(shown + "\nThere is no terminal to ask on. If you trust this, add --allow-commands.");
  fmt::print(stderr, "{}\n", shown);
  if (settings.allow_commands) return;
  fmt::print(stderr, "It can do anything that you can. Run it? [y/N] ");
  std::string reply;
  std::getline(std::cin, reply);
  if (!is_among(trimmed(reply), "y Y yes Yes")) throw InputError("Nothing was run.");
}

workflow::Job program_job(const Settings& settings, const std::string& place) {
  if (!settings.target.empty()) throw InputError(fmt::format("Name {} or a --command, and not both.", settings.target));
  if (!settings.nvcc_words.empty() || !settings.program_arguments.empty())
    throw InputError("nvcc's flags and --arg are for a .cu. Put a program's arguments in its command.");
  if (!settings.capture.value_or(true))
    throw InputError("A program can only be measured by capturing it. Drop --no-capture.");
  const ProgramSpec program{settings.commands, program_folder(settings), settings.kernel};
  workflow::Job job{
      {.experiment = workflow::experiment_for(program), .folder = std::filesystem::current_path().string()},
      workflow::Launches::captured};
  if (!place.empty()) {
    tell(fmt::format("The program runs on {}, in {}, and is not copied there.{}", place,
                     program.folder.empty() ? job.request.folder : program.folder,
                     program.folder.empty() ? " --cwd names another folder." : ""));
  }
  return job;
}

/// The flags that can change the launches. They apply to every variant, so there are none if one is machine code alone.
std::string changing_flags(const Experiment& experiment, bool guessed) {
  const auto states_launch = [&](const VariantSpec& variant) {
    return setup_of(experiment, variant).launch.grid.has_value();
  };
  if (!guessed && !std::ranges::all_of(experiment.variants, states_launch)) return {};
  std::vector<std::string> params;
  for (const Param& param : experiment.setup.params) {
    if (guessed || param.values.size() == 1) params.push_back(param.name);
  }
  return params.empty() ? "--grid or --block" : fmt::format("--grid, --block or --set ({})", joined(params, ", "));
}

/// The arguments with which `init` writes down what this run captured.
std::string init_arguments(const Settings& settings, bool guessed) {
  Words words;
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {flag, value});
  };
  if (!guessed && settings.commands.empty()) words.emplace_back("--capture");
  if (!settings.target.empty()) words.push_back(settings.target);
  words.insert(words.end(), settings.nvcc_words.begin(), settings.nvcc_words.end());
  if (guessed) return command_line(words);
  add("--kernel", settings.kernel);
  add("--cwd", settings.folder);
  add("--via", settings.via.value_or(""));
  add("--worker", settings.worker);
  for (const std::string& argument : settings.program_arguments) add("--arg", argument);
  if (settings.commands.size() == 1)
    return command_line(words) + (words.empty() ? "-- " : " -- ") + settings.commands.front();
  for (const std::string& command : settings.commands) add("--command", command);
  return command_line(words);
}

}  // namespace

workflow::Job job_of(const Settings& settings, bool captures_by_default, const std::string& place) {
  if (!settings.commands.empty()) return program_job(settings, place);
  if (settings.target.empty())
    throw InputError("TARGET is required. Name a built-in experiment, a .toml or a .cu, or a program after --.");
  workflow::Job job{workflow::open(settings.target, settings.nvcc_words)};
  Bundle& bundle = job.request.experiment;
  job.request.program_arguments = settings.program_arguments;
  const bool lone = workflow::is_lone_source(settings.target);
  const bool captures = settings.capture.value_or(lone && captures_by_default);
  if (!captures || !workflow::has_program(bundle)) {
    if (captures && !lone)
      throw InputError(fmt::format("{} has no commands and no main() to capture. Drop --capture.", settings.target));
    if (!settings.kernel.empty() || !settings.folder.empty())
      throw InputError(
          "--kernel and --cwd are for a capture. They need a program: a main() or commands, and --capture.");
    if (workflow::awaits_capture(bundle.parsed))
      throw InputError(fmt::format("{} has no launches until its commands have run. Add --capture.", settings.target));
    if (lone) job.launches = workflow::Launches::guessed;
    return job;
  }
  if (!bundle.parsed.program.commands.empty() && !settings.program_arguments.empty())
    throw InputError(fmt::format("{} has commands of its own. Put the arguments there.", settings.target));
  job.launches = workflow::Launches::captured;
  bundle = workflow::with_capture_settings(std::move(bundle), program_folder(settings), settings.kernel);
  workflow::check_program(bundle.parsed.program);
  if (!lone) ask_consent(settings, job.request, place);
  return job;
}

void announce(const Settings& settings, const workflow::Proposed& proposed) {
  const Experiment& experiment = proposed.experiment.parsed;
  const std::string flags = changing_flags(experiment, proposed.guess.has_value());
  if (proposed.guess.has_value()) {
    tell(fmt::format("The launch and the arguments are guesses. Correct them with {}.", flags));
  } else {
    tell("The launches and their inputs are the program's own." +
         (flags.empty() ? "" : " Change them with " + flags + "."));
  }
  const bool is_program = !settings.commands.empty();
  const std::string toml = is_program ? proposed.experiment.toml.path : workflow::toml_beside(settings.target).string();
  if (!is_program && !workflow::is_lone_source(settings.target)) {
    tell(fmt::format("{} stays as it is, with the capture that it had.", settings.target));
  } else if (workflow::is_taken(toml)) {
    tell(fmt::format("{0} is not read. To use it: warpmeter-cli run {0}", toml));
  } else {
    tell(fmt::format("To {} them all in {}: warpmeter-cli init {}", is_program ? "keep" : "see and edit", toml,
                     init_arguments(settings, proposed.guess.has_value())));
  }
  for (const std::string& note : proposed.notes) tell(note);
  if (!unticked(experiment).empty()) tell("--all measures what is not ticked too.");
}

}  // namespace warpmeter::cli
