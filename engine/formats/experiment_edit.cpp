#include "formats/experiment_edit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/experiment_file.hpp"
#include "formats/toml_values.hpp"
#include "os/errors.hpp"
#include "source/flags.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

/// A top-level table stays when it is empty, for the sake of its comments.
void erase_with_empty_parents(TomlPatch& patch, TomlPath path) {
  patch.erase(path);
  path.pop_back();
  while (path.size() > 1 && std::holds_alternative<std::string>(path.back()) && !patch.has_members(path)) {
    patch.erase(path);
    path.pop_back();
  }
}

/// "image.pixels" may be one key or two. A new one is one, or a member called `count` would make its struct a buffer.
TomlPath arg_path(const TomlPatch& patch, const TomlPath& table, const std::string& name) {
  for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    const TomlPath inner = table / name.substr(0, dot);
    if (!patch.has(inner)) continue;
    if (TomlPath path = arg_path(patch, inner, name.substr(dot + 1)); patch.has(path)) return path;
  }
  return table / name;
}

void change_buffer(TomlPatch& patch, const TomlPath& path, const BufferSpec& from, const BufferSpec& to) {
  const auto before = toml_values::buffer_members(from);
  const auto after = toml_values::buffer_members(to);
  // Without `count`, `fill` and `buffer` the table would be read as a struct, or vanish.
  if (!to.count && to.buffer.empty() && !patch.has(path / "fill")) {
    patch.set(path / "fill", toml_string(name_of(Fill::zero)));
  }
  for (std::size_t i = 0; i < after.size(); ++i) {
    const auto& [key, value] = after[i];
    if (value == before[i].second) continue;
    if (value.empty()) {
      patch.erase(path / key);
    } else {
      patch.set(path / key, value);
    }
  }
}

void check_new_name(const std::string& name, bool taken, std::string_view what) {
  if (trimmed(name).empty()) throw InputError(fmt::format("The {} needs a name. Type one, or remove it.", what));
  if (taken) throw InputError(fmt::format("Another {} is called {}. Choose a different name.", what, in_quotes(name)));
}

void check_values(const std::string& name, const std::vector<Expression>& values) {
  if (values.empty() || std::ranges::any_of(values, [](const Expression& value) { return trimmed(value).empty(); })) {
    throw InputError(fmt::format("{} needs a value. Type a number or an expression.", in_quotes(name)));
  }
}

std::string unused_name(const std::string& wanted, const std::vector<VariantSpec>& variants) {
  std::string name = wanted;
  for (int number = 2; std::ranges::find(variants, name, &VariantSpec::name) != variants.end(); ++number) {
    name = fmt::format("{} {}", wanted, number);
  }
  return name;
}

/// A variant that states no kernel takes its name for one, and must not lose it with the name.
void write_name(TomlPatch& patch, const TomlPath& variant, const std::string& name, const std::string& kernel) {
  patch.set(variant / "name", toml_string(name));
  if (!patch.has(variant / "kernel")) patch.set(variant / "kernel", toml_string(kernel));
}

std::string replay_value(const Replayed& launches) {
  std::vector<Expression> numbers(launches.size());
  std::ranges::transform(launches, numbers.begin(), [](std::uint32_t number) { return std::to_string(number); });
  return toml_values::expressions(numbers);
}

/// Past the last, for a group that the file does not describe.
std::size_t group_index(const Experiment& experiment, const std::string& name) {
  return static_cast<std::size_t>(std::ranges::find(experiment.groups, name, &GroupSpec::name) -
                                  experiment.groups.begin());
}

}  // namespace

ExperimentEdit::ExperimentEdit(TextFile toml)
    : toml_(std::move(toml)), experiment_(parse_experiment(toml_.text, toml_.path)) {}

const Setup& ExperimentEdit::own_setup(Owner owner) const {
  return owner ? experiment_.variants.at(*owner).overrides : experiment_.setup;
}

