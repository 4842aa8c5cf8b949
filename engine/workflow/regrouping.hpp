#pragma once

#include <string>
#include <variant>

#include "formats/experiment_edit.hpp"
#include "model/result.hpp"

/// Changes to an experiment that leave its measurements true, and so need no run.
namespace warpmeter::workflow {

/// Another name, another group, or both.
struct Relabel {
  VariantKey from;
  VariantKey to;
};

/// Puts a variant first in its group.
struct MakeBaseline {
  VariantKey variant;
};

struct SetKind {
  std::string group;
  GroupKind kind = GroupKind::rivals;
};

using Regrouping = std::variant<Relabel, MakeBaseline, SetKind>;

/// An edit of `toml` in which the variants are written out, from the result where it lists none. Throws InputError.
ExperimentEdit edit_with_variants(const TextFile& toml, const Result& result);

/// Both throw InputError. The second gives the result as a run of the changed experiment would have, except that
/// outputs which were never held against each other stay unchecked.
TextFile regrouped(const TextFile& toml, const Result& result, const Regrouping& change);
Result regrouped(Result result, const Regrouping& change);

}  // namespace warpmeter::workflow
