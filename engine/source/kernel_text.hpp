#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "model/bundle.hpp"

/// The kernels that a source defines, as text. Macros and conditions are not followed.
namespace warpmeter {

/// What a guess for a kernel rests on, as far as its text tells. Most edits of a body leave it alone.
struct KernelInterface {
  std::string signature;       ///< Of each definition and each explicit instance.
  std::set<std::string> uses;  ///< The parameters and the indices, such as blockIdx.y, that its body names.
  bool is_template = false;

  bool operator==(const KernelInterface&) const = default;
};

/// By name, without namespaces and template arguments.
using KernelInterfaces = std::map<std::string, KernelInterface>;
KernelInterfaces kernel_interfaces(std::span<const TextFile> sources);

struct KernelDefinition {
  std::string name;
  std::size_t begin = 0;  ///< These three are byte offsets.
  std::size_t name_at = 0;
  std::size_t end = 0;
};

std::vector<KernelDefinition> kernel_definitions(std::string_view source);

}  // namespace warpmeter
