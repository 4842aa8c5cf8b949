#include "workflow/source_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "explain/comparison.hpp"
#include "formats/bundle_file.hpp"
#include "formats/experiment_file.hpp"
#include "guess/proposal.hpp"
#include "os/errors.hpp"
#include "source/kernel_text.hpp"
#include "source/outline.hpp"
#include "text/demangle.hpp"
#include "text/strings.hpp"
#include "workflow/guess_merge.hpp"

namespace warpmeter::workflow {
namespace {

/// By bare name.
struct KernelChanges {
  std::vector<std::string> added;
  std::vector<std::string> removed;
  std::vector<std::string> changed;
};

bool lists_variants(const Experiment& experiment) {
  return !experiment.variants.empty() && experiment.variants.front().kernel != any_kernel;
}

std::vector<std::size_t> variants_running(const Experiment& experiment, const std::string& name) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < experiment.variants.size(); ++i) {
    if (bare_name(experiment.variants[i].kernel) == name) found.push_back(i);
  }
  return found;
}

/// A kernel whose variant the user has removed is left out of it, and so is a new one that has a variant already.
KernelChanges changes_since(std::span<const TextFile> sources, const Bundle& bundle) {
  const KernelInterfaces before = kernel_interfaces(sources);
  const KernelInterfaces now = kernel_interfaces(bundle.sources);
  KernelChanges changes;
  for (const auto& [name, kernel] : now) {
    const auto old = before.find(name);
    const bool listed = !variants_running(bundle.parsed, name).empty();
    if (old == before.end() || (!listed && kernel.is_template && old->second.signature != kernel.signature)) {
      if (!listed) changes.added.push_back(name);
    } else if (old->second != kernel && (listed || !lists_variants(bundle.parsed))) {
      changes.changed.push_back(name);
    }
  }
  for (const auto& [name, kernel] : before) {
    if (!now.contains(name)) changes.removed.push_back(name);
  }
  return changes;
}

/// Empty where no kernel can be launched.
Proposal proposal_for(const Result& compiled) try {
  return guess::has_kernel(compiled) ? guess::propose(compiled) : Proposal{};
} catch (const InputError&) {
  return {};
}

/// "ns::tile<4>" with another name in place of "tile".
std::string with_bare_name(std::string kernel, const std::string& name) {
  const std::size_t size = bare_name(kernel).size();
  return kernel.replace(until(kernel, "<(").size() - size, size, name);
}

/// Applies the changes of the sources to the variants, and tells each.
class Follower {
 public:
  Follower(const Bundle& bundle, const Result& before, const Result& now)
      : toml_path_(bundle.toml.path),
        edit_(bundle.toml),
        merge_(edit_, proposal_for(before), proposal_for(now), explain::holds_guesses(bundle)),
        now_(&now) {}

  void rename(const std::string& from, const std::string& to) {
    for (const std::size_t index : variants_running(edit_.experiment(), from)) {
      const VariantSpec old = edit_.experiment().variants[index];
      const std::string kernel = with_bare_name(old.kernel, to);
      edit_.set_kernel(index, kernel);
      if (old.name == old.kernel) edit_.rename_variant(index, kernel);
      guess_again(index, old.kernel);
    }
    notes_.push_back(fmt::format("The variants of {} now run {}.", in_quotes(from), in_quotes(to)));
  }

  void update(const std::string& name) {
    for (const std::size_t index : variants_running(edit_.experiment(), name))
      guess_again(index, std::string(edit_.experiment().variants[index].kernel));
    if (!lists_variants(edit_.experiment())) guess_for_all(name);
  }

  void add(const std::string& name, const std::string& group) {
    if (!lists_variants(edit_.experiment())) {
      guess_for_all(name);
      return;
    }
    const std::size_t count = edit_.experiment().variants.size();
    for (const ProposedVariant& variant : merge_.now().variants) {
      if (bare_name(variant.name) == name) add(variant, group);
    }
    if (edit_.experiment().variants.size() > count) return;
    std::ranges::copy_if(merge_.now().notes, std::back_inserter(notes_),
                         [&](const std::string& note) { return contains(note, in_quotes(name)); });
  }

  /// A variant that has settings of the user's stays, and fails with a message until its kernel is back.
  void remove(const std::string& name) {
    if (std::ranges::any_of(now_->variants, [&](const Variant& each) { return bare_name(each.name) == name; })) return;
    for (const std::size_t index : std::views::reverse(variants_running(edit_.experiment(), name))) {
      const VariantSpec old = edit_.experiment().variants[index];
      if (edit_.experiment().variants.size() == 1 || old.name != old.kernel || !merge_.only_guesses(index, old.kernel))
        continue;
      edit_.remove_variant(index);
      notes_.push_back(fmt::format("The variant {} was removed with its kernel.", in_quotes(old.name)));
    }
  }

