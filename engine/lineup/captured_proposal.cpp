#include "lineup/captured_proposal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "guess/proposal.hpp"
#include "lineup/captured_setup.hpp"
#include "lineup/names.hpp"
#include "source/outline.hpp"
#include "text/strings.hpp"

namespace warpmeter::lineup {
namespace {

/// Each launch of that kernel in the sources: the function that it stands in, and what is between its <<< and >>>.
std::set<std::pair<std::string, std::vector<std::string>>> configurations_of(const std::string& kernel,
                                                                             std::span<const LaunchSite> sites) {
  std::set<std::pair<std::string, std::vector<std::string>>> found;
  for (const LaunchSite& site : sites) {
    if (site.kernel == bare_name(kernel)) found.emplace(site.launcher, site.configuration);
  }
  return found;
}

bool same_signature(const Code& a, const Code& b) {
  return std::ranges::equal(a.parameters, b.parameters, [](const Parameter& x, const Parameter& y) {
    return x.name == y.name && x.type.size == y.type.size && x.type.fields == y.type.fields &&
           std::ranges::equal(x.pointers, y.pointers, [](const PointerField& p, const PointerField& q) {
             return p.pointee.fields == q.pointee.fields;
           });
  });
}

/// A kernel that never ran is offered on the launch of one with its signature. It is ticked where the source would have
/// launched it in the same way, from the same function.
void offer_unlaunched(const Capture& capture, const OwnKernels& kernels, std::span<const LaunchSite> sites,
                      const Lineup& lineup, Proposal& proposal) {
  std::vector<std::string> idle;
  for (const auto& [symbol, kernel] : kernels) {
    if (capture.launched.contains(symbol)) continue;
    const Code& code = *kernel.code;
    const auto model = std::ranges::find_if(lineup.candidates, [&](const Candidate& each) {
      return each.ticked() && each.unit().launches.size() == 1 && is_described(each) &&
             same_signature(*each.unit().launches.front()->own->code, code) &&
             std::ranges::none_of(lineup.groups, [&](const GroupSpec& group) {
               return group.name == each.group && group.kind == GroupKind::steps;
             });
    });
    if (model == lineup.candidates.end()) {
      idle.push_back(kernel.name);
      continue;
    }
    const OwnKernel& launched = *model->unit().launches.front()->own;
    const auto own = configurations_of(kernel.name, sites);
    // A template's arguments often set its tile, and so its block.
    const bool one_template = until(kernel.name, "<") == until(launched.name, "<");
    const bool alike = !one_template && !own.empty() && own == configurations_of(launched.name, sites);
    ProposedVariant offer = proposal.variants[static_cast<std::size_t>(model - lineup.candidates.begin())];
    offer.name = offer.launches.front().kernel = kernel.name;
    offer.source = kernel.source;
    if (alike) {
      proposal.notes.push_back(fmt::format("The program never launched {}. It is measured on the launch of {}.",
                                           in_quotes(kernel.name), in_quotes(launched.name)));
    } else {
      offer.why_unticked = "was never launched, and may need another grid";
      idle.push_back(kernel.name);
    }
    proposal.variants.push_back(std::move(offer));
  }
  if (idle.empty()) return;
  const bool reads_arguments =
      std::ranges::any_of(capture.sources, [](const TextFile& file) { return contains(file.text, "argv["); });
  proposal.notes.push_back(
      fmt::format("The program never launched {}.{}", guess::some_of(idle),
                  reads_arguments ? " If its argument chooses the kernel, pass that with --arg; or build it, and "
                                    "compare: warpmeter-cli run --command './a.out 0' --command './a.out 1'"
                                  : ""));
}

ProposedVariant variant_of(const Candidate& candidate, std::string name, const CapturedSetup& setup,
                           const Capture& capture) {
  ProposedVariant variant{.name = std::move(name),
                          .launches = setup.setups(candidate),
                          .why_unticked = std::string(reason_text(candidate.unit().aside)),
                          .group = candidate.group};
  for (const Observed* each : candidate.unit().launches) {
    if (each->own == nullptr) continue;
    std::tie(variant.flags, variant.source, variant.arch) = std::tie(capture.flags, each->own->source, each->own->arch);
    break;
  }
  return variant;
}

/// Variants that only name their launches inherit nothing.
void share_values(Proposal& proposal) {
  const auto is_named_only = [](const ProposedVariant& each) { return each.launches.front().launch.empty(); };
  Proposal described;
  std::ranges::remove_copy_if(proposal.variants, std::back_inserter(described.variants), is_named_only);
  guess::share_common_values(described);
  proposal.shared = std::move(described.shared);
  auto next = described.variants.begin();
  for (ProposedVariant& variant : proposal.variants) {
    if (!is_named_only(variant)) variant = std::move(*next++);
  }
}

}  // namespace

Proposal propose_from_capture(Capture& capture, const OwnKernels& kernels, const os::PageReader& pages,
                              const Experiment& experiment) {
  const std::vector<Observed> launches = observe(capture, kernels, pages);
  Units units = units_of(launches, pages);
  Lineup lineup = line_up(units, pages);
  Proposal proposal{.guessed = false, .notes = {capture.notes.begin(), capture.notes.end()}, .groups = lineup.groups};
  std::ranges::copy(units.notes, std::back_inserter(proposal.notes));
  if (std::ranges::any_of(capture.launches, &CapturedLaunch::other_gpu)) {
    proposal.notes.emplace_back(
        launches.size() == capture.launches.size()
            ? "The program ran on another GPU than the one that measures. Choose that with --device."
            : "Launches on other GPUs are left out. Choose one with --device.");
  }
  constexpr std::size_t most_kept = most_variants / 2;
  if (lineup.candidates.size() > most_kept) {
    if (lineup.candidates[most_kept].ticked())
      proposal.notes.push_back(
          fmt::format("Only the first {} distinct launches are kept. Choose others with --kernel.", most_kept));
    lineup.candidates.resize(most_kept);
  }

  const CapturedSetup setup(lineup.candidates);
  proposal.params = setup.params();
  if (lineup.sweep) proposal.params.push_back({lineup.sweep->name, lineup.sweep->values, "the program's own loop"});
  std::vector<std::string> names = variant_names(lineup.candidates, experiment.program.commands);
  for (std::size_t i = 0; i < names.size(); ++i)
    proposal.variants.push_back(variant_of(lineup.candidates[i], std::move(names[i]), setup, capture));
  guess::note_set_aside(proposal);
  if (kernels.size() < most_kept && experiment.program.kernel.empty())
    offer_unlaunched(capture, kernels, guess::launch_sites_of(experiment, capture.sources), lineup, proposal);
  for (ProposedVariant& variant : proposal.variants) {
    if (variant.source == bundle_path(experiment.setup.source)) variant.source.clear();
  }
  std::ranges::stable_partition(proposal.variants,
                                [](const ProposedVariant& each) { return each.why_unticked.empty(); });
  share_values(proposal);
  for (const auto& [number, times] : units.repeat_times)
    std::ranges::copy(times, std::back_inserter(capture.launches[number - 1].times_ns));
  return proposal;
}

}  // namespace warpmeter::lineup
