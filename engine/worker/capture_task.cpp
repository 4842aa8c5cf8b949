#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "compile/build_log.hpp"
#include "compile/line_files.hpp"
#include "compile/program.hpp"
#include "formats/bundle_file.hpp"
#include "formats/capture_storage.hpp"
#include "formats/experiment_file.hpp"
#include "formats/proposal_file.hpp"
#include "guess/proposal.hpp"
#include "lineup/captured_proposal.hpp"
#include "measure/set_up.hpp"
#include "os/embedded_file.hpp"
#include "os/errors.hpp"
#include "os/trace.hpp"
#include "source/withheld.hpp"
#include "text/encoding.hpp"
#include "text/printed.hpp"
#include "text/shell_words.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"
#include "worker/gpu_lock.hpp"
#include "worker/preparation.hpp"
#include "worker/program_run.hpp"
#include "worker/surveying.hpp"
#include "worker/tasks.hpp"

namespace warpmeter {
std::span<const os::EmbeddedFile> page_sum_files();
}

namespace warpmeter::worker {
namespace {

namespace fs = std::filesystem;

/// A program gets this many times the limit for one launch. One that is named by a command may first have a framework
/// to load, and kernels to compile.
constexpr double main_patience = 3;
constexpr double command_patience = 60;

/// The experiment's program alone, with the source, the flags and the architecture of its first variant that has any.
Bundle alone(const Bundle& bundle) {
  const Experiment& experiment = bundle.parsed;
  const auto found = std::ranges::find_if(experiment.variants, [](const VariantSpec& each) {
    return each.replay.empty() || !each.flags.empty() || !each.arch.empty();
  });
  const VariantSpec first = found == experiment.variants.end() ? VariantSpec{} : *found;
  const std::string source =
      experiment.program.sources.empty() ? setup_of(experiment, first).source : experiment.setup.source;
  return parse_bundle(
      {bundle.toml.path, lone_source_toml(experiment.title, source, first.flags, first.arch, experiment.program)},
      bundle.sources);
}

/// The user's own files among those that the cubins' lines refer to: not a framework's or the toolkit's.
void add_line_sources(const fs::path& program_folder, const os::PageReader& pages, Capture& capture) {
  std::set<os::PageId> cubins;
  for (const CapturedLaunch& launch : capture.launches) {
    if (launch.refusal.empty()) cubins.insert(launch.cubin);
  }
  std::set<std::string> paths;
  for (const os::PageId cubin : cubins) paths.merge(compile::line_files(pages.blob(cubin)));
  for (const fs::path path : paths) {
    std::error_code error;
    const std::string text = path.string();
    if (contains(text, "-packages/") || contains(text, "/targets/x86_64-linux/") || text.starts_with("/usr/") ||
        !fs::is_regular_file(path, error) || fs::file_size(path, error) > os::mebibyte)
      continue;
    const fs::path relative = path.lexically_relative(program_folder);
    std::string shown = (relative.empty() || *relative.begin() == ".." ? path.filename() : relative).string();
    while (std::ranges::count(capture.sources, shown, &TextFile::path) > 0) shown.insert(0, "_");
    try {
      capture.sources.push_back({shown, read_text_file(path)});
      capture.source_paths.push_back(text);
    } catch (const InputError&) {
      continue;  // Its instructions then have no lines.
    }
  }
}

class CaptureTask {
 public:
  CaptureTask(Resources& resources, const protocol::Request& request, const Link& link)
      : resources_(&resources),
        request_(&request),
        link_(&link),
        device_(resources.usable_device(request.options.device)) {}

  void run() {
    if (!resources_->toolkit().cupti)
      throw SetupError("Capturing a program's launches needs CUPTI, which was not found. " + compile::toolkit_remedy());
    if (request_->resume) {
      const auto folder = find_capture(request_->resume->capture, {});
      if (!folder) throw InputError("The capture was deleted while it was being made. Run again.");
      propose(*folder, capture::load_capture(*folder));
      return;
    }
    std::string source;
    for (const os::EmbeddedFile& file : page_sum_files()) source += file.content;
    page_sums_ =
        resources_->modules().get({.files = {{"sums.cu", source}}, .source = "sums.cu", .arch = device_.arch()});
    bare_.parsed.program.commands.empty() ? capture_main() : capture_commands();
  }

