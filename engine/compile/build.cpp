#include "compile/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/build_log.hpp"
#include "compile/mending.hpp"
#include "compile/names.hpp"
#include "os/errors.hpp"
#include "source/launch_sites.hpp"
#include "source/outline.hpp"
#include "source/placeholders.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

bool is_instance(const std::string& kernel) { return kernel.ends_with('>') && !contains(kernel, "\n"); }

/// Parameter names and types are only in the DWARF of a -G build.
Unit exact_twin(Unit unit) {
  unit.signatures_only = !unit.flags.debug;
  unit.flags.debug = true;
  return unit;
}

void add_instantiations(const VariantSpec& variant, Unit& unit) {
  for (const VariantSpec& launch : launches_of(variant)) {
    if (is_instance(launch.kernel) && std::ranges::count(unit.instantiations, launch.kernel) == 0)
      unit.instantiations.push_back(launch.kernel);
  }
}

/// Variants that differ only in their template arguments share one compile.
Unit with_instantiations(std::size_t own, const std::vector<Unit>& units, const std::vector<VariantSpec>& variants) {
  Unit shared = units[own];
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (units[i] == units[own]) add_instantiations(variants[i], shared);
  }
  // A template that is named without its arguments must not get those of another variant.
  std::erase_if(shared.instantiations, [&](const std::string& instance) {
    return std::ranges::count(launches_of(variants[own]), until(instance, "<"), &VariantSpec::kernel) > 0;
  });
  return shared;
}

/// Whether the compiler stopped at the name of a template that a variant asks for.
bool lacks_its_template(const Module& module, const VariantSpec& variant) {
  const std::string error = first_error(module.translation().log);
  return error.starts_with("kernel name(") && std::ranges::any_of(launches_of(variant), [&](const VariantSpec& launch) {
           return contains(error, fmt::format("\"{}\" is undefined", until(launch.kernel, "<")));
         });
}

/// When the shared compile fails, finds out whether the fault is this variant's or another's instantiation. For a
/// template that does not exist it gives the source alone, whose kernels can be suggested.
ModulePtr module_for(ModuleCache& cache, Unit unit, const VariantSpec& variant) {
  ModulePtr module = cache.get(unit).get();
  if (module->ok() || unit.instantiations.empty()) return module;
  unit.instantiations.clear();
  if (!unit.specialised) {
    ModulePtr bare = cache.get(unit).get();
    Unit own = unit;
    add_instantiations(variant, own);
    const auto lacks = [&](const std::string& kernel) { return bare->kernels_named(kernel).empty(); };
    if (!bare->ok() || std::ranges::none_of(own.instantiations, lacks)) return bare;
    module = cache.get(own).get();
  }
  return !module->ok() && lacks_its_template(*module, variant) ? cache.get(unit).get() : module;
}

std::string no_single_kernel(const Module& module, const std::string& kernel, const std::vector<std::string>& matches) {
  std::vector<std::string> names;
  for (const std::string& symbol : matches.empty() ? module.own_kernels() : matches) {
    names.push_back(matches.empty() ? short_name(symbol) : replaced(demangled(symbol), "void ", ""));
  }
  if (!matches.empty())
    return fmt::format("{} could mean {}. Write one of these as the kernel.", in_quotes(kernel), joined(names, " or "));
  for (const KernelTemplate& each : outline_of(module.unit().files).templates) {
    if (std::ranges::count(names, each.name, bare_name) == 0) names.push_back(each.name + "<…>");
  }
  return fmt::format("{0} has no kernel {1}. {2} A template needs its arguments, in angle brackets.",
                     module.unit().source, in_quotes(kernel), suggestion(kernel, names));
}

Built failed_compile(const VariantSpec& spec, const Module& module, std::string_view what) {
  const std::string log = without_resource_report(module.translation().log);
  std::string error = first_error(log);
  // ptxas would start with a mangled name, which can be longer than a line.
  if (contains(error, "Entry function '"))
    error = fmt::format("the kernel {}", after(after(error, "Entry function '"), "' "));
  return {.spec = spec, .error = fmt::format("{}: {}", what, error), .log = log};
}

