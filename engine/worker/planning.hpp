#pragma once

#include "plan/buffers.hpp"
#include "worker/preparation.hpp"
#include "worker/replays.hpp"

namespace warpmeter::worker {

/// A variant with its code. It has either that or an error.
struct Planned {
  VariantSpec spec;
  std::optional<Replay> replay;
  std::vector<LaunchCode> code;
  std::optional<std::string> error;
  std::string log;
  std::set<std::string> compile_time;  ///< The parameters whose values its code has.
};

/// Gives the preparation's variants, which stand beside `all`, their points and launches. Throws InputError.
void plan_launches(std::span<const Planned> all, const plan::ContentFinder& finder, const OpenCapture* capture,
                   Preparation& preparation);

/// The same for one point, whose code is now that of `all`. It also gives the point its digests.
void plan_point_again(std::size_t point, std::span<const Planned> all, const plan::ContentFinder& finder,
                      const OpenCapture* capture, Preparation& preparation);

}  // namespace warpmeter::worker
