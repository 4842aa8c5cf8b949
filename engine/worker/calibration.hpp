#pragma once

#include "measure/gpu.hpp"
#include "worker/resources.hpp"

/// A GPU's own scale, measured once and kept in the user's cache for each GPU and driver.
namespace warpmeter::worker {

std::optional<Calibration> stored_calibration(const Device& device);

/// Measures it, with the method's timer and counters, and stores it. Nothing where a kernel fails or the GPU is slowed.
std::optional<Calibration> calibrate(Resources& resources, measure::Gpu& gpu, const Method& method,
                                     std::span<const std::string> extra_metrics, const Link& link);

}  // namespace warpmeter::worker