Built finish(ModuleCache& cache, const Unit& unit, const VariantSpec& spec) {
  const ModulePtr module = module_for(cache, unit, spec);
  if (!module->ok()) return failed_compile(spec, *module, "It does not compile");
  const std::string log = without_resource_report(module->translation().log);
  std::vector<Code> codes;
  for (const VariantSpec& launch : launches_of(spec)) {
    const std::vector<std::string> matches = module->kernels_named(launch.kernel);
    if (matches.size() != 1) return {spec, no_single_kernel(*module, launch.kernel, matches), log};
    ModulePtr twin = cache.get(debug_twin(module->unit())).get();
    std::optional<Code> code = module->code_of(matches.front(), twin->signatures());
    if (!code) {
      // The kernel may exist only for the variant's own architecture, say.
      twin = cache.get(exact_twin(module->unit())).get();
      code = module->code_of(matches.front(), twin->signatures());
    }
    if (!twin->ok())
      return failed_compile(spec, *twin, "It does not compile with -G, from which its parameters are read");
    if (!code)
      return {spec, "Its debug build lacks this kernel, so its parameters are unknown. Define it under -G too.", log};
    codes.push_back(std::move(*code));
  }
  return {spec, std::nullopt, log, std::move(codes), module};
}

std::vector<VariantSpec> every_kernel(const Module& module) {
  const std::vector<std::string> symbols = module.own_kernels();
  std::vector<VariantSpec> variants;
  for (const std::string& symbol : symbols) {
    const bool overloaded = symbols_named(short_name(symbol), symbols).size() > 1;
    const std::string name = overloaded ? demangled(symbol) : short_name(symbol);
    variants.push_back({.name = name, .kernel = overloaded ? symbol : name});
  }
  return variants;
}

/// Those that the source's launches name, of each template that has none yet: its launcher may be a template that is
/// never used, or may not compile.
std::vector<std::string> missing_instances(const Module& module) {
  constexpr std::size_t most = 16;
  const Unit& unit = module.unit();
  SourceOutline outline = outline_of(unit.files);
  for (const std::string& symbol : module.own_kernels())
    std::erase_if(outline.templates,
                  [&](const KernelTemplate& each) { return each.name == bare_name(short_name(symbol)); });
  if (outline.templates.empty()) return {};
  SourceLaunches launches = launches_in(unit.files, unit.source, unit.flags.directives);
  std::vector<std::string> all;
  std::vector<std::string> firsts;
  for (const KernelTemplate& kernel : outline.templates) {
    const std::vector<std::string>& instances = launches.instances[kernel.name];
    const bool launched = std::ranges::count(launches.sites, kernel.name, &LaunchSite::kernel) > 0;
    if (instances.empty() || (outline.has_main && !launched)) continue;
    all.insert(all.end(), instances.begin(), instances.end());
    firsts.push_back(instances.front());
  }
  return all.size() <= most ? all : firsts;
}

/// An instance that does not compile is left out.
ModulePtr with_missing_instances(ModuleCache& cache, const ModulePtr& bare) {
  const auto with = [&](std::vector<std::string> instances) {
    Unit unit = bare->unit();
    unit.instantiations = std::move(instances);
    return unit;
  };
  std::vector<std::string> instances = missing_instances(*bare);
  if (instances.empty()) return bare;
  cache.get(debug_twin(with(instances)));
  if (ModulePtr all = cache.get(with(instances)).get(); all->ok()) return all;
  for (const std::string& instance : instances) cache.get(with({instance}));
  std::erase_if(instances, [&](const std::string& instance) { return !cache.get(with({instance})).get()->ok(); });
  return cache.get(with(instances)).get();
}

/// `any` has the flags, and the source where that is not the experiment's own.
void add_every_kernel(ModuleCache& cache, const Unit& unit, const VariantSpec& any, std::vector<Built>& built) {
  ModulePtr module = cache.get(unit).get();
  if (module->ok()) module = with_missing_instances(cache, module);
  if (!module->ok()) {
    built.push_back(failed_compile({.name = unit.source, .overrides = any.overrides}, *module, "It does not compile"));
    return;
  }
  for (VariantSpec& variant : every_kernel(*module)) {
    variant.flags = any.flags;
    variant.specialised = any.specialised;
    variant.overrides.source = any.overrides.source;
    const auto has_name = [&](const Built& other) { return other.spec.name == variant.name; };
    if (std::ranges::any_of(built, has_name)) variant.name += " in " + unit.source;
    built.push_back(finish(cache, module->unit(), variant));
  }
}

/// The source's own #define of a macro would outrank the flag, and every point of a sweep would be the same.
void override_macros(std::span<const std::string> macros, Unit& unit) {
  for (const std::string& macro : macros) {
    const std::string start = fmt::format("#define {} ", macro);
    for (const std::string& directive : unit.flags.directives) {
      if (!directive.starts_with(start)) continue;
      for (TextFile& file : unit.files)
        file.text = with_macro_value(std::move(file.text), macro, after(directive, start));
    }
  }
}

