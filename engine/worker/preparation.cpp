#include "worker/preparation.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <map>
#include <utility>

#include "compile/libraries.hpp"
#include "compile/nvrtc.hpp"
#include "model/version.hpp"
#include "os/errors.hpp"
#include "os/trace.hpp"
#include "plan/arguments.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "text/strings.hpp"
#include "worker/inputs.hpp"
#include "worker/planning.hpp"

namespace warpmeter::worker {
namespace {

bool is_skipped(const VariantSpec& spec, const RunOptions& options) {
  return std::ranges::find(options.skipped, VariantKey{spec.group, spec.name}) != options.skipped.end();
}

/// Only a failed compile shows that a library is needed: an #include may be switched off, or be in another header.
std::vector<compile::Built> build_with_libraries(Resources& resources, const Bundle& bundle,
                                                 const std::vector<VariantSpec>& variants, const std::string& arch,
                                                 const Link& link) {
  const auto lacking = [&](const compile::Built& built) {
    return built.error ? compile::lacking_library(resources.toolkit(), built.log) : std::nullopt;
  };
  while (true) {
    std::vector<compile::Built> all = compile::build(resources.modules(), bundle, bundle.parsed, variants, arch);
    const auto needy = std::ranges::find_if(all, [&](const compile::Built& each) { return lacking(each).has_value(); });
    if (needy == all.end()) return all;
    const compile::Library library = lacking(*needy).value();
    link.send(protocol::Progress{compile::fetch_notice(resources.toolkit(), library), 0});
    try {
      compile::fetch_library(resources.toolkit(), library, [&] { link.check_cancelled(); });
    } catch (const SetupError& error) {
      for (compile::Built& built : all) {
        if (lacking(built)) *built.error += fmt::format(". {}", error.what());
      }
      return all;
    }
    link.send(protocol::Progress{"Compiling", 0});
  }
}

/// An entry can be called unused only when every kernel that might name it has compiled.
void check_args(const Experiment& experiment, const std::vector<compile::Built>& all) {
  std::vector<const Code*> kernels;
  for (const compile::Built& built : all) {
    if (built.codes.empty()) continue;
    const std::size_t first = kernels.size();
    for (const Code& code : built.codes) kernels.push_back(&code);
    for (std::size_t i = 0; i < built.spec.then.size(); ++i)
      plan::check_args_are_named(experiment, built.spec.then[i].args, std::span(kernels).subspan(first + i + 1, 1));
    plan::check_args_are_named(experiment, built.spec.overrides.args, std::span(kernels).subspan(first));
  }
  if (std::ranges::all_of(all, [](const compile::Built& built) { return !built.codes.empty(); }))
    plan::check_args_are_named(experiment, experiment.setup.args, kernels);
}

/// A sweep has one copy to compare with, of the size at its first point.
std::uint64_t memcpy_bytes(const Experiment& experiment, const Result& result) {
  const plan::Scope scope =
      plan::evaluate_shape(experiment, experiment.variants.empty() ? VariantSpec{} : experiment.variants.front(),
                           plan::options_at(result.options, result.axes, 0), result.device->sm_count);
  return plan::evaluate_count(*experiment.memcpy_bytes, scope.names, "memcpy_bytes", 1);
}

/// Variants from one compile share one code object.
using CodeObjects = std::map<compile::ModulePtr, std::shared_ptr<CodeObject>>;

void take_code(compile::Built& built, CodeObjects& objects, Planned& planned) {
  if (built.error) planned.error = built.error;
  if (!contains(planned.log, built.log)) planned.log += built.log;
  if (!built.module) return;
  std::shared_ptr<CodeObject>& object = objects[built.module];
  if (!object) object = std::make_shared<CodeObject>(CodeObject{built.module->translation().cubin});
  for (Code& code : built.codes) {
    CodePtr& known = object->kernels[code.symbol];
    if (!known) known = std::make_shared<const Code>(std::move(code));
    planned.code.push_back({object, known, built.module});
  }
}

/// Gives each variant its code: compiled, or where it replays launches and has not been edited, the program's own.
class CodeFinder {
 public:
  CodeFinder(Resources& resources, const protocol::Request& request, OpenCapture* capture, std::string arch,
             const Link& link)
      : resources_(&resources), request_(&request), capture_(capture), arch_(std::move(arch)), link_(&link) {}

  std::vector<Planned> find() {
    const Experiment& experiment = request_->experiment.parsed;
    std::vector<Planned> all;
    if (capture_ == nullptr) {
      built_ = build_with_libraries(*resources_, request_->experiment, experiment.variants, arch_, *link_);
      if (experiment.capture.empty()) check_args(experiment, built_);
      for (compile::Built& built : built_) take_code(built, objects_, all.emplace_back(Planned{built.spec}));
      return all;
    }
    std::vector<VariantSpec> to_compile;
    for (const VariantSpec& spec : experiment.variants) {
      Planned& planned = all.emplace_back(Planned{spec});
      if (!spec.replay.empty()) planned.replay = replay_of(*capture_, request_->experiment, spec);
      if (!is_skipped(spec, request_->options))
        std::ranges::move(compiles_for(planned), std::back_inserter(to_compile));
    }
    if (!to_compile.empty())
      built_ = build_with_libraries(*resources_, request_->experiment, to_compile, arch_, *link_);
    auto next = built_.begin();
    for (Planned& planned : all) {
      if (!is_skipped(planned.spec, request_->options)) complete(planned, next);
    }
    return all;
  }