 private:
  [[nodiscard]] const Experiment& experiment() const { return bare_.parsed; }

  /// The folder that the experiment states, or else its own; nothing where this machine lacks that.
  [[nodiscard]] std::optional<fs::path> program_folder() const {
    const fs::path folder = fs::path(request_->folder) / experiment().program.folder;
    std::error_code error;
    if (fs::is_directory(folder.empty() ? "." : folder, error))
      return fs::weakly_canonical(folder.empty() ? "." : folder, error);
    if (experiment().program.commands.empty() && experiment().program.folder.empty()) return std::nullopt;
    throw InputError(fmt::format("The GPU's machine has no folder {}. Name the one to run the program in with --cwd.",
                                 folder.string()));
  }

  void capture_commands() {
    std::vector<std::vector<std::string>> commands;
    for (const std::string& command : experiment().program.commands) commands.push_back(split_words(command));
    const fs::path where = program_folder().value();
    const fs::path folder = new_capture(fs::path(bare_.toml.path).stem().string());
    Capture capture = record(commands, where, folder, command_patience);
    if (capture.launches.empty()) refuse_empty(folder, capture);
    add_line_sources(where, os::PageReader(folder), capture);
    propose(folder, std::move(capture));
  }

  void capture_main() {
    link_->send(protocol::Progress{"Building the program", 0});
    const VariantSpec spec = experiment().variants.empty() ? VariantSpec{} : experiment().variants.front();
    const compile::Unit unit = compile::unit_of(bare_, experiment(), spec, device_.arch());
    resources_->modules().trim();
    resources_->modules().get(compile::debug_twin(unit));
    const auto build = [&] {
      return compile::build_program(resources_->toolkit(), unit, experiment().program, scratch_);
    };
    auto building = std::async(std::launch::async, build);
    // Making a context fits into the wait for the compiler.
    if (!measure::set_up_of(device_).exclusive) open_gpu(*resources_, device_, request_->options, *link_);
    compile::Program program = building.get();
    link_->check_cancelled();
    if (program.executable.empty()) {
      const Result compiled = compile_alone();
      // That may have fetched a library which this build lacked.
      if (guess::has_kernel(compiled) && contains(program.log, "No such file")) program = build();
      if (program.executable.empty()) {
        report_without_launches(compiled, {.notes = {compile::why_not_built(program)}});
        return;
      }
    }

    for (const compile::Program::Part& part : program.parts) resources_->modules().get(compile::debug_twin(part.unit));
    std::vector<std::string> command = request_->program_arguments;
    command.insert(command.begin(), program.executable.string());
    const fs::path folder = new_capture(fs::path(bare_.toml.path).stem().string());
    Capture capture = record(std::array{command}, program_folder().value_or(scratch_.path()), folder, main_patience);
    capture.output = program.sources.cleaned(capture.output);
    if (capture.launches.empty() && experiment().program.kernel.empty() && !program.parts.empty()) {
      delete_capture(folder.filename(), {});
      capture.notes.insert("The program launched no kernel, so they are measured alone.");
      report_without_launches(compile_alone(), capture);
      return;
    }
    if (capture.launches.empty()) refuse_empty(folder, capture);
    std::tie(capture.flags, capture.arch) = std::tie(spec.flags, spec.arch);
    add_build(program, folder, capture);
    propose(folder, std::move(capture));
  }

  Capture record(std::span<const std::vector<std::string>> commands, const fs::path& where, const fs::path& folder,
                 double patience) try {
    const GpuLock gpu_lock(device_, *link_);
    if (measure::set_up_of(device_).exclusive) resources_->close_gpu();
    const capture::Config config{folder.string(), resources_->toolkit().cupti->string(),
                                 scratch_.put("sums.cubin", page_sums_.get()->translation().cubin).string(),
                                 measure::device_uuid(device_.ordinal), experiment().program.kernel};
    ProgramRun run = run_recorded(commands, where, config,
                                  std::chrono::duration<double>(patience * request_->options.timeout_seconds), *link_);
    Capture capture = capture::read_launch_logs(folder);
    capture.notes.merge(run.notes);
    capture.output = std::move(run.output);
    const auto lost_its_time = [](const CapturedLaunch& each) {
      return each.times_ns.empty() && !each.graph && !each.memory.empty() && each.memory.front().after;
    };
    if (std::ranges::any_of(capture.launches, lost_its_time) || contains(capture.output, "CUPTI_ERROR")) {
      capture.notes.insert(
          "Something else in the program uses CUPTI, as torch.profiler does, so some launches or their times there may "
          "be missing. Switch that profiler off.");
    }
    return capture;
  } catch (...) {
    delete_capture(folder.filename(), {});
    throw;
  }

