#pragma once

#include <optional>

#include "model/counts.hpp"
#include "model/device.hpp"

namespace warpmeter::isa {

/// Operations a second if every SM did nothing but multiply-add at this clock. Nothing for an architecture or a
/// type whose rate is not known.
std::optional<double> peak_ops(const Device& device, OpsType type, double clock_hz);

/// Whether that peak is NVIDIA's own figure. For tensor cores it is otherwise from public tables, and may depend on
/// the model of card and the type of the sums.
bool is_peak_certain(const Device& device, OpsType type);

/// Whether conversions to and from 64-bit types go through the FP64 pipe, at its rate: on GeForce and the other chips
/// with few FP64 units. Elsewhere they run at 16 results a clock, as other conversions do.
bool converts_in_fp64_pipe(int capability);

/// Bytes a second to and from the memory chips.
std::optional<double> peak_dram_bytes(const Device& device);

}  // namespace warpmeter::isa
