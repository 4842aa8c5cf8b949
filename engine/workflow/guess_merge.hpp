#pragma once

#include "formats/experiment_edit.hpp"
#include "model/result.hpp"

namespace warpmeter::workflow {

/// Brings new guesses into an experiment, and leaves alone every value that is not an earlier guess.
class GuessMerge {
 public:
  /// Without `replaces`, the experiment was written by hand, and only gains what it lacks.
  GuessMerge(ExperimentEdit& edit, Proposal before, Proposal now, bool replaces);

  [[nodiscard]] const Proposal& now() const { return now_; }

  /// Gives the owner what `code`, its kernel, needs. `kernel_before` is empty for a new variant. Returns the keys that
  /// were written or removed.
  std::vector<std::string> merge(Owner owner, const std::string& kernel_before, const std::string& kernel,
                                 const Code& code);
  /// Whether the variant states nothing but guesses for this kernel.
  [[nodiscard]] bool only_guesses(std::size_t variant, const std::string& kernel_before) const;
  /// Removes the shared guesses for parameters that no kernel has any more. Returns their keys.
  std::vector<std::string> drop_unused();

 private:
  void name_params_as_before();
  void merge_params(const ProposedValue& user);
  void merge_value(Owner owner, SetupTable table, const ProposedValue& value, const ProposedValue* before);
  void write(Owner owner, SetupTable table, const ProposedValue& value);
  void carry_renamed(Owner owner, const ProposedValues& before, const ProposedValues& now);
  [[nodiscard]] bool any_kernel_takes(const std::string& key) const;

  ExperimentEdit* edit_;
  Proposal before_;
  Proposal now_;
  bool replaces_;
  std::vector<std::string> changed_;
};

}  // namespace warpmeter::workflow