  void add_build(const compile::Program& program, const fs::path& folder, Capture& capture) {
    capture.build_folder = program.sources.folder().string();
    std::ranges::remove_copy_if(bare_.sources, std::back_inserter(capture.sources), is_stand_in);
    os::PageWriter pages(folder, "build");
    for (const compile::Program::Part& part : program.parts) {
      // Without its parameters' types, a kernel is replayed as a library's is.
      const compile::ModulePtr twin = resources_->modules().get(compile::debug_twin(part.unit)).get();
      if (twin->ok())
        capture.built.push_back({part.unit.source, part.unit.arch, pages.put(part.ptx), pages.put(part.log),
                                 pages.put(twin->translation().cubin)});
    }
  }

  [[noreturn]] void refuse_empty(const fs::path& folder, const Capture& capture) const {
    delete_capture(folder.filename(), {});
    std::vector<std::string> lines{capture.notes.begin(), capture.notes.end()};
    const std::string& filter = experiment().program.kernel;
    lines.insert(lines.begin(),
                 filter.empty() || capture.launched.empty()
                     ? "The program launched no CUDA kernel, so there is nothing to measure. Check that it runs, and "
                       "uses the GPU."
                     : fmt::format("No kernel or NVTX range matches {}. Run without --kernel to see their names.",
                                   in_quotes(filter)));
    if (!capture.output.empty()) lines.push_back("The program printed:\n" + capped_output(capture.output, 20));
    throw InputError(joined(lines, "\n"));
  }

  Result compile_alone() {
    return prepare(*resources_, {.experiment = bare_}, std::nullopt, device_.arch(), *link_).result;
  }

  /// The client goes on from the compiled kernels.
  void report_without_launches(const Result& compiled, const Capture& capture) const {
    link_->send(protocol::Started{compiled});
    link_->send(protocol::Captured{{}, capture.output, {capture.notes.begin(), capture.notes.end()}});
  }

  void propose(const fs::path& folder, Capture capture) {
    link_->send(protocol::Progress{"Finding what each launch reads and writes", 0.9});
    OpenCapture open(folder, std::move(capture), bare_.sources, resources_->modules());
    measure::Gpu& gpu = open_gpu(*resources_, device_, request_->options, *link_);
    protocol::Resume resume = request_->resume.value_or(protocol::Resume{.capture = folder.filename()});
    {
      const GpuLock gpu_lock(device_, *link_);
      survey_capture(open, gpu, std::move(resume), *link_);
    }
    Proposal proposal = os::traced("lining the launches up", [&] {
      return lineup::propose_from_capture(open.capture(), open.kernels(), open.pages(), experiment());
    });
    if (proposal.variants.empty()) refuse_empty(folder, open.capture());
    proposal.capture = folder.filename();
    capture::save_capture(open.capture(), folder);
    link_->send(protocol::Captured{proposal_toml(proposal, bare_).text, open.capture().output, proposal.notes});
  }

  Resources* resources_;
  const protocol::Request* request_;
  const Link* link_;
  Device device_;
  Bundle bare_ = alone(request_->experiment);
  os::ScratchFolder scratch_{resources_->modules().scratch()};
  std::shared_future<compile::ModulePtr> page_sums_;
};

}  // namespace

void capture_program(Resources& resources, const protocol::Request& request, const Link& link) {
  CaptureTask(resources, request, link).run();
}

std::string keep_or_forget(const protocol::Request& request) {
  const std::string& name = request.experiment.parsed.capture;
  if (request.task == protocol::Task::keep)
    return fmt::format("The capture is kept in {} there.", keep_capture(name, {}, {}).string());
  const std::uint64_t bytes = name.empty() ? delete_cached_captures() : delete_capture(name, {});
  return bytes == 0 ? "There was no capture to delete." : fmt::format("Deleted {} of captured data.", size_text(bytes));
}

}  // namespace warpmeter::worker