void ExperimentEdit::set_title(const std::string& title) { put_text({"title"}, title); }

void ExperimentEdit::set_description(const std::string& description) {
  put({"description"}, description.empty() ? "" : toml_values::prose(description));
}

void ExperimentEdit::set_source(Owner owner, const std::string& source) { put_text(path_of(owner) / "source", source); }

void ExperimentEdit::set_launch(Owner owner, LaunchKey key, const Expression& value) {
  put(path_of(owner) / "launch" / std::string(name_of(key)),
      trimmed(value).empty() ? "" : toml_values::expression(value));
}

void ExperimentEdit::set_param(Owner owner, const Param& param) {
  check_values(param.name, param.values);
  put(path_of(owner) / "params" / param.name, toml_values::expressions(param.values));
}

void ExperimentEdit::rename_param(Owner owner, const std::string& from, const std::string& to) {
  if (from == to) return;
  std::vector<Owner> owners{owner};
  for (std::size_t i = 0; !owner && i < experiment_.variants.size(); ++i) owners.emplace_back(i);
  TomlPatch patch = begin();
  for (const Owner each : owners) {
    check_new_name(to, patch.has(path_of(each) / "params" / to), "parameter");
    patch.rename(path_of(each) / "params" / from, to);
  }
  commit(patch);
}

void ExperimentEdit::remove_param(Owner owner, const std::string& name) { put(path_of(owner) / "params" / name, ""); }

void ExperimentEdit::set_arg(Owner owner, const std::string& name, const ArgSpec& arg) {
  if (const auto* values = std::get_if<ValueSpec>(&arg.content)) check_values(name, *values);
  TomlPatch patch = begin();
  const TomlPath path = arg_path(patch, path_of(owner) / "args", name);
  const Args& args = own_setup(owner).args;
  const auto* from = args.contains(name) ? std::get_if<BufferSpec>(&args.at(name).content) : nullptr;
  const auto* to = std::get_if<BufferSpec>(&arg.content);
  if (from != nullptr && to != nullptr) {
    change_buffer(patch, path, *from, *to);
  } else {
    patch.set(path, toml_values::argument(arg));
  }
  commit(patch);
}

void ExperimentEdit::rename_arg(Owner owner, const std::string& from, const std::string& to) {
  if (from == to) return;
  const Args& args = own_setup(owner).args;
  TomlPatch patch = begin();
  const TomlPath table = path_of(owner) / "args";
  check_new_name(to, patch.has(arg_path(patch, table, to)), "argument");
  if (!patch.rename(table / from, to)) {
    patch.set(table / to, toml_values::argument(args.at(from)));
    erase_with_empty_parents(patch, arg_path(patch, table, from));
  }
  commit(patch);
}

void ExperimentEdit::remove_arg(Owner owner, const std::string& name) {
  put(arg_path(begin(), path_of(owner) / "args", name), "");
}

void ExperimentEdit::set_guess(Owner owner, SetupTable table, const ProposedValue& value) {
  TomlPatch patch = begin();
  const TomlPath path = arg_path(patch, path_of(owner) / std::string(name_of(table)), value.key);
  patch.set(path, toml_values::argument({value.content}));
  patch.set_comment(path, "guess: " + value.reason);
  commit(patch);
}

void ExperimentEdit::remove_value(Owner owner, SetupTable table, const std::string& key) {
  put(arg_path(begin(), path_of(owner) / std::string(name_of(table)), key), "");
}

TomlPatch ExperimentEdit::begin() const { return {toml_, "variant"}; }

void ExperimentEdit::commit(const TomlPatch& patch) {
  experiment_ = parse_experiment(patch.text(), toml_.path);
  const bool had_no_last_line_end = !toml_.text.empty() && !toml_.text.ends_with('\n');
  toml_.text = patch.text();
  if (had_no_last_line_end && toml_.text.ends_with('\n')) toml_.text.pop_back();
}

