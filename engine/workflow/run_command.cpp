#include "workflow/run_command.hpp"

#include <fmt/core.h>

#include "text/shell_words.hpp"
#include "text/strings.hpp"

namespace warpmeter::workflow {

std::string run_command(const RunSetting& run) {
  const RunOptions& options = run.options;
  const RunOptions usual;
  Words words{"warpmeter-cli", "run", run.target};
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::format("{}", value)});
  };
  if (options.grid) add("--grid", *options.grid);
  if (options.block) add("--block", *options.block);
  for (const auto& [name, value] : options.set) add("--set", fmt::format("{}={}", name, value));
  for (const Axis& axis : options.sweeps) add("--sweep", axis.name + "=" + joined(axis.values, ","));
  if (options.cache != usual.cache) add("--cache", name_of(options.cache));
  if (options.timer != usual.timer) add("--timer", name_of(options.timer));
  if (options.timeout_seconds != usual.timeout_seconds) add("--timeout", options.timeout_seconds);
  if (options.check.atol) add("--atol", *options.check.atol);
  if (options.check.rtol) add("--rtol", *options.check.rtol);
  if (!options.counters) words.emplace_back("--no-counters");
  if (!options.cuts) words.emplace_back("--no-cuts");
  for (const std::string& metric : options.extra_metrics) add("--metric", metric);
  if (options.device != usual.device) add("--device", options.device);
  if (run.all_variants) words.emplace_back("--all");
  if (run.no_capture) words.emplace_back("--no-capture");
  if (run.baseline) add("--baseline", *run.baseline);
  if (run.tolerance != stats::default_tolerance) add("--tolerance", fmt::format("{:g}", 100 * run.tolerance));
  if (run.remote) add("--via", command_line(client::prefix_of(*run.remote)));
  if (run.remote && !run.remote->worker.empty()) add("--worker", run.remote->worker);
  return command_line(words);
}

}  // namespace warpmeter::workflow
