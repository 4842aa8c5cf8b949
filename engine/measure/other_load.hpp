#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace warpmeter::measure {

/// Runs a kernel for that long, and returns the share of the time for which it was switched out.
using LoadProbe = std::function<double(std::chrono::nanoseconds)>;

/// A GPU gives each busy process a few milliseconds in turn, and an idle one none. So a kernel that watches the GPU's
/// own clock sees other load as gaps, whoever owns it and in whatever container. Returns a sentence with a remedy.
std::optional<std::string> find_other_load(const LoadProbe& probe);

}  // namespace warpmeter::measure