void ExperimentEdit::put(const TomlPath& path, const std::string& value) {
  TomlPatch patch = begin();
  if (value.empty()) {
    erase_with_empty_parents(patch, path);
  } else {
    patch.set(path, value);
  }
  commit(patch);
}

void ExperimentEdit::put_text(const TomlPath& path, const std::string& text) {
  put(path, text.empty() ? "" : toml_string(text));
}

TomlPath ExperimentEdit::path_of(Owner owner) const {
  if (!owner) return {};
  if (*owner >= experiment_.variants.size()) {
    throw InputError(fmt::format("{} has no variant {}. Choose one of its variants.", toml_.path, *owner + 1));
  }
  return {"variant", *owner};
}

void ExperimentEdit::add_variants(std::span<const VariantSpec> variants) {
  TomlPatch patch = begin();
  std::vector<VariantSpec> all = experiment_.variants;
  for (const VariantSpec& variant : variants) {
    const TomlPath path{"variant", all.size()};
    all.push_back({.name = unused_name(variant.name, all)});
    patch.append_item();
    write_name(patch, path, all.back().name, variant.kernel);
    const VariantSpec& first = all.front();
    if (experiment_.setup.source.empty() && !first.overrides.source.empty())
      patch.set(path / "source", toml_string(first.overrides.source));
    if (!first.replay.empty()) patch.set(path / "replay", replay_value(first.replay));
  }
  commit(patch);
}

void ExperimentEdit::duplicate_variant(std::size_t index) {
  const TomlPath copy{path_of(index).front(), index + 1};
  const VariantSpec& original = experiment_.variants[index];
  TomlPatch patch = begin();
  patch.duplicate_item(index);
  write_name(patch, copy, unused_name(original.name + " copy", experiment_.variants), original.kernel);
  patch.erase(copy / "reference");
  patch.erase(copy / "tests");
  commit(patch);
}

void ExperimentEdit::add_trial(const VariantSpec& trial) {
  const std::vector<VariantSpec>& variants = experiment_.variants;
  const auto index_of = [&](const std::string& name) -> std::size_t {
    const auto is_it = [&](const VariantSpec& each) { return each.group == trial.group && each.name == name; };
    return std::ranges::find_if(variants, is_it) - variants.begin();
  };
  const std::size_t copy = index_of(trial.trial.value().of) + 1;
  duplicate_variant(copy - 1);
  const VariantSpec before = variants[copy];
  if (index_of(trial.name) == variants.size()) rename_variant(copy, trial.name);
  set_trial(copy, *trial.trial);
  if (trial.flags != before.flags) set_flags(copy, trial.flags);
  if (trial.cache && trial.cache != before.cache) set_cache(copy, *trial.cache);
  const LaunchSpec& from = before.overrides.launch;
  const LaunchSpec& to = trial.overrides.launch;
  if (to.grid != from.grid) set_launch(copy, LaunchKey::grid, to.grid.value_or(""));
  if (to.block != from.block) set_launch(copy, LaunchKey::block, to.block.value_or(""));
  if (to.shared_bytes != from.shared_bytes) set_launch(copy, LaunchKey::shared_bytes, to.shared_bytes.value_or(""));
  if (to.fixed) fix_launch(copy);
  // At the end, the others keep their colours.
  move_variant(copy, variants.size() - 1);
}

void ExperimentEdit::move_variant(std::size_t from, std::size_t to) {
  if (path_of(from) == path_of(to)) return;
  TomlPatch patch = begin();
  for (; from < to; ++from) patch.swap_with_next_item(from);
  for (; from > to; --from) patch.swap_with_next_item(from - 1);
  commit(patch);
}

void ExperimentEdit::remove_variant(std::size_t index) {
  TomlPatch patch = begin();
  patch.erase_item(std::get<std::size_t>(path_of(index).back()));
  commit(patch);
}