 private:
  [[nodiscard]] static bool is_compiled_whole(const Planned& planned) {
    return !planned.replay || (planned.replay->edited && planned.replay->described);
  }

  [[nodiscard]] const lineup::OwnKernel* edited_kernel(const Planned& planned, std::size_t launch) const {
    const CapturedLaunch& captured = *planned.replay->chains.front()[launch];
    return planned.replay->edited && captured.refusal.empty() ? lineup::kernel_of(capture_->kernels(), captured)
                                                              : nullptr;
  }

  [[nodiscard]] std::vector<VariantSpec> compiles_for(const Planned& planned) const {
    if (is_compiled_whole(planned)) return {planned.spec};
    std::vector<VariantSpec> specs;
    std::vector<VariantSpec> launches = launches_of(planned.spec);
    for (std::size_t i = 0; i < launches.size(); ++i) {
      if (const lineup::OwnKernel* own = edited_kernel(planned, i))
        specs.emplace_back(std::move(launches[i])).overrides.source = own->source;
    }
    return specs;
  }

  void complete(Planned& planned, std::vector<compile::Built>::iterator& next) {
    if (is_compiled_whole(planned)) {
      take_code(*next++, objects_, planned);
      return;
    }
    const lineup::Chain& chain = planned.replay->chains.front();
    for (std::size_t i = 0; i < chain.size(); ++i) {
      if (edited_kernel(planned, i) == nullptr) {
        planned.code.push_back(capture_->code_of(*chain[i], arch_));
        continue;
      }
      take_code(*next++, objects_, planned);
      if (!planned.error) planned.error = why_unfit(*planned.code.back().code, *chain[i]);
    }
    if (planned.error) planned.code.clear();
  }

  Resources* resources_;
  const protocol::Request* request_;
  OpenCapture* capture_;
  std::string arch_;
  const Link* link_;
  std::vector<compile::Built> built_;
  CodeObjects objects_;
};

std::vector<std::string> kernels_launched(const VariantSpec& spec) {
  if (spec.then.empty()) return {};
  std::vector<std::string> kernels{spec.kernel};
  for (const LaterLaunch& later : spec.then) kernels.push_back(later.kernel);
  return kernels;
}

Variant describe(const Experiment& experiment, const Planned& planned, std::uint32_t ordinal) {
  const Setup setup = setup_of(experiment, planned.spec);
  std::vector<CodePtr> codes(planned.code.size());
  std::ranges::transform(planned.code, codes.begin(), &LaunchCode::code);
  return {.name = planned.spec.name,
          .group = planned.spec.group,
          .kernel = planned.spec.kernel,
          .launches = kernels_launched(planned.spec),
          .source = bundle_path(setup.source),
          .flags = planned.spec.flags,
          .reference = planned.spec.reference,
          .cache = planned.spec.cache,
          .trial = planned.spec.trial,
          .ordinal = ordinal,
          .work_unit = setup.work ? setup.work->unit : "",
          .error = planned.error,
          .build_log = planned.log,
          .code = codes.empty() ? nullptr : codes.front(),
          .launch_code = codes.size() > 1 ? codes : std::vector<CodePtr>{}};
}

}  // namespace

Preparation prepare(Resources& resources, const protocol::Request& request, const std::optional<Device>& device,
                    const std::string& arch, const Link& link) {
  const os::Span span("compiling and planning");
  const Experiment& experiment = request.experiment.parsed;
  Preparation preparation;
  Result& result = preparation.result;
  result = {.title = experiment.title,
            .created = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
            .experiment = request.experiment,
            .options = request.options,
            .versions = {.warpmeter = std::string(program_version()),
                         .cuda = resources.toolkit().nvrtc ? compile::nvrtc_version(resources.toolkit()) : ""},
            .device = device,
            .program_output = request.program_output};
  if (device) result.axes = plan::axes_of(experiment, request.options);

  // Without its capture, an experiment's own sources can still be compiled.
  std::optional<OpenCapture> capture =
      open_capture_of(request, resources.modules(), !device && !experiment.setup.source.empty());
  if (capture) result.experiment.sources = capture->files();
  if (capture && result.program_output.empty()) result.program_output = capture->capture().output;
  std::vector<Planned> all;
  std::map<std::string, std::uint32_t> ordinals;
  // The rows of an instruction table are no rivals.
  const CheckSpec usual{.expect = is_table(request.experiment) ? Expect::different : Expect::same};
  for (Planned& planned : CodeFinder(resources, request, capture ? &*capture : nullptr, arch, link).find()) {
    const std::uint32_t ordinal = ordinals[planned.spec.group]++;
    if (is_skipped(planned.spec, request.options)) continue;
    plan::check_run_size(result.variants.size() + 1, point_count(result.axes));
    result.variants.emplace_back(describe(experiment, planned, ordinal)).check =
        planned.spec.overrides.check.within(request.options.check).within(experiment.setup.check).within(usual);
    preparation.variants.push_back({planned.code});
    all.push_back(std::move(planned));
  }
  if (device)
    plan_launches(all, content_finder(request, capture ? &*capture : nullptr), capture ? &*capture : nullptr,
                  preparation);
  if (device && experiment.memcpy_bytes) preparation.memcpy_bytes = memcpy_bytes(experiment, result);
  if (result.variants.empty()) throw InputError("Every variant is switched off. Tick at least one.");
  return preparation;
}

}  // namespace warpmeter::worker
