#include "measure/other_load.hpp"

#include <fmt/core.h>

namespace warpmeter::measure {

std::optional<std::string> find_other_load(const LoadProbe& probe) {
  using namespace std::chrono_literals;
  // On an H200, a stream of 5 µs kernels took 12%, and half a millisecond 60 times a second, as a desktop draws, 4%.
  constexpr double least_share = 0.06;
  double share = 0;
  // The first look is just over one time slice. The others tell lasting load from a desktop's frame or a process's end.
  for (const auto span : {5ms, 20ms, 20ms}) {
    share = probe(span);
    if (share < least_share) return std::nullopt;
  }
  return fmt::format(
      "Another program took about {:.0f}% of the GPU's time during this run, so times may be too high. Run again when "
      "nvidia-smi shows the GPU idle.",
      100 * share);
}

}  // namespace warpmeter::measure