Unit own_unit(const Bundle& bundle, const Experiment& experiment, const VariantSpec& variant, const std::string& arch) {
  Unit unit = unit_of(bundle, experiment, variant, arch);
  if (unit.specialised) add_instantiations(variant, unit);
  return unit;
}

bool may_hold_kernels(const Bundle& bundle, const std::string& source) {
  const auto file = std::ranges::find(bundle.sources, bundle_path(source), &TextFile::path);
  return os::extension_of(source) == ".cu" || (file != bundle.sources.end() && contains(file->text, "__global__"));
}

std::vector<Built> build_every_kernel(ModuleCache& cache, const Bundle& bundle, const Experiment& experiment,
                                      const VariantSpec& any, const std::string& arch) {
  std::vector<VariantSpec> sources{any};
  for (const std::string& source : experiment.program.sources) {
    if (may_hold_kernels(bundle, source)) sources.emplace_back(any).overrides.source = source;
  }
  std::vector<Unit> units;
  for (const VariantSpec& source : sources) {
    units.push_back(unit_of(bundle, experiment, source, arch));
    cache.get(debug_twin(units.back()));
    cache.get(units.back());
  }
  std::vector<Built> built;
  for (std::size_t i = 0; i < units.size(); ++i) add_every_kernel(cache, units[i], sources[i], built);
  if (!built.empty()) return built;
  throw InputError(
      fmt::format("{} defines no kernel. Mark one __global__, or instantiate a template by naming it in "
                  "a [[variant]], as in kernel = \"tile<32>\".",
                  units.front().source));
}

}  // namespace

Unit unit_of(const Bundle& bundle, const Experiment& experiment, const VariantSpec& variant, const std::string& arch) {
  Unit unit{.files = bundle.sources,
            .source = bundle_path(setup_of(experiment, variant).source),
            .flags = flags_of(experiment, variant),
            .arch = arch,
            .specialised = variant.specialised.has_value(),
            .kept_on_disk = variant.specialised.has_value()};
  if (variant.specialised) override_macros(*variant.specialised, unit);
  const std::uint32_t wanted = leading_number(after(variant.arch, "_"));
  const std::uint32_t own = leading_number(after(arch, "_"));
  if (variant.arch.starts_with("sm_")) {
    unit.arch = variant.arch;
  } else if (wanted == own) {
    unit.arch = replaced(variant.arch, "compute_", "sm_");
  } else if (wanted != 0 && wanted < own && !variant.arch.ends_with('a')) {
    unit.ptx_arch = variant.arch;
  }
  // PTX that this GPU cannot run gives way to the GPU's own.
  return variant.arch.empty() ? with_needed_arch(std::move(unit)) : unit;
}

// Without the flags that seldom change what a source declares, so that variants share it.
Unit debug_twin(Unit unit) {
  unit.flags.codegen.clear();
  unit.ptx_arch.clear();
  return exact_twin(std::move(unit));
}

std::vector<Unit> start_building(ModuleCache& cache, const Bundle& bundle, const Experiment& experiment,
                                 const std::vector<VariantSpec>& variants, const std::string& arch) {
  std::vector<Unit> bare;
  bare.reserve(variants.size());
  for (const VariantSpec& variant : variants) bare.push_back(own_unit(bundle, experiment, variant, arch));
  std::vector<Unit> units;
  for (std::size_t i = 0; i < bare.size(); ++i) {
    units.push_back(with_instantiations(i, bare, variants));
    cache.get(units.back());
    cache.get(debug_twin(units.back()));
  }
  return units;
}

std::vector<Built> build(ModuleCache& cache, const Bundle& bundle, const Experiment& experiment,
                         std::vector<VariantSpec> variants, const std::string& arch) {
  if (variants.empty()) variants.push_back({.kernel = std::string(any_kernel)});
  if (variants.size() == 1 && variants.front().kernel == any_kernel)
    return build_every_kernel(cache, bundle, experiment, variants.front(), arch);
  const std::vector<Unit> units = start_building(cache, bundle, experiment, variants, arch);
  std::vector<Built> built;
  built.reserve(variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i) built.push_back(finish(cache, units[i], variants[i]));
  return built;
}

}  // namespace warpmeter::compile
