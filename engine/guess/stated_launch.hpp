#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/code.hpp"
#include "model/launch.hpp"
#include "source/launch_sites.hpp"

namespace warpmeter::guess {

/// Starts the reason of a proposed value that the source states.
constexpr std::string_view stated_mark = "as in ";

/// What one of the source's own <<< >>> says of a kernel's launch. In an expression, {n} stands for the argument n.
struct StatedLaunch {
  std::string launcher;
  int branch = 0;
  std::size_t site = 0;
  std::optional<Dim3> block;
  std::vector<Expression> grid;  ///< Empty where it depends on something that the kernel is not given.
  std::optional<Expression> shared_bytes;
  std::map<std::string, Expression> numbers;    ///< By parameter: constants, and what follows from other arguments.
  std::map<std::string, std::uint64_t> sizes;   ///< The constants that are sizes, which the rest follows.
  std::map<std::string, std::string> pointers;  ///< By parameter: the C++ that is passed.
};

/// Those of the `sites` that launch this kernel. In a program with a main(), which is better captured, the constant
/// arguments are not taken.
std::vector<StatedLaunch> stated_launches(const Code& code, std::span<const LaunchSite> sites, bool has_main);

/// Gives the expression for an argument, by its name.
using NumberOf = std::function<Expression(const std::string& name)>;

Expression with_arguments(std::string_view stated, const NumberOf& number_of);

}  // namespace warpmeter::guess
