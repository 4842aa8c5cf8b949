#pragma once

#include <cstdint>

#include "model/experiment.hpp"
#include "model/launch.hpp"
#include "model/options.hpp"
#include "plan/expression.hpp"

namespace warpmeter::plan {

struct Scope {
  Shape shape;
  Names names;  ///< The parameters, sm_count, and the launch's sizes.
};

/// Evaluates a variant's parameters, block, grid and shared bytes, in that order. `options` holds no sweeps.
/// Throws InputError.
Scope evaluate_shape(const Experiment& experiment, const VariantSpec& variant, const RunOptions& options,
                     std::uint32_t sm_count);

/// The parameters alone, and any grid or block that is chosen. Throws InputError.
Names evaluate_params(const Experiment& experiment, const VariantSpec& variant, const RunOptions& options,
                      std::uint32_t sm_count);

/// The variant as it is compiled: with each {NAME} in its kernels and flags filled in. Throws InputError.
VariantSpec specialised(const Experiment& experiment, const VariantSpec& variant, const RunOptions& options,
                        std::uint32_t sm_count);

std::vector<Expression> expressions_of(const ArgSpec& arg);

/// Whether a parameter may be called so without hiding one of the launch's own names.
bool is_free_name(std::string_view name);

/// Throws the InputErrors that would arise on any GPU, so that a typing mistake needs none to be reported.
void check_shapes(const Experiment& experiment, const RunOptions& options);

/// Throws InputError for an expression of the parameters, launches or arguments that would be wrong on any GPU. A grid
/// or a block may be missing, since a run can supply it.
void check_expressions(Experiment experiment);

}  // namespace warpmeter::plan
