#pragma once

#include <array>
#include <string_view>

#include "measure/handles.hpp"

namespace warpmeter::measure {

constexpr std::string_view helper_prefix = "warpmeter_helper_";

/// The text of helper_kernels.cu, for the caller to compile.
std::string_view helper_source();

struct ClockReading {
  double sm_hz = 0;
  double timer_step_ns = 0;
};

/// Runs the kernels of helper_kernels.cu.
class Helpers {
 public:
  Helpers(const Device& device, const std::string& cubin);

  [[nodiscard]] std::uint64_t digest(CUdeviceptr address, std::uint64_t bytes) const;
  /// One past the last byte that differs from `pattern`; 0 where none does.
  [[nodiscard]] std::uint64_t damage(CUdeviceptr address, std::uint64_t bytes, std::uint8_t pattern) const;
  [[nodiscard]] ClockReading read_clock() const;
  /// The share of that time which the GPU gave to other processes.
  [[nodiscard]] double share_lost(std::uint64_t span_ns) const;
  /// Does not wait for the GPU.
  void flush_l2() const;

 private:
  template <class... Arguments>
  void launch(CUfunction function, unsigned blocks, unsigned threads, Arguments... arguments) const;
  [[nodiscard]] std::array<std::uint64_t, 3> answer() const;
  [[nodiscard]] unsigned blocks_for(std::uint64_t bytes) const;

  unsigned sm_count_;
  unsigned full_grid_;
  std::uint64_t flush_bytes_;
  LoadedModule module_;
  CUfunction digest_ = module_.function("warpmeter_helper_digest");
  CUfunction damage_ = module_.function("warpmeter_helper_damage");
  CUfunction flush_ = module_.function("warpmeter_helper_flush");
  CUfunction clock_ = module_.function("warpmeter_helper_clock");
  CUfunction watch_ = module_.function("warpmeter_helper_watch");
  DeviceMemory answer_{3 * sizeof(std::uint64_t)};
  DeviceMemory zeros_{flush_bytes_};
};

}  // namespace warpmeter::measure