  Followed finish() {
    if (const std::vector<std::string> keys = merge_.drop_unused(); !keys.empty())
      notes_.push_back(fmt::format("No kernel takes {} any more, so the guess was removed.", guess::some_of(keys)));
    return {{toml_path_, edit_.text()}, notes_};
  }

 private:
  [[nodiscard]] const Code* code_of(const std::string& kernel) const {
    const auto variant = std::ranges::find(now_->variants, kernel, &Variant::kernel);
    return variant == now_->variants.end() ? nullptr : variant->code.get();
  }

  void add(const ProposedVariant& variant, const std::string& wanted_group) {
    const std::string& kernel = variant.launches.front().kernel;
    const std::vector<VariantSpec> others = edit_.experiment().variants;
    const bool of_rivals = group_named(edit_.experiment(), wanted_group).kind == GroupKind::rivals &&
                           wanted_group != guess::set_aside_group;
    const bool own_group =
        !variant.why_unticked.empty() ||
        (!variant.group.empty() && std::ranges::count(others, variant.group, &VariantSpec::group) > 0);
    const std::size_t index = others.size();
    edit_.add_variants(std::array{VariantSpec{.name = variant.name, .kernel = kernel}});
    edit_.set_group(index, own_group ? variant.group : of_rivals ? wanted_group : "");
    edit_.set_flags(index, variant.flags);
    edit_.set_arch(index, variant.arch);
    if (!variant.source.empty()) edit_.set_source(index, variant.source);
    edit_.set_ticked(index, variant.why_unticked.empty());
    const bool guessed = others.front().replay.empty() && !merge_.merge(index, "", kernel, *code_of(kernel)).empty();
    notes_.push_back(fmt::format("The new kernel {} is now a variant{}.", in_quotes(variant.name),
                                 !variant.why_unticked.empty() ? ", unticked since it " + variant.why_unticked
                                 : guessed                     ? ", with guessed arguments"
                                                               : ""));
  }

  void guess_again(std::size_t index, const std::string& kernel_before) {
    const VariantSpec variant = edit_.experiment().variants[index];
    // What a replayed launch does not state, it takes from its capture.
    if (const Code* code = code_of(variant.kernel); code != nullptr && variant.replay.empty())
      tell_guessed(variant.name, merge_.merge(index, kernel_before, variant.kernel, *code));
  }

  void guess_for_all(const std::string& name) {
    for (const Variant& built : now_->variants) {
      if (built.code && bare_name(built.name) == name)
        tell_guessed(built.name, merge_.merge({}, built.kernel, built.kernel, *built.code));
    }
  }

  void tell_guessed(const std::string& variant, const std::vector<std::string>& keys) {
    if (!keys.empty())
      notes_.push_back(fmt::format("{} has changed, so {} followed it.", in_quotes(variant), guess::some_of(keys)));
  }

  std::string toml_path_;
  ExperimentEdit edit_;
  GuessMerge merge_;
  const Result* now_;
  std::vector<std::string> notes_;
};

struct Original {
  const TextFile* source = nullptr;
  KernelDefinition kernel;
};

Original original_of(const Bundle& bundle, const std::string& path, std::uint32_t line, const std::string& group) {
  const std::vector<VariantSpec>& variants = bundle.parsed.variants;
  const auto first = std::ranges::find(variants, group, &VariantSpec::group);
  std::optional<Original> fallback;
  for (const TextFile& source : bundle.sources) {
    const auto line_at = [&](std::size_t at) { return 1 + std::ranges::count(source.text.substr(0, at), '\n'); };
    for (const KernelDefinition& kernel : kernel_definitions(source.text)) {
      if (source.path == path && line_at(kernel.begin) <= line && line <= line_at(kernel.end)) return {&source, kernel};
      if (!fallback || (first != variants.end() && bare_name(first->kernel) == kernel.name))
        fallback = {&source, kernel};
    }
  }
  if (!fallback)
    throw InputError("There is no kernel to duplicate. Write a __global__ function, and put the cursor in it.");
  return *fallback;
}

std::string unused_kernel_name(const Bundle& bundle, const std::string& original) {
  for (int number = 2;; ++number) {
    std::string name = fmt::format("{}_{}", original, number);
    if (std::ranges::none_of(bundle.sources, [&](const TextFile& source) { return contains(source.text, name); }))
      return name;
  }
}

