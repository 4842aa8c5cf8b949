#include <fmt/core.h>

#include <algorithm>

#include "capture/config.hpp"
#include "compile/build_log.hpp"
#include "compile/program.hpp"
#include "formats/bundle_file.hpp"
#include "formats/experiment_file.hpp"
#include "formats/proposal_file.hpp"
#include "guess/proposal.hpp"
#include "lineup/captured_proposal.hpp"
#include "measure/driver.hpp"
#include "measure/set_up.hpp"
#include "os/content_store.hpp"
#include "os/errors.hpp"
#include "os/process.hpp"
#include "text/demangle.hpp"
#include "text/printed.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"
#include "worker/gpu_lock.hpp"
#include "worker/preparation.hpp"
#include "worker/tasks.hpp"

namespace warpmeter::worker {
namespace {

/// The program gets this many times the limit for one launch.
constexpr double program_patience = 3;

struct ProgramRun {
  Capture capture;
  std::string output;
};

/// The experiment's first source alone, with the flags of its first variant.
Bundle alone(const Bundle& bundle) {
  const Experiment& experiment = bundle.parsed;
  const VariantSpec first = experiment.variants.empty() ? VariantSpec{} : experiment.variants.front();
  return parse_bundle(
      {bundle.toml.path, lone_source_toml(experiment.title, setup_of(experiment, first).source, first.flags)},
      bundle.sources);
}

ProgramRun run_program(const compile::Program& program, const capture::Config& config,
                       const protocol::Request& request) {
  const std::filesystem::path folder = program.executable.parent_path();
  os::write_file(folder / "config.json", capture::encode(config));
  std::error_code error;
  os::Command command{
      .arguments = request.program_arguments,
      .folder = std::filesystem::is_directory(request.folder, error) ? request.folder : folder.string(),
      .environment = {"CUDA_INJECTION64_PATH=" + capture::library_path().string(),
                      fmt::format("{}={}", capture::config_variable, (folder / "config.json").string())}};
  command.arguments.insert(command.arguments.begin(), program.executable.string());
  const std::chrono::duration<double> limit(program_patience * request.options.timeout_seconds);
  const os::Finished finished = os::run(command, std::chrono::ceil<std::chrono::milliseconds>(limit));

  ProgramRun run{capture::read_launch_log(config.log), program.sources.cleaned(capped_output(finished.output, 200))};
  if (finished.timed_out) {
    run.capture.notes.insert(
        fmt::format("The program was stopped after {} s. To let it finish, raise the time limit "
                    "(--timeout).",
                    number_text(limit.count())));
  } else if (!finished.exit.ok()) {
    run.capture.notes.insert(fmt::format("The program {}. See its output.", finished.exit.describe()));
  }
  return run;
}

protocol::Captured propose(const Result& compiled, const ProgramRun& run) {
  std::map<std::string, const Variant*> kernels;
  for (const Variant& variant : compiled.variants) {
    if (variant.code) kernels[demangled(variant.code->symbol)] = &variant;
  }
  try {
    const Proposal proposal = lineup::propose_from_capture(compiled, kernels, run.capture);
    return {proposal_toml(proposal, compiled.experiment).text, run.output, proposal.notes, proposal.guessed};
  } catch (const InputError& error) {
    throw InputError(error.what() +
                     (run.output.empty() ? "" : "\nThe program printed:\n" + capped_output(run.output, 20)));
  }
}

}  // namespace

void capture_program(Resources& resources, const protocol::Request& request, const Link& link) {
  const Device device = resources.usable_device(request.options.device);
  if (!resources.toolkit().cupti)
    throw SetupError("Capturing a program's launches needs CUPTI, which was not found. " + compile::toolkit_remedy());
  link.send(protocol::Progress{"Building the program", 0});
  const protocol::Request bare{.experiment = alone(request.experiment)};
  const os::ScratchFolder folder(resources.modules().scratch());
  const auto build = [&] {
    return compile::build_program(
        resources.toolkit(),
        compile::unit_of(
            bare.experiment, bare.experiment.parsed,
            bare.experiment.parsed.variants.empty() ? VariantSpec{} : bare.experiment.parsed.variants.front(),
            device.arch()),
        bare.experiment.parsed.program, folder);
  };
  auto building = std::async(std::launch::async, build);
  const Result compiled = prepare(resources, bare, std::nullopt, device.arch(), link).result;
  compile::Program program = building.get();
  // Preparing may have fetched a library that this build lacked.
  if (program.executable.empty() && guess::has_kernel(compiled) && contains(program.log, "No such file"))
    program = build();
  link.check_cancelled();
  if (!guess::has_kernel(compiled)) {
    link.send(protocol::Started{compiled});
    return;
  }
  if (program.executable.empty()) {
    link.send(propose(compiled, {.capture = {.notes = {why_not_built(program)}}}));
    return;
  }

  const os::ContentStore store;
  store.trim();
  capture::Config config{resources.toolkit().cupti->string(), store.folder().string(),
                         (folder.path() / "launches").string()};
  for (const Variant& variant : compiled.variants) {
    if (!variant.code) continue;
    config.kernels[demangled(variant.code->symbol)] =
        capture::config_for(*variant.code, [&](const std::string& symbol) { return symbol; });
  }
  const GpuLock gpu_lock(device, link);
  if (measure::set_up_of(device).exclusive) resources.close_gpu();
  link.send(protocol::Progress{"Running the program", 0.5});
  link.send(propose(compiled, run_program(program, config, request)));
}

}  // namespace warpmeter::worker
