#include "worker/code_finder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compile/libraries.hpp"
#include "os/errors.hpp"
#include "plan/arguments.hpp"
#include "text/strings.hpp"

namespace warpmeter::worker {
namespace {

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
    resources.modules().trim();
    link.send(protocol::Progress{"Compiling", 0});
  }
}

/// An entry can be called unused only when every kernel that might name it has compiled.
void check_args(const Experiment& experiment, const std::vector<compile::Built>& all, bool whole) {
  std::vector<const Code*> kernels;
  for (const compile::Built& built : all) {
    if (built.codes.empty()) continue;
    const std::size_t first = kernels.size();
    for (const Code& code : built.codes) kernels.push_back(&code);
    for (std::size_t i = 0; i < built.spec.then.size(); ++i)
      plan::check_args_are_named(experiment, built.spec.then[i].args, std::span(kernels).subspan(first + i + 1, 1));
    plan::check_args_are_named(experiment, built.spec.overrides.args, std::span(kernels).subspan(first));
  }
  if (whole && std::ranges::all_of(all, [](const compile::Built& built) { return !built.codes.empty(); }))
    plan::check_args_are_named(experiment, experiment.setup.args, kernels);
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

class CodeFinder {
 public:
  explicit CodeFinder(const CodeSource& source)
      : resources_(source.resources),
        request_(source.request),
        capture_(source.capture),
        arch_(source.arch),
        link_(source.link) {}

  std::vector<Planned> find(const std::vector<VariantSpec>& variants) {
    const Experiment& experiment = request_->experiment.parsed;
    std::vector<Planned> all;
    if (capture_ == nullptr) {
      built_ = build_with_libraries(*resources_, request_->experiment, variants, arch_, *link_);
      const bool whole = request_->options.configurations.empty() && variants.size() >= experiment.variants.size();
      if (experiment.capture.empty()) check_args(experiment, built_, whole);
      for (compile::Built& built : built_) take_code(built, objects_, all.emplace_back(Planned{built.spec}));
      return all;
    }
    std::vector<VariantSpec> to_compile;
    for (const VariantSpec& spec : variants) {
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

}  // namespace

bool is_skipped(const VariantSpec& spec, const RunOptions& options) {
  return std::ranges::find(options.skipped, VariantKey{spec.group, spec.name}) != options.skipped.end();
}

std::vector<Planned> find_code(const CodeSource& source, const std::vector<VariantSpec>& variants) {
  return CodeFinder(source).find(variants);
}

void compile_ahead(const CodeSource& source, std::vector<VariantSpec> variants) {
  std::erase_if(variants, [](const VariantSpec& each) { return !each.specialised || each.kernel == any_kernel; });
  const Bundle& bundle = source.request->experiment;
  compile::start_building(source.resources->modules(), bundle, bundle.parsed, variants, source.arch);
}

std::vector<CodePtr> codes_of(const Planned& planned) {
  std::vector<CodePtr> codes(planned.code.size());
  std::ranges::transform(planned.code, codes.begin(), &LaunchCode::code);
  return codes;
}

}  // namespace warpmeter::worker
