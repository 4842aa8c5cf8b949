#include "worker/preparation.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <map>
#include <utility>

#include "compile/nvrtc.hpp"
#include "model/version.hpp"
#include "os/errors.hpp"
#include "os/trace.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "worker/inputs.hpp"
#include "worker/point_code.hpp"

namespace warpmeter::worker {
namespace {

/// A sweep has one copy to compare with, of the size at its first point.
std::uint64_t memcpy_bytes(const Experiment& experiment, const Result& result) {
  const plan::Scope scope =
      plan::evaluate_shape(experiment, experiment.variants.empty() ? VariantSpec{} : experiment.variants.front(),
                           plan::options_at(result.options, result.axes, 0), result.device->sm_count);
  return plan::evaluate_count(*experiment.memcpy_bytes, scope.names, "memcpy_bytes", 1);
}

std::vector<std::string> kernels_launched(const VariantSpec& spec) {
  if (spec.then.empty()) return {};
  std::vector<std::string> kernels{spec.kernel};
  for (const LaterLaunch& later : spec.then) kernels.push_back(later.kernel);
  return kernels;
}

Variant describe(const Experiment& experiment, const Planned& planned, std::uint32_t ordinal) {
  const Setup setup = setup_of(experiment, planned.spec);
  const std::vector<CodePtr> codes = codes_of(planned);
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
  const auto opened = std::make_shared<std::optional<OpenCapture>>(
      open_capture_of(request, resources.modules(), !device && !experiment.setup.source.empty()));
  OpenCapture* capture = *opened ? &**opened : nullptr;
  if (capture != nullptr) result.experiment.sources = capture->files();
  if (capture != nullptr && result.program_output.empty()) result.program_output = capture->capture().output;
  resources.modules().trim();
  const auto code = std::make_shared<PointCode>(CodeSource{&resources, &request, capture, arch, &link}, result);
  std::map<std::string, std::uint32_t> ordinals;
  // The rows of an instruction table are no rivals.
  const CheckSpec usual{.expect = is_table(request.experiment) ? Expect::different : Expect::same};
  std::vector<Planned> all;
  for (Planned& planned : code->find_first()) {
    const std::uint32_t ordinal = ordinals[planned.spec.group]++;
    if (is_skipped(planned.spec, request.options)) continue;
    plan::check_run_size(result.variants.size() + 1, point_count(result.axes));
    result.variants.emplace_back(describe(experiment, planned, ordinal)).check =
        planned.spec.overrides.check.within(request.options.check).within(experiment.setup.check).within(usual);
    preparation.variants.push_back({planned.code});
    all.push_back(std::move(planned));
  }
  if (device) {
    plan_launches(all, content_finder(request, capture), capture, preparation);
    if (code->varies()) {
      preparation.compile_through = [opened, code, all](Preparation& own, std::size_t point) {
        code->compile_through(point, all, own);
      };
    }
  }
  if (device && experiment.memcpy_bytes) preparation.memcpy_bytes = memcpy_bytes(experiment, result);
  if (result.variants.empty()) throw InputError("Every variant is switched off. Tick at least one.");
  return preparation;
}

}  // namespace warpmeter::worker
