#include "model/experiment.hpp"

#include <algorithm>

namespace warpmeter {

Setup setup_of(const Experiment& experiment, const VariantSpec& variant) {
  Setup setup = experiment.setup;
  const Setup& own = variant.overrides;
  if (!own.source.empty()) setup.source = own.source;
  if (own.launch.grid) setup.launch.grid = own.launch.grid;
  if (own.launch.block) setup.launch.block = own.launch.block;
  if (own.launch.shared_bytes) setup.launch.shared_bytes = own.launch.shared_bytes;
  setup.launch.fixed = setup.launch.fixed || own.launch.fixed;
  setup.check = own.check.within(setup.check);
  if (own.work) setup.work = own.work;
  for (const auto& [name, arg] : own.args) setup.args.insert_or_assign(name, arg);
  for (const Param& param : own.params) {
    const auto shared = std::ranges::find(setup.params, param.name, &Param::name);
    if (shared == setup.params.end()) {
      setup.params.push_back(param);
    } else {
      *shared = param;
    }
  }
  return setup;
}

bool is_capture_name(std::string_view name) {
  return name.ends_with(".capture") && !name.starts_with('.') &&
         std::ranges::none_of(name, [](unsigned char c) { return c == '/' || c < ' '; });
}

GroupSpec group_named(const Experiment& experiment, const std::string& name) {
  const auto found = std::ranges::find(experiment.groups, name, &GroupSpec::name);
  return found == experiment.groups.end() ? GroupSpec{name} : *found;
}

std::vector<VariantSpec> launches_of(const VariantSpec& variant) {
  std::vector<VariantSpec> launches(1 + variant.then.size(), variant);
  for (std::size_t i = 0; i < variant.then.size(); ++i) {
    const LaterLaunch& later = variant.then[i];
    VariantSpec& spec = launches[i + 1];
    spec.kernel = later.kernel;
    spec.line = later.line;
    spec.replay = later.replay;
    LaunchSpec& launch = spec.overrides.launch;
    // A last pass of one block must stay one block, whatever grid the run chooses.
    if (later.launch.grid || later.launch.block) launch.fixed = true;
    if (later.launch.grid) launch.grid = later.launch.grid;
    if (later.launch.block) launch.block = later.launch.block;
    if (later.launch.shared_bytes) launch.shared_bytes = later.launch.shared_bytes;
    for (const auto& [name, arg] : later.args) spec.overrides.args.insert_or_assign(name, arg);
  }
  for (VariantSpec& spec : launches) spec.then.clear();
  return launches;
}

}  // namespace warpmeter
