#include "guess/proposal.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "guess/groups.hpp"
#include "guess/setup_guess.hpp"
#include "model/code.hpp"
#include "os/errors.hpp"
#include "source/flags.hpp"
#include "source/host_code.hpp"
#include "source/outline.hpp"
#include "text/strings.hpp"

namespace warpmeter::guess {
namespace {

std::optional<std::string> why_left_out(const Bundle& bundle, const Variant& variant) {
  if (!variant.code) return fmt::format("{} is left out. {}", in_quotes(variant.name), variant.error.value_or(""));
  const std::optional<std::string> reason = why_not_replayable(*variant.code);
  if (!reason) return std::nullopt;
  return fmt::format("{}{} is left out: {}", place_prefix(bundle, *variant.code), in_quotes(variant.name), *reason);
}

/// What the compiler had to do without.
void add_build_notes(const Variant& variant, std::vector<std::string>& notes) {
  for (const std::string_view line : split(variant.build_log, '\n')) {
    const std::string note(after(line, "note: "));
    if (line.starts_with(left_out_mark) && std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

ProposedVariant proposed_variant(const Experiment& experiment, const Variant& variant) {
  ProposedVariant proposed{variant.name, variant.flags, {{variant.kernel}}};
  if (!variant.source.empty() && variant.source != bundle_path(experiment.setup.source))
    proposed.source = variant.source;
  if (!experiment.variants.empty()) proposed.arch = experiment.variants.front().arch;
  if (variant.code->arch.ends_with('a')) proposed.arch = variant.code->arch;
  return proposed;
}

/// For each key, the value that most have, and among those the first.
ProposedValues commonest_values(const ProposedValues& all) {
  const auto votes = [&](const ProposedValue& value) {
    return std::ranges::count_if(
        all, [&](const ProposedValue& each) { return each.key == value.key && each.content == value.content; });
  };
  ProposedValues commonest;
  for (const ProposedValue& value : all) {
    const auto known = std::ranges::find(commonest, value.key, &ProposedValue::key);
    if (known == commonest.end()) {
      commonest.push_back(value);
    } else if (known->content != value.content && votes(value) > votes(*known)) {
      *known = value;
    }
  }
  return commonest;
}

void drop_inherited(ProposedValues& own, const ProposedValues& inherited) {
  std::erase_if(own, [&](const ProposedValue& value) {
    const auto same_key = std::ranges::find(inherited, value.key, &ProposedValue::key);
    return same_key != inherited.end() && same_key->content == value.content;
  });
}

}  // namespace

bool has_kernel(const Result& compiled) {
  return std::ranges::any_of(compiled.variants, [](const Variant& variant) { return variant.code != nullptr; });
}

std::vector<std::string> template_notes(const Bundle& bundle, const std::vector<Variant>& compiled) {
  std::vector<std::string> notes;
  for (const KernelTemplate& kernel : outline_of(bundle.sources).templates) {
    if (std::ranges::any_of(compiled, [&](const Variant& v) { return bare_name(v.name) == kernel.name; })) continue;
    notes.push_back(fmt::format("The template {} needs its arguments. After it in {}, add a line such as: {}",
                                in_quotes(kernel.name), kernel.file, kernel.instantiation));
  }
  return notes;
}

void share_common_values(Proposal& proposal) {
  for (const auto part : {&ProposedLaunch::launch, &ProposedLaunch::args}) {
    ProposedValues all;
    for (const ProposedVariant& variant : proposal.variants) {
      if (variant.why_unticked.empty()) std::ranges::copy(variant.launches.front().*part, std::back_inserter(all));
    }
    proposal.shared.*part = commonest_values(all);
    for (ProposedVariant& variant : proposal.variants) {
      ProposedValues& first = variant.launches.front().*part;
      for (ProposedLaunch& later : std::span(variant.launches).subspan(1)) drop_inherited(later.*part, first);
      drop_inherited(first, proposal.shared.*part);
    }
  }
}

std::vector<LaunchSite> launch_sites_of(const Experiment& experiment, std::span<const TextFile> files) {
  const Flags flags = experiment.variants.empty() ? Flags{} : flags_of(experiment, experiment.variants.front());
  std::vector<std::string> sources = experiment.program.sources;
  sources.insert(sources.begin(), experiment.setup.source);
  std::vector<LaunchSite> sites;
  for (const std::string& source : sources) {
    const int earlier = sites.empty() ? 0 : std::ranges::max_element(sites, {}, &LaunchSite::branch)->branch;
    for (LaunchSite& site : launches_in(files, bundle_path(source), flags.directives).sites)
      sites.emplace_back(std::move(site)).branch += earlier;
  }
  return sites;
}

std::string some_of(std::vector<std::string> names) {
  constexpr std::size_t most = 4;
  const std::size_t count = names.size();
  names.resize(std::min(count, most));
  std::ranges::transform(names, names.begin(), in_quotes);
  return joined(names, ", ") + (count > most ? fmt::format(" and {} more", count - most) : "");
}

void note_set_aside(Proposal& proposal) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const ProposedVariant& variant : proposal.variants) {
    if (!variant.why_unticked.empty()) by_reason[variant.why_unticked].push_back(variant.name);
  }
  for (const auto& [reason, names] : by_reason)
    proposal.notes.push_back(
        fmt::format("Set aside, since {} {}: {}.", names.size() == 1 ? "it" : "each", reason, some_of(names)));
}

Proposal propose(const Result& compiled, std::span<const std::string> program_notes) {
  Proposal proposal{.notes = {program_notes.begin(), program_notes.end()}};
  std::ranges::copy(template_notes(compiled.experiment, compiled.variants), std::back_inserter(proposal.notes));
  const SourceOutline outline = outline_of(compiled.experiment.sources);
  const std::vector<LaunchSite> sites = launch_sites_of(compiled.experiment.parsed, compiled.experiment.sources);
  std::vector<KernelGuess> kernels;
  for (const Variant& variant : compiled.variants) {
    add_build_notes(variant, proposal.notes);
    if (auto reason = why_left_out(compiled.experiment, variant)) {
      proposal.notes.push_back(std::move(*reason));
    } else {
      kernels.push_back({&*variant.code, stated_launches(*variant.code, sites, outline.has_main)});
      proposal.variants.push_back(proposed_variant(compiled.experiment.parsed, variant));
    }
  }
  if (kernels.empty()) throw InputError("No kernel can be launched.\n" + joined(proposal.notes, "\n"));
  if (outline.has_main && program_notes.empty())
    proposal.notes.emplace_back(
        "main() has not been run: the kernels are measured alone, not with its launches or data.");
  kernels = guess_kernels(std::move(kernels));
  guess_setup(kernels, outline.initialised, proposal);
  // What a main() launches in turn may be anything, and only its capture tells.
  if (!outline.has_main) group_kernels(kernels, proposal);
  share_common_values(proposal);
  return proposal;
}

}  // namespace warpmeter::guess
