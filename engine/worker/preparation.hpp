#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compile/build.hpp"
#include "cuts/counted_accesses.hpp"
#include "worker/open_capture.hpp"
#include "worker/resources.hpp"

namespace warpmeter::worker {

/// What measuring needs of a variant. Only the first two are required.
struct PreparedVariant {
  std::vector<LaunchCode> code;    ///< For each launch; none where it did not compile.
  std::vector<Launches> launches;  ///< By point; none where the point has an error.
  /// By point: the experiment's own, where the run chose another grid or block for the same work.
  std::map<std::size_t, Launches> own_launches;
  /// By point: the same as a program's own launches, but between guard zones, for the output check.
  std::map<std::size_t, Launches> guarded_launches;
  cuts::CountedAccesses counted_accesses;       ///< At the first point, once its instructions are counted.
  std::vector<std::vector<LaunchCode>> builds;  ///< Beside Variant::builds.
  std::map<std::size_t, std::size_t> build_at;  ///< By point, where that has one.

  [[nodiscard]] const std::vector<LaunchCode>& code_at(std::size_t point) const {
    return build_at.contains(point) ? builds[build_at.at(point)] : code;
  }
};

/// A request, compiled and planned.
struct Preparation {
  Result result;
  std::vector<PreparedVariant> variants;  ///< Beside the result's.
  std::optional<std::uint64_t> memcpy_bytes;
  /// With compile-time axes, the points are planned for each variant's first code. This waits for the code of each
  /// point up to this one, plans it anew and tells the client. Later points compile meanwhile.
  std::function<void(Preparation&, std::size_t point)> compile_through = [](Preparation&, std::size_t) {};
};

/// Compiles the request's variants for `arch`, and with a device plans their launches. Fetches the libraries that they
/// need and the toolkit lacks. The arguments must outlive the result. Throws InputError.
Preparation prepare(Resources& resources, const protocol::Request& request, const std::optional<Device>& device,
                    const std::string& arch, const Link& link);

}  // namespace warpmeter::worker
