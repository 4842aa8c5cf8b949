#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/experiment.hpp"
#include "model/types.hpp"
#include "source/launch_sites.hpp"

/// Turns the C++ arithmetic around a launch into an experiment's expressions.
namespace warpmeter::guess {

struct Term {
  Expression text;
  std::optional<Number> value;  ///< Of a constant.
  bool real = false;
  int binding = 3;  ///< How tightly its text holds together: 0 for a shift, 1 for a sum, 2 for a product.
};

/// Nothing where it uses anything but arithmetic, casts, the usual functions, the variables of `site`, and the
/// expressions that `bound` gives a meaning, such as "x.numel()".
std::optional<Term> host_term(const std::string& code, const LaunchSite& site, const Definitions& bound);

/// The C++ of each side of a grid or a block, which may be a number, a dim3 or a variable of either.
std::vector<std::string> host_sides(const std::string& code, const LaunchSite& site);

}  // namespace warpmeter::guess
