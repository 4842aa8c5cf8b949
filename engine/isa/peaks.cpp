#include "isa/peaks.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace warpmeter::isa {
namespace {

/// Multiply-add results a clock an SM, from the CUDA programming guide's table of throughputs. 0 is unknown.
struct Rates {
  int capability;
  int fp32;
  int fp64;
  int fp16;
  int int32;
};

constexpr std::array rates{
    Rates{60, 64, 32, 128, 0},  Rates{61, 128, 4, 2, 0},    Rates{70, 64, 32, 128, 64}, Rates{75, 64, 2, 128, 64},
    Rates{80, 64, 32, 256, 64}, Rates{86, 128, 2, 128, 64}, Rates{89, 128, 2, 128, 64}, Rates{90, 128, 64, 256, 64},
    Rates{100, 128, 64, 0, 64}, Rates{120, 128, 2, 0, 0},
};

/// Dense operations a clock an SM, a multiply-add as two, in the order of OpsType. 0 is absent or unknown. A GeForce
/// with FP32 sums reaches half of the first four.
struct TensorRates {
  int capability;
  std::array<int, 6> ops;
  bool certain = false;
};

constexpr std::array tensor_rates{
    TensorRates{75, {1024, 0, 0, 0, 2048, 0}},
    TensorRates{80, {2048, 2048, 1024, 0, 4096, 128}, true},
    TensorRates{86, {1024, 1024, 512, 0, 2048, 0}},
    TensorRates{89, {1024, 1024, 512, 2048, 2048, 0}},
    TensorRates{90, {4096, 4096, 2048, 8192, 8192, 256}, true},
    TensorRates{100, {8192, 8192, 4096, 16384, 16384, 128}},
    TensorRates{120, {1024, 1024, 512, 2048, 2048, 0}},
};

int tensor_ops_a_clock(const Device& device, OpsType type) {
  const auto* row = std::ranges::find(tensor_rates, device.capability, &TensorRates::capability);
  if (row == tensor_rates.end() || type == OpsType::tensor) return 0;
  const int ops = row->ops.at(static_cast<std::size_t>(type) - static_cast<std::size_t>(OpsType::tensor_fp16));
  // FP16 may be summed in FP16, at the full rate. The other two never are.
  const bool halved =
      contains(device.name, "GeForce") && (type == OpsType::tensor_bf16 || type == OpsType::tensor_tf32);
  return halved ? ops / 2 : ops;
}

int results_a_clock(const Rates& row, OpsType type) {
  switch (type) {
    case OpsType::fp32: return row.fp32;
    case OpsType::fp64: return row.fp64;
    case OpsType::fp16: return row.fp16;
    case OpsType::int32: return row.int32;
    default: return 0;
  }
}

}  // namespace

std::optional<double> peak_ops(const Device& device, OpsType type, double clock_hz) {
  const auto* row = std::ranges::find(rates, device.capability, &Rates::capability);
  if (row == rates.end()) return std::nullopt;
  const double a_clock = is_tensor(type) ? tensor_ops_a_clock(device, type) : 2 * results_a_clock(*row, type);
  const double peak = a_clock * device.sm_count * clock_hz;
  return peak > 0 ? std::optional(peak) : std::nullopt;
}

bool is_peak_certain(const Device& device, OpsType type) {
  const auto* row = std::ranges::find(tensor_rates, device.capability, &TensorRates::capability);
  return !is_tensor(type) || (row != tensor_rates.end() && row->certain);
}

bool converts_in_fp64_pipe(int capability) {
  const auto* row = std::ranges::find(rates, capability, &Rates::capability);
  return row != rates.end() && row->fp64 < 16;
}

std::optional<double> peak_dram_bytes(const Device& device) {
  // Two transfers a clock.
  const double peak = 2 * device.memory_clock_hz * device.memory_bus_bits / 8;
  return peak > 0 ? std::optional(peak) : std::nullopt;
}

}  // namespace warpmeter::isa
