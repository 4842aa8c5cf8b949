#pragma once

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
  cuts::CountedAccesses counted_accesses;  ///< At the first point, once its instructions are counted.
};

/// A request, compiled and planned.
struct Preparation {
  Result result;
  std::vector<PreparedVariant> variants;  ///< Beside the result's.
  std::optional<std::uint64_t> memcpy_bytes;
};

/// Compiles the request's variants for `arch`, and with a device plans their launches. Fetches the libraries that they
/// need and the toolkit lacks. Throws InputError.
Preparation prepare(Resources& resources, const protocol::Request& request, const std::optional<Device>& device,
                    const std::string& arch, const Link& link);

}  // namespace warpmeter::worker
