// The commands that need a worker: each makes a job of its flags, and prints how that went.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "cli/attended_client.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/target.hpp"
#include "explain/tuning.hpp"
#include "formats/experiment_file.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "plan/extent.hpp"
#include "plan/shape.hpp"
#include "report/table.hpp"
#include "report/tuning.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"
#include "workflow/draft_files.hpp"
#include "workflow/program.hpp"
#include "workflow/source_edits.hpp"
#include "workflow/tuner.hpp"
#include "workflow/workflow.hpp"

namespace warpmeter::cli {
namespace {

using protocol::Outcome;

workflow::Report perform(const Settings& settings, AttendedClient& client, workflow::Job job) {
  const auto round = [&](const protocol::Request& request) {
    // A misspelt baseline must not cost a run.
    if (request.task == protocol::Task::run && request.options.configurations.empty())
      choices_of(settings, request.experiment.parsed.variants);
    return client.ask(request);
  };
  return workflow::perform(std::move(job), round,
                           [&](const workflow::Proposed& proposed) { announce(settings, proposed); });
}

/// Empty where the worker is on this machine.
workflow::Ask remote_of(AttendedClient& client) {
  if (client.place().empty()) return {};
  return [&client](const protocol::Request& request) { return client.ask(request); };
}

/// Throws the InputError or SetupError that the job ended in.
Status status_of(const workflow::Report& done) {
  switch (done.answer.outcome) {
    case Outcome::bad_input: throw InputError(done.problem());
    case Outcome::no_setup: throw SetupError(done.problem());
    case Outcome::cancelled: tell("Cancelled."); return Status::interrupted;
    default: return has_failure(done.answer.result) ? Status::variant_failed : Status::ok;
  }
}

/// Shows what the compiler made of a source for which nothing can be proposed.
Status without_proposal(const Settings& settings, const workflow::Report& done) {
  const Result& result = done.answer.result;
  if (has_failure(result) && done.obstacle.empty())
    deliver(result, {}, settings.outputs, report::code_text(result, report::Listing::sass));
  return status_of(done);
}

void refuse_to_replace(const std::filesystem::path& toml) {
  if (!workflow::is_taken(toml)) return;
  throw InputError(fmt::format(
      "{0} exists, and init replaces nothing. Rename or delete it for a new proposal, or use it: warpmeter-cli run {0}",
      toml.string()));
}

std::pair<std::string, std::string> assignment(const std::string& text, std::string_view flag,
                                               std::string_view example) {
  const auto equals = text.find('=');
  if (equals == std::string::npos)
    throw InputError(fmt::format("{0} {1} has no =. Write {0} {2}.", flag, in_quotes(text), example));
  return {std::string(trimmed(text.substr(0, equals))), text.substr(equals + 1)};
}

RunOptions run_options(const Settings& settings) {
  RunOptions options = settings.options;
  if (std::isnan(options.check.atol.value_or(0) + options.check.rtol.value_or(0)))
    throw InputError("--atol and --rtol take a number of 0 or more. Write, say, --rtol 1e-3.");
  for (const std::string& text : settings.assignments) {
    const auto [name, value] = assignment(text, "--set", "n=1e6");
    options.set[name] = value;
  }
  for (const std::string& text : settings.sweeps) {
    const auto [name, values] = assignment(text, "--sweep", "block=64,128,256");
    options.sweeps.push_back({name, plan::sweep_values(values, name)});
  }
  return options;
}

bool fails_stated_check(const Result& result, const explain::Choices& choices) {
  const auto is_stated = [](const Variant& variant) { return variant.check.tolerance().has_value(); };
  return std::ranges::any_of(result.variants, is_stated) &&
         std::ranges::any_of(explain::compare_all(result, choices), [&](const explain::Comparison& comparison) {
           return std::ranges::any_of(comparison.rows, [&](const explain::Row& row) {
             return row.output.is_wrong() && is_stated(*row.variant) && !row.variant->trial;
           });
         });
}

}  // namespace

Status doctor(const Settings& settings) {
  AttendedClient client(settings);
  const workflow::Report done =
      perform(settings, client, {{.task = protocol::Task::doctor, .options = settings.options}});
  const client::Answer& answer = done.answer;
  if (answer.outcome != Outcome::done) return status_of(done);
  report::Table table{{{"Part"}, {"State"}, {"Detail"}}};
  for (const protocol::Check& check : answer.diagnosis.checks)
    table.rows.push_back({check.name, std::string(name_of(check.health)), check.detail});
  const bool ready = !answer.diagnosis.cannot_run;
  write_output("-", fmt::format("{}\nWarpmeter {} measure {}.{}\n", as_text(table), ready ? "can" : "cannot",
                                settings.via ? "there" : "here",
                                ready ? "" : " It can still show recordings, and with a compiler inspect code."));
  return ready ? Status::ok : Status::no_setup;
}

Status inspect(const Settings& settings) {
  protocol::Request request = workflow::open(settings.target, settings.nvcc_words);
  request.task = protocol::Task::inspect;
  request.arch = settings.arch;
  check_outputs(settings, request.experiment);
  plan::check_expressions(request.experiment.parsed);
  AttendedClient client(settings);
  const workflow::Report done = perform(settings, client, {std::move(request)});
  const Result& result = done.answer.result;
  if (!result.variants.empty()) deliver(result, {}, settings.outputs, report::code_text(result, settings.listing));
  return status_of(done);
}

Status run(const Settings& settings) {
  AttendedClient client(settings);
  workflow::Job job = job_of(settings, true, client.place());
  job.request.options = run_options(settings);
  job.skip_unticked = !settings.all_variants;
  if (settings.verify) job.verify = [&](const Result& result) { return choices_of(settings, result.variants); };
  check_outputs(settings, job.request.experiment);
  const workflow::Report done = perform(settings, client, job);
  if (job.launches != workflow::Launches::written && !done.proposed) return without_proposal(settings, done);
  if (const std::string note = workflow::unlisted_kernels_note(job.request.experiment); !note.empty()) tell(note);
  for (const std::string& correction : done.corrections) tell(correction);
  if (done.nothing_to_verify) tell("No finding has a mechanical remedy that is still to be tested.");
  const client::Answer& answer = done.answer;
  if (!answer.result.variants.empty()) {
    const explain::Choices choices = choices_of(settings, answer.result.variants);
    const bool output_seen = client.showed_output() && ::isatty(STDOUT_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0;
    deliver(answer.result, choices, settings.outputs, report::result_text(answer.result, choices, false, output_seen));
    if (answer.outcome == Outcome::done && fails_stated_check(answer.result, choices)) return Status::variant_failed;
  } else if (answer.outcome == Outcome::no_setup && library::find(settings.target) != nullptr) {
    throw SetupError(
        fmt::format("{}\nTo see a recording instead: warpmeter-cli show {}", answer.message, settings.target));
  }
  return status_of(done);
}

Status tune(const Settings& settings) {
  if (settings.write_winner && (os::extension_of(settings.target) != ".toml" || settings.capture.value_or(false)))
    throw InputError(
        "--write needs a .toml as it is. Make one with warpmeter-cli init, or take the winner's flags from the "
        "report.");
  if (settings.write_winner) os::check_writable(settings.target);
  AttendedClient client(settings);
  workflow::Job job = job_of(settings, true, client.place());
  job.request.options = run_options(settings);
  job.skip_unticked = true;
  job.tune = settings.tuning;
  job.on_tuning = [said = std::string()](const Result& so_far) mutable {
    std::string line = report::tuning_progress(*so_far.tuning);
    if (so_far.tuning->standard) line += " " + report::tuning_headline(so_far, 0);
    if (so_far.options.depth == Depth::screening && std::exchange(said, line) != line) tell(line);
  };
  check_outputs(settings, job.request.experiment);
  const workflow::Report done = perform(settings, client, job);
  if (job.launches != workflow::Launches::written && !done.proposed) return without_proposal(settings, done);
  const Result& result = done.answer.result;
  if (!result.tuning) return status_of(done);
  const bool has_baseline = std::ranges::count(result.variants, settings.baseline, &Variant::name) > 0;
  Settings reading = settings;
  if (!has_baseline) reading.baseline.reset();
  const explain::Choices choices = choices_of(reading, result.variants);
  deliver(result, choices, settings.outputs, report::result_text(result, choices, false));
  if (done.answer.outcome != Outcome::done) return status_of(done);
  if (explain::single_choices(*result.tuning).empty()) return Status::variant_failed;
  if (settings.write_winner) {
    // The file may have been edited during the search.
    const TextFile toml = workflow::with_winner({settings.target, read_text_file(settings.target)}, result);
    os::write_file(settings.target, encode_edit(read_text_bytes(settings.target), toml.text, toml.path));
    tell(fmt::format("Wrote the winner into {}.", settings.target));
  }
  return Status::ok;
}

Status init(const Settings& settings) {
  if (!settings.target.empty() && !workflow::is_lone_source(settings.target))
    throw InputError(fmt::format("{} is not a CUDA source. Name a .cu file, or a program after --.", settings.target));
  AttendedClient client(settings);
  workflow::Job job = job_of(settings, false, client.place());
  const std::string folder = job.request.folder;
  job.request.options = settings.options;
  job.only_propose = true;
  const std::filesystem::path toml =
      workflow::toml_beside(settings.target.empty() ? job.request.experiment.toml.path : settings.target);
  refuse_to_replace(toml);
  os::check_writable(toml);
  const workflow::Report done = perform(settings, client, std::move(job));
  if (!done.proposed) return without_proposal(settings, done);
  const workflow::Proposed& proposed = *done.proposed;
  // Compiling takes long enough for the file to have appeared meanwhile.
  refuse_to_replace(toml);
  os::write_file(toml, proposed.experiment.toml.text);
  for (const std::string& note : proposed.notes) tell(note);
  workflow::keep_capture_of(proposed.experiment, folder, folder, remote_of(client));
  if (const std::string& capture = proposed.experiment.parsed.capture; !capture.empty()) {
    tell(fmt::format("{} holds the program's data, {}. warpmeter-cli forget deletes it.", capture,
                     client.place().empty() ? "beside the experiment" : "on " + client.place()));
  }
  fmt::print("{0}Wrote {1}. Check its {2}, then: warpmeter-cli run {1}\n",
             client.showed_output() ? "" : report::printable(proposed.program_output, true),
             report::printable(toml.string()), proposed.guess.has_value() ? "guesses" : "variants");
  return Status::ok;
}

Status forget(const Settings& settings) {
  const std::filesystem::path toml = settings.target;
  Bundle bundle;
  if (!toml.empty()) {
    if (os::extension_of(toml) != ".toml")
      throw InputError(
          fmt::format("{} is not an experiment. Name a .toml, or nothing for all cached captures.", settings.target));
    // Its sources may be gone, and are not needed.
    bundle = parse_bundle({toml.filename().string(), read_text_file(toml)});
    check_parsed(bundle);
  }
  AttendedClient client(settings);
  const std::filesystem::path folder = toml.empty() ? toml : std::filesystem::absolute(toml).parent_path();
  write_output("-", report::printable(workflow::delete_capture_of(bundle, folder, remote_of(client))) + "\n");
  return Status::ok;
}

}  // namespace warpmeter::cli
