#include "workflow/workflow.hpp"

#include "explain/findings.hpp"
#include "explain/trials.hpp"
#include "formats/bundle_file.hpp"
#include "formats/experiment_edit.hpp"
#include "formats/experiment_file.hpp"
#include "formats/proposal_file.hpp"
#include "guess/proposal.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "source/outline.hpp"
#include "text/strings.hpp"
#include "workflow/program.hpp"
#include "workflow/regrouping.hpp"

namespace warpmeter::workflow {
namespace {

using protocol::Outcome;
using protocol::Request;
using protocol::Task;

Report propose(Request request, Launches launches, const Ask& ask) {
  const Bundle& source = request.experiment;
  request.task = launches == Launches::captured && has_program(source) ? Task::capture : Task::inspect;
  request.options = {.timeout_seconds = request.options.timeout_seconds, .device = request.options.device};
  Report report{ask(request)};
  client::Answer& answer = report.answer;
  // The sources are the request's, since a result lacks the headers that its compile did not read.
  if (const auto& captured = answer.captured) {
    report.proposed = {parse_bundle({source.toml.path, captured->toml}, source.sources), captured->notes,
                       captured->output, captured->guessed};
  } else if (answer.outcome == Outcome::bad_input && contains(answer.message, "defines no kernel")) {
    report.obstacle = joined(guess::template_notes(source, {}), "\n");
  } else if (answer.outcome == Outcome::done && guess::has_kernel(answer.result)) {
    try {
      const Proposal proposal = guess::propose(answer.result);
      report.proposed = {parse_bundle(proposal_toml(proposal, source), source.sources), proposal.notes};
    } catch (const InputError& error) {
      answer.outcome = Outcome::bad_input;
      report.obstacle = error.what();
    }
  }
  return report;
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
  Request& request = job.request;
  Report report;
  if (job.launches != Launches::written) {
    report = propose(request, job.launches, ask);
    if (!report.proposed || job.only_propose) return report;
    if (announce) announce(*report.proposed);
    request.experiment = report.proposed->experiment;
    request.program_output = report.proposed->program_output;
  }
  if (job.skip_unticked) request.options.skipped = unticked(request.experiment.parsed);
  report.answer = ask(request);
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

Request open(const std::string& target, std::span<const std::string> defines,
             std::span<const std::string> include_folders) {
  namespace fs = std::filesystem;
  Request request{.experiment = library::open_target(target)};
  if (library::find(target) == nullptr) request.folder = fs::absolute(target).parent_path().string();
  std::vector<std::string> flags;
  for (const std::string& define : defines) flags.push_back("-D" + define);
  for (const fs::path include : include_folders)
    flags.push_back("-I" + (include.is_absolute() ? include : fs::proximate(include, request.folder)).string());
  if (flags.empty()) return request;
  if (!is_lone_source(target))
    throw InputError("-D and -I are for a .cu alone. In an experiment, put them in a variant's flags.");
  request.experiment = gather_bundle(bare_toml(fs::path(target).filename().string(), flags), files_in(request.folder));
  return request;
}

TextFile with_trial(const TextFile& toml, const Result& result, const std::string& group,
                    const explain::Finding& finding) {
  ExperimentEdit edit = edit_with_variants(toml, result);
  if (const auto trial = explain::trial_variant(edit.experiment().variants, group, finding)) edit.add_trial(*trial);
  return {toml.path, edit.text()};
}

}  // namespace warpmeter::workflow