void ExperimentEdit::set_cache(std::size_t index, Cache cache) {
  put_text(path_of(index) / "cache", std::string(name_of(cache)));
}

void ExperimentEdit::set_trial(std::size_t index, const Trial& trial) {
  const std::string against = trial.against.empty() ? "" : ", against = " + toml_string(trial.against);
  put(path_of(index) / "tests",
      fmt::format("{{ finding = {}, of = {}{} }}", toml_string(trial.finding), toml_string(trial.of), against));
}

void ExperimentEdit::fix_launch(std::size_t index) { put(path_of(index) / "launch" / "fixed", "true"); }

void ExperimentEdit::rename_variant(std::size_t index, const std::string& name) {
  if (trimmed(name).empty()) throw InputError("A variant needs a name, which labels it in the charts. Type one.");
  const TomlPath path = path_of(index);
  TomlPatch patch = begin();
  const VariantSpec& renamed = experiment_.variants[index];
  write_name(patch, path, name, renamed.kernel);
  for (std::size_t i = 0; i < experiment_.variants.size(); ++i) {
    const VariantSpec& other = experiment_.variants[i];
    if (!other.trial || other.group != renamed.group) continue;
    if (other.trial->of == renamed.name) patch.set(path_of(i) / "tests" / "of", toml_string(name));
    if (other.trial->against == renamed.name) patch.set(path_of(i) / "tests" / "against", toml_string(name));
  }
  commit(patch);
}

void ExperimentEdit::set_kernel(std::size_t index, const std::string& kernel) {
  if (trimmed(kernel).empty()) throw InputError("A variant needs a kernel. Type its name, spelled as in the source.");
  put_text(path_of(index) / "kernel", kernel);
}

void ExperimentEdit::set_group(std::size_t index, const std::string& group) {
  put_text(path_of(index) / "group", group);
}

void ExperimentEdit::set_flags(std::size_t index, std::span<const std::string> flags) {
  const TomlPath path = path_of(index) / "flags";
  const VariantSpec& variant = experiment_.variants[index];
  flags_of(experiment_, {.name = variant.name, .flags = {flags.begin(), flags.end()}, .line = variant.line});
  put(path, flags.empty() ? "" : toml_values::texts(flags));
}

void ExperimentEdit::set_ticked(std::size_t index, bool ticked) {
  put(path_of(index) / "ticked", ticked ? "" : "false");
}

void ExperimentEdit::set_arch(std::size_t index, const std::string& arch) {
  const TomlPath path = path_of(index) / "arch";
  const VariantSpec& variant = experiment_.variants[index];
  flags_of(experiment_, {.name = variant.name, .arch = arch, .line = variant.line});
  put_text(path, arch);
}

void ExperimentEdit::set_reference(std::size_t index, bool reference) {
  const TomlPath path = path_of(index) / "reference";
  if (!reference) {
    put(path, "");
    return;
  }
  TomlPatch patch = begin();
  for (std::size_t i = 0; i < experiment_.variants.size(); ++i) {
    const VariantSpec& other = experiment_.variants[i];
    if (i != index && other.reference && other.group == experiment_.variants[index].group) {
      patch.erase(path_of(i) / "reference");
    }
  }
  patch.set(path, "true");
  commit(patch);
}

void ExperimentEdit::set_group_kind(const std::string& group, GroupKind kind) {
  const std::size_t index = group_index(experiment_, group);
  TomlPatch patch(toml_, "group");
  if (index == experiment_.groups.size()) {
    patch.append_item();
    patch.set({"group", index, "name"}, toml_string(group));
  }
  patch.set({"group", index, "kind"}, toml_string(name_of(kind)));
  commit(patch);
}

void ExperimentEdit::drop_group_reason(const std::string& group) {
  const std::size_t index = group_index(experiment_, group);
  if (index < experiment_.groups.size()) put({"group", index, "reason"}, "");
}

}  // namespace warpmeter
