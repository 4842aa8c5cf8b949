#include "capture/repeat_filter.hpp"

namespace warpmeter::capture {

RepeatFilter::Decision RepeatFilter::consider(const CapturedLaunch& launch) {
  auto& shapes = kernels_[launch.kernel];
  const std::tuple shape{launch.grid, launch.block, launch.shared_bytes};
  if (!shapes.contains(shape) && shapes.size() == most_shapes) return {.too_many_shapes = true};
  Family& family = shapes.try_emplace(shape, Family{launch.sequence}).first->second;
  if (family.loop) return {};
  if (!family.by_arguments.contains(launch.arguments) && family.by_arguments.size() == most_argument_sets) {
    family.loop = true;
    return {.loop = family.first};
  }
  Copies& copies = family.by_arguments[launch.arguments];
  if (copies.saved == most_copies || copies.host_writes == host_writes_) return {};
  copies = {copies.saved + 1, host_writes_};
  return {.save = true};
}

}  // namespace warpmeter::capture