/// The copy is of the kernel's variant in `group`, or else of its first.
TextFile with_rival(const Bundle& bundle, const std::string& original, const std::string& name,
                    const std::string& group) {
  const std::vector<VariantSpec>& variants = bundle.parsed.variants;
  const std::vector<std::size_t> candidates = variants_running(bundle.parsed, original);
  if (candidates.empty()) return bundle.toml;
  const auto in_group = std::ranges::find(candidates, group, [&](std::size_t i) { return variants[i].group; });
  const std::size_t index = in_group == candidates.end() ? candidates.front() : *in_group;
  if (group_named(bundle.parsed, variants[index].group).kind == GroupKind::steps) {
    throw InputError(
        fmt::format("{} is a step, and steps are added up and not compared. Use Regroup to move it to a "
                    "group of rivals first.",
                    in_quotes(variants[index].name)));
  }
  ExperimentEdit edit(bundle.toml);
  edit.duplicate_variant(index);
  edit.set_kernel(index + 1, with_bare_name(variants[index].kernel, name));
  edit.rename_variant(index + 1, name);
  // At the end, the others keep their colours.
  edit.move_variant(index + 1, variants.size());
  return {bundle.toml.path, edit.text()};
}

}  // namespace

bool kernels_changed(std::span<const TextFile> before, const Bundle& now) {
  if (std::ranges::equal(before, now.sources) || is_table(now) || now.parsed.setup.source.empty()) return false;
  const KernelChanges changes = changes_since(before, now);
  return !changes.added.empty() || !changes.removed.empty() || !changes.changed.empty();
}

std::string unlisted_kernels_note(const Bundle& bundle) {
  if (!explain::holds_guesses(bundle) || !lists_variants(bundle.parsed)) return {};
  std::set<std::string> running;
  for (const VariantSpec& variant : bundle.parsed.variants) {
    for (const VariantSpec& launch : launches_of(variant)) running.insert(bare_name(demangled(launch.kernel)));
  }
  std::vector<std::string> names;
  for (const auto& [name, kernel] : kernel_interfaces(bundle.sources)) {
    // A proposal's description has told of those that it left out.
    if (!kernel.is_template && !running.contains(name) && !contains(bundle.parsed.description, in_quotes(name)))
      names.push_back(name);
  }
  if (names.empty()) return {};
  return fmt::format("No variant runs {}. To measure a kernel, add a [[variant]] for it to {}.", guess::some_of(names),
                     bundle.toml.path);
}

Bundle with_every_kernel(const Bundle& bundle, std::vector<TextFile> sources) {
  const Experiment& experiment = bundle.parsed;
  const VariantSpec first = experiment.variants.empty() ? VariantSpec{} : experiment.variants.front();
  return parse_bundle(bare_toml(experiment.setup.source, first.flags, first.arch, experiment.program),
                      std::move(sources));
}

Followed follow_kernels(const Bundle& bundle, const Result& before, const Result& now, const std::string& group) {
  const auto [added, removed, changed] = changes_since(before.experiment.sources, bundle);
  Follower follower(bundle, before, now);
  if (added.size() == 1 && removed.size() == 1 && !variants_running(bundle.parsed, removed[0]).empty()) {
    follower.rename(removed[0], added[0]);
  } else {
    for (const std::string& name : added) follower.add(name, group);
    for (const std::string& name : removed) follower.remove(name);
  }
  for (const std::string& name : changed) follower.update(name);
  return follower.finish();
}

Rival rival_of(const Bundle& bundle, const std::string& path, std::uint32_t line, const std::string& group) {
  const auto [source, kernel] = original_of(bundle, path, line, group);
  const std::string name = unused_kernel_name(bundle, kernel.name);
  std::string copy = source->text.substr(kernel.begin, kernel.end - kernel.begin);
  copy.replace(kernel.name_at - kernel.begin, kernel.name.size(), name);
  // A comment on the closing brace's line stays with the original.
  const std::size_t line_end = std::min(source->text.find('\n', kernel.end), source->text.size());
  const std::string_view rest = trimmed(std::string_view(source->text).substr(kernel.end, line_end - kernel.end));
  const std::size_t at = rest.starts_with("//") ? line_end : kernel.end;
  const std::string above = source->text.substr(0, at) + "\n\n";
  return {{source->path, above + copy + source->text.substr(at)},
          with_rival(bundle, kernel.name, name, group),
          name,
          static_cast<std::uint32_t>(1 + std::ranges::count(above, '\n'))};
}

}  // namespace warpmeter::workflow
