#include "measure/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "measure/failure.hpp"
#include "os/trace.hpp"
#include "text/strings.hpp"

namespace warpmeter::measure {
namespace {

std::vector<Output> outputs_in(std::span<const Observation> buffers) {
  std::vector<Output> outputs;
  outputs.reserve(buffers.size());
  for (const Observation& each : buffers) outputs.push_back(each.output);
  return outputs;
}

/// A buffer is an output if any variant writes it.
void keep_only_outputs(std::vector<Probed>& all) {
  std::set<std::string> written;
  for (const Probed& probed : all) {
    for (const Observation& each : probed.buffers) {
      if (each.output.written) written.insert(each.output.name);
    }
  }
  for (Probed& probed : all)
    std::erase_if(probed.buffers, [&](const Observation& each) { return !written.contains(each.output.name); });
}

}  // namespace

Probed OutputChecker::probe_one(const CheckedJob& checked, ProbeContext& context) {
  const bool alters = checked.failed != Probe::surroundings;
  if (alters) *probing_ = Probe::surroundings;
  Probed probed = probe(*checked.job, {checked.traits, checked.tolerance, alters, thorough_}, context);
  probing_->reset();
  if (probed.overrun) throw LaunchFailure(checked.job->variant(), Severity::failed, *probed.overrun);
  if (checked.at_its_own_launch && !checked.failed) hold_against_own_launch(checked, probed, context);
  return probed;
}

void OutputChecker::hold_against_own_launch(const CheckedJob& checked, Probed& probed, const ProbeContext& context) {
  const Shape& shape = checked.at_its_own_launch->front().shape;
  const std::string label = launch_label(shape.grid, shape.block);
  const std::string key = label + probed.check.scalars + joined(probed.check.inputs, "");
  OwnLaunch& own = own_launches_[checked.job->variant()];
  if (own.key != key) {
    own = {};
    *probing_ = Probe::extras;
    Job twin = checked.job->with(*checked.at_its_own_launch);
    twin.warm_up();
    ProbeContext apart = context;
    own = {key, probe(twin, {checked.traits, checked.tolerance}, apart).buffers};
    probing_->reset();
    // Only a snapshot outlives the buffers.
    std::erase_if(own.outputs, [](const Observation& each) { return !each.contents.snapshot; });
  }
  const auto is_here_too = [&](const Observation& there) {
    return std::ranges::any_of(probed.buffers,
                               [&](const auto& here) { return here.output.digest == there.output.digest; });
  };
  if (std::ranges::all_of(own.outputs, is_here_too)) return;
  probed.check.own_launch = label;
  probed.check.own_launch_outputs = outputs_in(own.outputs);
  compare_all(own.outputs, probed.buffers, checked.tolerance);
}

void OutputChecker::note_sensitivity(const CheckedJob& checked, Probed& probed, ProbeContext& context) {
  const auto is_contested = [&](const Observation& each) { return contested_.contains(each.output.digest); };
  if (checked.failed || probed.check.inputs.empty() || std::ranges::none_of(probed.buffers, is_contested)) return;
  *probing_ = Probe::extras;
  auto found = sensitivities(*checked.job, {checked.traits}, context);
  probing_->reset();
  for (Observation& each : probed.buffers) each.output.facts->sensitivity = found[each.output.name];
}

void OutputChecker::compare_all(std::span<const Observation> first, std::span<const Observation> second,
                                const std::optional<Tolerance>& tolerance) {
  for (const auto& [i, j] : paired_outputs(outputs_in(first), outputs_in(second))) {
    const Observation& a = first[i];
    const Observation& b = second[j];
    // The default tolerance is the same both ways, and a stated one is not.
    const std::string key =
        tolerance ? fmt::format("{} {} {} {}", a.output.digest, b.output.digest, tolerance->atol, tolerance->rtol)
                  : std::min(a.output.digest, b.output.digest) + std::max(a.output.digest, b.output.digest);
    if (a.output.same_bytes(b.output) || !compared_.insert(key).second) continue;
    const auto compared =
        compare(*helpers_, a.contents, b.contents, {tolerance, a.rounding, b.rounding}, detailed_ ? 8 : 1);
    if (!compared) continue;
    OutputDifference& difference = unsent_.emplace_back(compared->difference);
    difference.first_digest = a.output.digest;
    difference.second_digest = b.output.digest;
    if (!tolerance && difference.beyond != 0) contested_.insert({a.output.digest, b.output.digest});
    if (!detailed_) difference.ulp_histogram.clear();
  }
}

CheckedOutputs OutputChecker::check(std::span<const CheckedJob> checked_jobs, bool detailed, bool thorough) {
  const os::Span span("checking outputs");
  detailed_ = detailed;
  thorough_ = thorough;
  std::erase_if(own_launches_, [&](const auto& entry) {
    return std::ranges::none_of(checked_jobs,
                                [&](const CheckedJob& each) { return each.job->variant() == entry.first; });
  });
  ProbeContext context{helpers_, &snapshots_};
  std::vector<Probed> all;
  all.reserve(checked_jobs.size());
  for (const CheckedJob& checked : checked_jobs) all.push_back(probe_one(checked, context));
  keep_only_outputs(all);

  // Among many variants, only the first few and the reference are held against all.
  const std::size_t standards = all.size() <= 16 && detailed ? all.size() : 3;
  CheckedOutputs output_check;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t j = 0; j < all.size(); ++j) {
      if (j != i && (j < standards || checked_jobs[j].reference))
        compare_all(all[j].buffers, all[i].buffers, checked_jobs[i].tolerance);
    }
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    note_sensitivity(checked_jobs[i], all[i], context);
    output_check.outputs.push_back(outputs_in(all[i].buffers));
    output_check.checks.push_back(std::move(all[i].check));
  }
  output_check.differences = std::exchange(unsent_, {});
  return output_check;
}

}  // namespace warpmeter::measure
