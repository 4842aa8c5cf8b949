#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "formats/toml_patch.hpp"
#include "model/bundle.hpp"
#include "model/proposal.hpp"

namespace warpmeter {

/// The variant whose override is meant, by index; or nothing, for what all variants share.
using Owner = std::optional<std::size_t>;

enum class LaunchKey : std::uint8_t { grid, block, shared_bytes };
constexpr auto enum_names(LaunchKey) { return spelled("grid", "block", "shared_bytes"); }

enum class SetupTable : std::uint8_t { params, launch, args };
constexpr auto enum_names(SetupTable) { return spelled("params", "launch", "args"); }

/// Changes an experiment's .toml and keeps the rest of its text as the author wrote it. An empty text removes its key.
/// An edit that would not give a valid experiment throws InputError and changes nothing.
class ExperimentEdit {
 public:
  /// Throws InputError if `toml` is not an experiment.
  explicit ExperimentEdit(TextFile toml);

  [[nodiscard]] const std::string& text() const { return toml_.text; }
  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  /// What the owner itself states, without what it inherits.
  [[nodiscard]] const Setup& own_setup(Owner owner) const;

  void set_title(const std::string& title);
  void set_description(const std::string& description);
  void set_source(Owner owner, const std::string& source);
  void set_launch(Owner owner, LaunchKey key, const Expression& value);

  void set_param(Owner owner, const Param& param);
  /// Renames the variants' overrides with it. Expressions that use the old name are left alone.
  void rename_param(Owner owner, const std::string& from, const std::string& to);
  void remove_param(Owner owner, const std::string& name);

  void set_arg(Owner owner, const std::string& name, const ArgSpec& arg);
  void rename_arg(Owner owner, const std::string& from, const std::string& to);
  void remove_arg(Owner owner, const std::string& name);

  /// Writes a value as a proposal would, with its reason in a comment.
  void set_guess(Owner owner, SetupTable table, const ProposedValue& value);
  void remove_value(Owner owner, SetupTable table, const std::string& key);

  /// Appends a variant with the name and kernel of each. A name that is taken gets a number. In a captured
  /// experiment each replays the first variant's launch.
  void add_variants(std::span<const VariantSpec> variants);
  /// The copy follows the original.
  void duplicate_variant(std::size_t index);
  /// Appends a copy of the variant that `trial` tests, comments included, with the flags, cache and launch of `trial`.
  /// It takes that name too, unless its group has it.
  void add_trial(const VariantSpec& trial);
  void move_variant(std::size_t from, std::size_t to);
  void remove_variant(std::size_t index);

  void set_cache(std::size_t index, Cache cache);
  void set_trial(std::size_t index, const Trial& trial);
  /// Makes the variant's own launch outrank the one chosen for a run.
  void fix_launch(std::size_t index);
  void rename_variant(std::size_t index, const std::string& name);
  void set_kernel(std::size_t index, const std::string& kernel);
  void set_group(std::size_t index, const std::string& group);
  void set_flags(std::size_t index, std::span<const std::string> flags);
  void set_ticked(std::size_t index, bool ticked);
  void set_arch(std::size_t index, const std::string& arch);
  /// Takes the mark from the group's other variants.
  void set_reference(std::size_t index, bool reference);

  void set_group_kind(const std::string& group, GroupKind kind);
  /// For when what it says of the group may no longer hold.
  void drop_group_reason(const std::string& group);

 private:
  [[nodiscard]] TomlPatch begin() const;
  void commit(const TomlPatch& patch);
  /// `value` is TOML. Empty, it removes the key, and the tables that this leaves empty.
  void put(const TomlPath& path, const std::string& value);
  void put_text(const TomlPath& path, const std::string& text);
  [[nodiscard]] TomlPath path_of(Owner owner) const;

  TextFile toml_;
  Experiment experiment_;
};

}  // namespace warpmeter
