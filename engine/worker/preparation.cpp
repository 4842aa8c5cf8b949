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
#include "plan/own_launch.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "worker/inputs.hpp"

namespace warpmeter::worker {
namespace {

bool is_skipped(const VariantSpec& spec, const RunOptions& options) {
  return std::ranges::find(options.skipped, VariantKey{spec.group, spec.name}) != options.skipped.end();
}

/// Only a failed compile shows that a library is needed: an #include may be switched off, or be in another header.
std::vector<compile::Built> build_with_libraries(Resources& resources, const Bundle& bundle,
                                                 const Experiment& experiment, const std::string& arch,
                                                 const Link& link) {
  const auto lacking = [&](const compile::Built& built) {
    return built.error ? compile::lacking_library(resources.toolkit(), built.log) : std::nullopt;
  };
  while (true) {
    std::vector<compile::Built> all =
        compile::build(resources.modules(), bundle, experiment, experiment.variants, arch);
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

/// A variant to plan. `codes` is empty where it did not compile.
struct Planned {
  const Experiment* experiment;
  std::vector<VariantSpec> specs;
  std::span<const CodePtr> codes;
  plan::ContentFinder finder;
};

Launches plan_point(const Planned& planned, const RunOptions& options, std::uint32_t sm_count, Point& point) {
  plan::BufferPlanner buffers(planned.finder);
  Launches launches;
  for (std::size_t i = 0; i < planned.specs.size(); ++i) {
    const plan::Scope scope = plan::evaluate_shape(*planned.experiment, planned.specs[i], options, sm_count);
    if (i == 0) point.shape = scope.shape;
    if (planned.codes.empty()) break;
    if (!point.launches.empty()) point.launches[i].shape = scope.shape;
    launches.push_back(plan::plan_launch(*planned.experiment, planned.specs[i], *planned.codes[i], scope, buffers));
  }
  return launches;
}

std::vector<Launches> plan_points(const Planned& planned, const Result& result, Variant& variant) {
  std::vector<Launches> launches(point_count(result.axes));
  variant.points.resize(launches.size());
  for (std::size_t i = 0; i < launches.size(); ++i) {
    Point& point = variant.points[i];
    point.launches.resize(variant.launch_code.size());
    point.error = variant.error;
    try {
      launches[i] =
          plan_point(planned, plan::options_at(result.options, result.axes, i), result.device->sm_count, point);
    } catch (const plan::BadValue& error) {
      if (result.axes.empty()) throw;
      if (variant.error) continue;
      point.error = error.what();
      point.illegal = true;
    }
  }
  return launches;
}

std::map<std::size_t, Launches> plan_own_launches(const Planned& planned, const Result& result,
                                                  std::span<const Launches> chosen) {
  std::map<std::size_t, Launches> all;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const RunOptions options = plan::options_at(result.options, result.axes, i);
    try {
      const RunOptions stated = plan::without_chosen_launch(*planned.experiment, options);
      if (chosen[i].empty() || stated == options) continue;
      Point unused;
      Launches own = plan_point(planned, stated, result.device->sm_count, unused);
      if (plan::is_same_work_reshaped(own, chosen[i])) all[i] = std::move(own);
    } catch (const InputError&) {
      // An experiment may leave its grid and block to the run.
      continue;
    }
  }
  return all;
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

PreparedVariant with_code(compile::Built& built, CodeObjects& objects) {
  if (!built.module) return {};
  std::shared_ptr<CodeObject>& object = objects[built.module];
  if (!object) object = std::make_shared<CodeObject>(CodeObject{built.module->translation().cubin});
  PreparedVariant variant{.object = object, .module = built.module};
  for (Code& code : built.codes) {
    CodePtr& known = object->kernels[code.symbol];
    if (!known) known = std::make_shared<const Code>(std::move(code));
    variant.codes.push_back(known);
  }
  return variant;
}

std::vector<std::string> kernels_launched(const VariantSpec& spec) {
  if (spec.then.empty()) return {};
  std::vector<std::string> kernels{spec.kernel};
  for (const LaterLaunch& later : spec.then) kernels.push_back(later.kernel);
  return kernels;
}

Variant describe(const Experiment& experiment, const compile::Built& built, const std::vector<CodePtr>& codes,
                 std::uint32_t ordinal) {
  const Setup setup = setup_of(experiment, built.spec);
  return {.name = built.spec.name,
          .group = built.spec.group,
          .kernel = built.spec.kernel,
          .launches = kernels_launched(built.spec),
          .source = bundle_path(setup.source),
          .flags = built.spec.flags,
          .reference = built.spec.reference,
          .cache = built.spec.cache,
          .trial = built.spec.trial,
          .ordinal = ordinal,
          .work_unit = setup.work ? setup.work->unit : "",
          .error = built.error,
          .build_log = built.log,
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

  std::vector<compile::Built> all = build_with_libraries(resources, request.experiment, experiment, arch, link);
  check_args(experiment, all);
  std::map<std::string, std::uint32_t> ordinals;
  CodeObjects objects;
  // The rows of an instruction table are no rivals.
  const CheckSpec usual{.expect = is_table(request.experiment) ? Expect::different : Expect::same};
  for (compile::Built& built : all) {
    const std::uint32_t ordinal = ordinals[built.spec.group]++;
    if (is_skipped(built.spec, request.options)) continue;
    plan::check_run_size(result.variants.size() + 1, point_count(result.axes));
    PreparedVariant& prepared = preparation.variants.emplace_back(with_code(built, objects));
    Variant variant = describe(experiment, built, prepared.codes, ordinal);
    variant.check =
        built.spec.overrides.check.within(request.options.check).within(experiment.setup.check).within(usual);
    if (device) {
      const Planned planned{&experiment, launches_of(built.spec), prepared.codes, content_finder(request)};
      prepared.launches = plan_points(planned, result, variant);
      prepared.own_launches = plan_own_launches(planned, result, prepared.launches);
    }
    result.variants.push_back(std::move(variant));
    // This starts nvdisasm, which then works beside the GPU.
    if (built.module) static_cast<void>(built.module->disassembly());
  }
  if (device && experiment.memcpy_bytes) preparation.memcpy_bytes = memcpy_bytes(experiment, result);
  if (result.variants.empty()) throw InputError("Every variant is switched off. Tick at least one.");
  return preparation;
}

Listings::Listings(const Preparation& preparation, const Link& link) : preparation_(&preparation), link_(&link) {
  for (const PreparedVariant& variant : preparation.variants) {
    if (variant.module && std::ranges::count(pending_, variant.module) == 0) pending_.push_back(variant.module);
  }
}

void Listings::send_ready() {
  std::erase_if(pending_, [this](const compile::ModulePtr& module) {
    const bool ready = module->disassembly().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    if (ready) send(*module);
    return ready;
  });
}

std::vector<CodePtr> Listings::wait_for(std::size_t variant) {
  const PreparedVariant& prepared = preparation_->variants[variant];
  if (!prepared.module) {
    return std::vector(preparation_->result.variants[variant].listed_launches(),
                       std::make_shared<const Code>(Code{.sass_missing = "Its code has not been disassembled."}));
  }
  if (std::erase(pending_, prepared.module) > 0) send(*prepared.module);
  std::vector<CodePtr> codes(prepared.codes.size());
  std::ranges::transform(prepared.codes, codes.begin(), [this](const CodePtr& code) { return listed_.at(code); });
  return codes;
}

void Listings::send_all() {
  for (const compile::ModulePtr& module : std::exchange(pending_, {})) send(*module);
}

void Listings::send(const compile::Module& module) {
  const os::Span span("waiting for nvdisasm");
  const std::shared_future<compile::Disassembly> disassembly = module.disassembly();
  while (disassembly.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) link_->check_cancelled();

  std::map<CodePtr, std::vector<std::pair<std::size_t, std::size_t>>> holders;
  for (std::size_t i = 0; i < preparation_->variants.size(); ++i) {
    if (preparation_->variants[i].module.get() != &module) continue;
    for (std::size_t k = 0; k < preparation_->variants[i].codes.size(); ++k)
      holders[preparation_->variants[i].codes[k]].emplace_back(i, k);
  }
  for (const auto& [bare, variants] : holders) {
    Code code = *bare;
    code.instructions = compile::instructions_of(disassembly.get().listing, code.symbol);
    code.sass_missing = disassembly.get().missing;
    if (code.instructions.empty() && !code.sass_missing)
      code.sass_missing = "nvdisasm's listing could not be read. Use the nvdisasm of CUDA 12 or 13.";
    link_->send(protocol::Disassembled{variants, code.instructions, code.sass_missing});
    listed_[bare] = std::make_shared<const Code>(std::move(code));
  }
}

}  // namespace warpmeter::worker
