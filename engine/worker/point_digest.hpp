#pragma once

#include "worker/open_capture.hpp"

namespace warpmeter::worker {

/// Equal for two variants or points only if measuring one measures the other. The kernels' names do not count.
std::string digest_of(std::span<const LaunchCode> code, const Launches& launches, std::optional<Cache> cache);

}  // namespace warpmeter::worker
