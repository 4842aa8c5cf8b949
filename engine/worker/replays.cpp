#include "worker/replays.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "capture/launch_log.hpp"
#include "formats/capture_storage.hpp"
#include "os/errors.hpp"
#include "plan/expression.hpp"
#include "source/withheld.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::worker {

std::optional<OpenCapture> open_capture_of(const protocol::Request& request, const compile::ModuleCache& compiler,
                                           bool optional) {
  const Bundle& bundle = request.experiment;
  if (bundle.parsed.capture.empty()) return std::nullopt;
  const auto folder = find_capture(bundle.parsed.capture, request.folder);
  if (!folder && optional) return std::nullopt;
  if (!folder) {
    throw InputError(fmt::format(
        "{0}: its capture, {1}, is not on the GPU's machine. Put that folder beside it, or capture the program's "
        "launches again (warpmeter-cli run {0} --capture, or Run > Capture in the window).",
        bundle.toml.path, bundle.parsed.capture));
  }
  Capture capture = capture::load_capture(*folder);
  for (std::size_t i = 0; i < bundle.sources.size(); ++i) {
    if (is_stand_in(bundle.sources[i]) &&
        std::ranges::count(capture.sources, bundle.sources[i].path, &TextFile::path) > 0)
      throw HeaderNeeded(i);
  }
  return std::optional<OpenCapture>(std::in_place, *folder, std::move(capture), bundle.sources, compiler);
}

Replay replay_of(const OpenCapture& open, const Bundle& bundle, const VariantSpec& spec) {
  const Capture& capture = open.capture();
  Replay replay{std::vector<lineup::Chain>(spec.replay.size()), spec.replay.size() == 1};
  const std::string source = bundle_path(setup_of(bundle.parsed, spec).source);
  const bool same_texts = std::ranges::all_of(
      capture.sources, [&](const TextFile& file) { return std::ranges::count(bundle.sources, file) > 0; });
  for (const VariantSpec& launch : launches_of(spec)) {
    for (std::size_t i = 0; i < launch.replay.size(); ++i) {
      if (launch.replay[i] > capture.launches.size()) {
        throw InputError(fmt::format("{}:{}: the capture has {} launches, so there is no launch {}. Lower replay.",
                                     bundle.parsed.file, launch.line, capture.launches.size(), launch.replay[i]));
      }
      const CapturedLaunch& captured = capture.launches[launch.replay[i] - 1];
      replay.chains[i].push_back(&captured);
      const CapturedLaunch& first = *replay.chains.front().back();
      if (std::tie(captured.cubin, captured.symbol) != std::tie(first.cubin, first.symbol) ||
          captured.process != replay.chains[i].front()->process) {
        throw InputError(fmt::format(
            "{}:{}: launch {} is of another kernel or process than the others here. Make it a variant of its own.",
            bundle.parsed.file, launch.line, launch.replay[i]));
      }
    }
    const CapturedLaunch& captured = *replay.chains.front().back();
    const lineup::OwnKernel* own = lineup::kernel_of(open.kernels(), captured);
    const lineup::OwnKernel* first = lineup::kernel_of(open.kernels(), *replay.chains.front().front());
    replay.described = replay.described && own != nullptr && own->source == first->source &&
                       lineup::is_describable(captured, *own->code);
    if (own == nullptr || !captured.refusal.empty()) continue;
    replay.edited = replay.edited || !same_texts || launch.kernel != own->name || spec.flags != capture.flags ||
                    spec.arch != own->arch || (replay.described && source != own->source);
  }
  return replay;
}

std::vector<VariantSpec> with_captured_shapes(const VariantSpec& spec, const lineup::Chain& chain) {
  std::vector<VariantSpec> launches = launches_of(spec);
  for (std::size_t i = 0; i < launches.size(); ++i) {
    launches[i].overrides.launch = {extent_text(chain[i]->grid, ", "), extent_text(chain[i]->block, ", "),
                                    std::to_string(chain[i]->shared_bytes), true};
  }
  return launches;
}

const lineup::Chain& chain_at(const Replay& replay, const Experiment& experiment, const ParamValues& params) {
  if (replay.chains.size() == 1) return replay.chains.front();
  const auto swept = std::ranges::find(experiment.setup.params, replay.chains.size(),
                                       [](const Param& each) { return each.values.size(); });
  if (swept == experiment.setup.params.end()) {
    throw InputError(
        fmt::format("{}: a replay lists {} launches, and no parameter has as many values. Keep one launch for each.",
                    experiment.file, replay.chains.size()));
  }
  const double wanted = params.at(swept->name);
  for (std::size_t i = 0; i < swept->values.size(); ++i) {
    if (static_cast<double>(plan::evaluate(swept->values[i], {}, swept->name)) == wanted) return replay.chains[i];
  }
  throw plan::BadValue(
      fmt::format("The program never ran with {} = {}. Choose one of {}, or run it again with that value.", swept->name,
                  number_text(wanted), joined(swept->values, ", ")));
}

std::optional<std::string> why_unfit(const Code& code, const CapturedLaunch& launch) {
  const auto fits = [](const Parameter& each, const ParameterPlace& place) { return each.type.size == place.bytes; };
  if (std::ranges::equal(code.parameters, launch.parameters, fits)) return std::nullopt;
  return "Its parameters are no longer those of the captured launch. Change them back, or capture the program's "
         "launches again.";
}

}  // namespace warpmeter::worker
