#include "workflow/workflow.hpp"

#include <fmt/core.h>

#include "explain/findings.hpp"
#include "explain/trials.hpp"
#include "formats/bundle_file.hpp"
#include "formats/experiment_edit.hpp"
#include "formats/experiment_file.hpp"
#include "formats/proposal_file.hpp"
#include "guess/correction.hpp"
#include "guess/proposal.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "source/missing_parts.hpp"
#include "source/nvcc_line.hpp"
#include "source/outline.hpp"
#include "text/strings.hpp"
#include "workflow/macro_axes.hpp"
#include "workflow/program.hpp"
#include "workflow/regrouping.hpp"
#include "workflow/source_edits.hpp"
#include "workflow/tuner.hpp"

namespace warpmeter::workflow {
namespace {

using protocol::Outcome;
using protocol::Request;
using protocol::Task;

/// Only this side has the user's disk, where the header or the function that a lone source lacks may lie.
void point_to_missing_parts(const Request& request, Report& report) {
  const std::vector<VariantSpec>& variants = request.experiment.parsed.variants;
  if (request.folder.empty() || (!variants.empty() && variants.front().kernel != any_kernel)) return;
  const auto add_remedy = [&](std::string& text) {
    const std::string found = where_missing_parts_are(text, request.experiment, request.folder);
    if (!found.empty()) text += "\n" + found;
    return !found.empty();
  };
  if (report.proposed) {
    for (std::string& note : report.proposed->notes) {
      if (add_remedy(note)) break;
    }
    return;
  }
  add_remedy(report.answer.message);
  for (Variant& variant : report.answer.result.variants) {
    if (variant.error) add_remedy(*variant.error);
  }
}

Proposed as_experiment(const Proposal& proposal, const Bundle& source, std::string program_output) {
  return {parse_bundle(proposal_toml(proposal, source), source.sources), proposal.notes, std::move(program_output),
          Guess{proposal, source}};
}

Report propose(Request request, Launches launches, const Ask& ask) {
  const Bundle& source = request.experiment;
  request.task = launches == Launches::captured && has_program(source) ? Task::capture : Task::inspect;
  request.options = {.timeout_seconds = request.options.timeout_seconds, .device = request.options.device};
  Report report{ask(request)};
  client::Answer& answer = report.answer;
  const protocol::Captured captured = answer.captured.value_or(protocol::Captured{});
  // The sources are the request's, since a result lacks the headers that its compile did not read.
  if (!captured.toml.empty()) {
    report.proposed = {parse_bundle({source.toml.path, captured.toml}, source.sources), captured.notes,
                       captured.output};
  } else if (answer.outcome == Outcome::bad_input && contains(answer.message, "defines no kernel")) {
    report.obstacle = joined(guess::template_notes(source, {}), "\n");
  } else if (answer.outcome == Outcome::done && guess::has_kernel(answer.result)) {
    try {
      report.proposed = as_experiment(guess::propose(answer.result, captured.notes), source, captured.output);
    } catch (const InputError& error) {
      answer.outcome = Outcome::bad_input;
      report.obstacle = error.what();
    }
  }
  point_to_missing_parts(request, report);
  return report;
}

/// The same, and the macros that the run sets or sweeps become parameters.
Report propose_with_macros(Request request, Launches launches, const Ask& ask) try {
  const RunOptions options = request.options;
  if (request.experiment.sources.empty() || (options.set.empty() && options.sweeps.empty()))
    return propose(request, launches, ask);
  const Bundle source = request.experiment = with_first_values(request.experiment, options);
  Report report = propose(request, launches, ask);
  if (!report.proposed) return report;
  bool cancelled = false;
  Bundle swept =
      with_macro_axes(report.proposed->experiment, source, options, [&](const Bundle& other) -> std::optional<Bundle> {
        request.experiment = other;
        const Report probe = cancelled ? Report{} : propose(request, launches, ask);
        cancelled = cancelled || probe.answer.outcome == Outcome::cancelled;
        if (!probe.proposed) return std::nullopt;
        if (!probe.proposed->experiment.parsed.capture.empty())
          ask({.task = Task::forget, .experiment = probe.proposed->experiment, .folder = request.folder});
        return probe.proposed->experiment;
      });
  if (cancelled) return {{.outcome = Outcome::cancelled}};
  report.proposed->experiment = std::move(swept);
  return report;
} catch (const InputError& error) {
  return {{.outcome = Outcome::bad_input, .message = error.what()}};
}

Report follow(Request request, const EarlierSources& earlier, const Ask& ask) {
  const Bundle bundle = request.experiment;
  request.task = Task::inspect;
  request.options = {.timeout_seconds = request.options.timeout_seconds, .device = request.options.device};
  request.experiment = with_every_kernel(bundle, bundle.sources);
  Report report{ask(request)};
  if (report.answer.outcome != Outcome::done || !guess::has_kernel(report.answer.result)) return report;
  request.experiment = with_every_kernel(bundle, earlier.sources);
  client::Answer before = ask(request);
  if (before.outcome == Outcome::cancelled) return {std::move(before)};
  if (before.result.variants.empty()) before.result.experiment = request.experiment;
  try {
    Followed followed = follow_kernels(bundle, before.result, report.answer.result, earlier.group);
    report.proposed = {parse_bundle(std::move(followed.toml), bundle.sources), std::move(followed.notes)};
  } catch (const InputError& error) {
    report.proposed = {bundle, {std::string("The variants could not follow the source. ") + error.what()}};
  }
  return report;
}

/// Runs a corrected guess, and keeps it only if that went better. A launch that the user chose is left as it is.
void correct(Guess guess, Request& request, const Ask& ask, Report& report) {
  constexpr int most_rounds = 2;
  const auto has_macro_axis = [](const VariantSpec& each) { return contains(joined(each.flags, " "), "={"); };
  if (request.options.grid || !report.answer.result.axes.empty() ||
      std::ranges::any_of(request.experiment.parsed.variants, has_macro_axis))
    return;
  for (int round = 0; round < most_rounds && report.answer.outcome == Outcome::done; ++round) {
    std::optional<Proposal> next = guess::corrected(guess.proposal, report.answer.result);
    if (!next) return;
    Proposed proposed = as_experiment(*next, guess.source, request.program_output);
    Request again = request;
    again.experiment = proposed.experiment;
    client::Answer answer = ask(again);
    if (answer.outcome == Outcome::cancelled) report.answer.outcome = Outcome::cancelled;
    if (answer.outcome != Outcome::done || !guess::is_sounder(answer.result, report.answer.result)) return;
    std::ranges::copy(std::span(next->notes).subspan(guess.proposal.notes.size()),
                      std::back_inserter(report.corrections));
    guess.proposal = std::move(*next);
    request = std::move(again);
    report.proposed = std::move(proposed);
    report.answer = std::move(answer);
  }
}

void verify(Request request, const explain::Choices& choices, const Ask& ask, Report& report) {
  const Result& result = report.answer.result;
  TextFile toml = request.experiment.toml;
  for (const explain::Comparison& comparison : explain::compare_all(result, choices)) {
    if (!explain::keeps_details(result, comparison.point)) continue;
    for (const explain::Finding& finding : explain::findings_of(result, comparison)) {
      if (finding.remedy) toml = with_trial(toml, result, comparison.group, finding);
    }
  }
  report.nothing_to_verify = toml == request.experiment.toml;
  if (report.nothing_to_verify) return;
  request.experiment = parse_bundle(std::move(toml), std::move(request.experiment.sources));
  client::Answer second = ask(request);
  if (second.outcome != Outcome::done) {
    second.message = "The findings could not be tested. " + second.message;
    second.result = std::move(report.answer.result);
  }
  report.answer = std::move(second);
}

}  // namespace

std::string Report::problem() const {
  return answer.message + (answer.message.empty() || obstacle.empty() ? "" : "\n") + obstacle;
}

Report perform(Job job, const Ask& ask, const std::function<void(const Proposed&)>& announce) {
  Request request = job.request;
  if (job.earlier) return follow(std::move(request), *job.earlier, ask);
  Report report;
  if (job.launches != Launches::written) {
    report = job.only_propose ? propose(request, job.launches, ask) : propose_with_macros(request, job.launches, ask);
    if (!report.proposed || job.only_propose) return report;
    if (announce) announce(*report.proposed);
    request.experiment = report.proposed->experiment;
    job.guess = report.proposed->guess;
    request.program_output = report.proposed->program_output;
  }
  if (job.skip_unticked) request.options.skipped = unticked(request.experiment.parsed);
  if (job.tune) {
    report.answer = tune(job, std::move(request), ask);
    return report;
  }
  report.answer = ask(request);
  if (job.launches == Launches::written) point_to_missing_parts(request, report);
  if (job.guess) correct(std::move(*job.guess), request, ask, report);
  if (job.verify && report.answer.outcome == Outcome::done)
    verify(std::move(request), job.verify(report.answer.result), ask, report);
  return report;
}

bool is_lone_source(const std::string& target) {
  const std::string extension = os::extension_of(target);
  return extension == ".cu" || extension == ".cuh";
}

bool awaits_proposal(const Bundle& bundle) { return bundle.toml.text == bare_toml(bundle.parsed.setup.source).text; }

bool rests_on_guesses(const Bundle& bundle) { return bundle.parsed.variants.empty() || explain::holds_guesses(bundle); }

bool has_main(const Bundle& bundle) { return outline_of(bundle.sources).has_main; }

Request open(const std::string& target, std::span<const std::string> nvcc_words) {
  namespace fs = std::filesystem;
  Request request{.experiment = library::open_target(target)};
  if (library::find(target) == nullptr) request.folder = fs::absolute(target).parent_path().string();
  if (nvcc_words.empty()) return request;
  if (!is_lone_source(target)) {
    throw InputError(fmt::format(
        "{} is not expected: further sources and nvcc's flags, such as -D and -I, are for a .cu alone. In an "
        "experiment, put them in a variant's flags or under [program].",
        in_quotes(nvcc_words.front())));
  }
  std::vector<std::string> words{fs::absolute(target).string()};
  words.insert(words.end(), nvcc_words.begin(), nvcc_words.end());
  const NvccLine line = read_nvcc_line(words, fs::current_path());
  const FileSource files = files_in(request.folder);
  for (const std::string& source : line.program.sources) {
    if (!files(source))
      throw InputError(
          fmt::format("There is no source {}. Check its path.", fs::proximate(line.folder / source).string()));
  }
  request.experiment = gather_bundle(bare_toml(line.source, line.flags, line.arch, line.program), files);
  return request;
}

TextFile with_trial(const TextFile& toml, const Result& result, const std::string& group,
                    const explain::Finding& finding) {
  ExperimentEdit edit = edit_with_variants(toml, result);
  if (const auto trial = explain::trial_variant(edit.experiment().variants, group, finding)) edit.add_trial(*trial);
  return {toml.path, edit.text()};
}

}  // namespace warpmeter::workflow
