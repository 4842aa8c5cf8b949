#include "explain/bounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "isa/occupancy.hpp"
#include "isa/peaks.hpp"

namespace warpmeter::explain {
namespace {

constexpr double warp_size = 32;
constexpr double schedulers = 4;

/// The highest share of the nominal peak that a kernel reaches.
double attainable(const Calibration& gpu, Resource resource) {
  switch (resource) {
    case Resource::dram: return gpu.dram_share;
    case Resource::l2: return gpu.l2_share;
    case Resource::atomics: return gpu.atomic_share;
    default: return 1;
  }
}

class BoundsEstimator {
 public:
  BoundsEstimator(const Device& device, const Calibration& gpu, const Row& row, const Work& work)
      : device_(&device),
        row_(&row),
        work_(&work),
        ns_(row.figures.time_ns->value),
        cycles_(ns_ * 1e-9 * (row.point->timing->sm_clock_hz > 0 ? row.point->timing->sm_clock_hz : device.clock_hz)),
        started_(std::max(0.0, 1 - (gpu.launch_ns / ns_))),
        bounds_{.gpu = gpu} {}

  Bounds account() {
    const double blocks = volume(row_->point->shape.grid);
    set(Resource::launch,
        (launch_count(*row_->variant) * bounds_.gpu.launch_ns / ns_) + (blocks * bounds_.gpu.cycles_a_block / cycles_));
    bounds_.from_counters = share_of("issue_use") && share_of("sm_use");
    bounds_.busy_sms = std::max(share_of("sm_use").value_or(std::min(1.0, blocks / device_->sm_count)), 1e-3);
    if (work_->basis != Basis::listing) count_pipes();
    weigh_tensor_work();
    if (bounds_.from_counters) {
      read_units();
      read_waits();
    } else if (work_->basis != Basis::listing) {
      estimate_from_counts();
    }
    return bounds_;
  }

 private:
  [[nodiscard]] std::optional<double> share_of(const char* id) const {
    const auto percent = counter(*row_->point, id);
    return percent ? std::optional(*percent / 100) : std::nullopt;
  }

  void set(Resource resource, std::optional<double> share) {
    if (share && std::isfinite(*share))
      bounds_.shares[resource] = std::clamp(std::max(*share, bounds_.share(resource)), 0.0, 1.0);
  }

  void set_pipe(Pipe pipe, double share) {
    if (share > bounds_.share(Resource::pipe)) bounds_.pipe = pipe;
    set(Resource::pipe, share);
  }

  /// Counters say best how busy a pipe was. Counts serve for those that have no counter of their own.
  void count_pipes() {
    const PipeLoad load = load_of(*work_);
    const double sm_cycles = cycles_ * device_->sm_count * bounds_.busy_sms;
    for (const Pipe pipe : all_values<Pipe>()) {
      const auto width = pipe_width(*device_, pipe);
      if (width && (!bounds_.from_counters || pipe == Pipe::multiply || pipe == Pipe::fp16))
        set_pipe(pipe, load.at(static_cast<std::size_t>(pipe)) * warp_size / *width / sm_cycles);
    }
    if (!bounds_.from_counters) set(Resource::issue, total_of(load) / schedulers / sm_cycles);
  }

  /// Tensor instructions differ in size a thousandfold, so their operations count, and not their number.
  void weigh_tensor_work() {
    double share = 0;
    for (const auto& [type, rate] : row_->figures.ops_by_type)
      share += is_tensor(type) ? rate.share_of_peak.value_or(0) : 0;
    if (share > 0) set_pipe(Pipe::tensor, share / bounds_.busy_sms);
  }

  void read_units() {
    // These are shares of the time in which an SM had work, which for a brief kernel is not all of the launch.
    const auto while_working = [&](const char* id) { return share_of(id).value_or(0) * started_; };
    const auto on_busy_sms = [&](const char* id) { return while_working(id) / bounds_.busy_sms; };
    set(Resource::issue, while_working("issue_use"));
    for (const auto& [pipe, id] : {std::pair{Pipe::fp32, "pipe_fma"},
                                   {Pipe::logic, "pipe_alu"},
                                   {Pipe::fp64, "pipe_fp64"},
                                   {Pipe::special, "pipe_special"}})
      set_pipe(pipe, while_working(id));
    set(Resource::l1, std::max(on_busy_sms("l1_use"), while_working("pipe_memory")));
    set(Resource::constant_cache, on_busy_sms("constant_use"));
    for (const char* id : {"l2_use", "l1_link_use"}) set(Resource::l2, share_of(id));
    // L2's lookups and its data are full at different shares, and the fuller one counts.
    Calibration& gpu = bounds_.gpu;
    if (const auto lookups = share_of("l2_lookup_use");
        lookups && *lookups / gpu.l2_lookup_share > bounds_.share(Resource::l2) / gpu.l2_share) {
      bounds_.shares[Resource::l2] = std::clamp(*lookups, 0.0, 1.0);
      gpu.l2_share = gpu.l2_lookup_share;
    }
    set(Resource::atomics, share_of("atomic_use"));
    if (row_->figures.dram_bytes) set(Resource::dram, row_->figures.dram_bytes->share_of_peak);
  }

  /// A warp's cycles for each instruction are its scheduler's warps over the rate at which that issues.
  void read_waits() {
    const auto stall = [&](const char* id) { return counter(*row_->point, id).value_or(0); };
    const double resident = share_of("occupancy").value_or(0) * device_->threads_per_sm / warp_size / schedulers;
    // One counter covers waits for shared memory, for shuffles and for the special-function pipe.
    const bool uses_shared = work_->warps([](const Step& step) {
      return step.on_shared;
    }) > work_->warps([](const Step& step) { return step.pipe == Pipe::special || step.opcode == "SHFL"; });
    const double fixed =
        1 + stall("stall_dependency") + stall("stall_branch") + (uses_shared ? 0 : stall("stall_shared"));
    const double memory = stall("stall_memory") + (uses_shared ? stall("stall_shared") : 0);
    const double all = std::max(resident / std::max(*share_of("issue_use"), 1e-6), fixed + memory);
    bounds_.wait_cycles = fixed + memory;
    // Waits grow when a unit is full, and are then that unit's doing.
    const double idle = 1 - bounds_.pressure({Resource::issue, Resource::pipe, Resource::dram, Resource::l2,
                                              Resource::l1, Resource::constant_cache});
    const bool queued = bounds_.share(Resource::atomics) > 0.15;
    set(Resource::chain, queued ? 0 : std::min(fixed / all, 2 * idle) * started_);
    set(Resource::memory_latency, queued ? 0 : memory / all * idle * started_);
  }

  void estimate_from_counts() {
    const Shape& shape = row_->point->shape;
    const auto occupancy = isa::occupancy_of(*device_, *row_->code(), shape);
    const double blocks_at_once =
        std::min(volume(shape.grid), static_cast<double>(occupancy ? occupancy->blocks_per_sm : 1) * device_->sm_count);
    set(Resource::chain, total_of(load_of(*work_)) / (blocks_at_once * std::ceil(volume(shape.block) / warp_size)) *
                             bounds_.gpu.dependent_cycles / cycles_);
    const double bytes = 32 * work_->sum(&Step::turns, of(InstructionClass::global));
    // The caches served much of it if that is more than DRAM can deliver, or than one load and one store of every
    // buffer. It then says nothing about DRAM.
    const std::optional<std::uint64_t> buffers = row_->point->buffer_bytes;
    const bool is_reused = buffers && bytes > 2.1 * static_cast<double>(*buffers);
    if (const auto peak = isa::peak_dram_bytes(*device_); peak && bytes < 1e-9 * ns_ * *peak && !is_reused)
      set(Resource::dram, bytes / *peak / (ns_ * 1e-9));
  }

  const Device* device_;
  const Row* row_;
  const Work* work_;
  double ns_;
  double cycles_;
  double started_;  ///< The share of the time that is not the fixed cost of a launch.
  Bounds bounds_;
};

}  // namespace

std::string resource_label(Resource resource, Pipe pipe) {
  constexpr std::array labels{"instruction issue",
                              "",
                              "DRAM",
                              "L2",
                              "L1 and shared memory",
                              "L2's atomic units",
                              "the constant cache",
                              "waiting for earlier results",
                              "waiting for memory",
                              "starting the blocks"};
  return resource == Resource::pipe ? fmt::format("the {} pipe", name_of(pipe))
                                    : labels.at(static_cast<std::size_t>(resource));
}

double Bounds::share(Resource resource) const {
  const auto found = shares.find(resource);
  return found == shares.end() ? 0 : found->second;
}

double Bounds::pressure(Resource resource) const { return std::min(1.0, share(resource) / attainable(gpu, resource)); }

double Bounds::pressure(std::initializer_list<Resource> resources) const {
  double most = 0;
  for (const Resource resource : resources) most = std::max(most, pressure(resource));
  return most;
}

Resource Bounds::limit() const {
  const auto all = all_values<Resource>();
  return *std::ranges::max_element(all, {}, [&](Resource resource) { return pressure(resource); });
}

double Bounds::exposure(std::initializer_list<Resource> resources) const {
  // Without counters, what is not seen may be what limits it.
  const double tightest = std::max(pressure(limit()), from_counters ? 0.3 : 0.5);
  return std::clamp(((pressure(resources) / tightest) - 0.35) / 0.5, 0.0, 1.0);
}

Bounds bounds_of(const Result& result, const Row& row, const Work& work) {
  if (!result.device || result.device->sm_count == 0 || !row.figures.time_ns || !row.code()) return {};
  return BoundsEstimator(*result.device, result.method.calibration.value_or(Calibration{}), row, work).account();
}

PipeLoad load_of(const Work& work, const StepFilter& filter) {
  PipeLoad load{};
  for (const Step& step : work.steps) {
    if (!filter || filter(step)) load.at(static_cast<std::size_t>(step.pipe)) += step.warps * step.length;
  }
  return load;
}

double total_of(const PipeLoad& load) { return std::accumulate(load.begin(), load.end(), 0.0); }

std::optional<double> pipe_width(const Device& device, Pipe pipe) {
  const auto results = [&](OpsType type, double packed = 1) -> std::optional<double> {
    const auto peak = isa::peak_ops(device, type, 1);
    return peak ? std::optional(*peak / 2 / packed / device.sm_count) : std::nullopt;
  };
  if (!results(OpsType::fp32)) return std::nullopt;
  switch (pipe) {
    case Pipe::fp32: return results(OpsType::fp32);
    case Pipe::fp64: return results(OpsType::fp64);
    case Pipe::fp16: return results(OpsType::fp16, 2);
    case Pipe::multiply: return results(OpsType::int32);
    case Pipe::logic: return 64;
    case Pipe::special: return 16;
    default: return std::nullopt;
  }
}

double cycles_for(const Device& device, const PipeLoad& load) {
  double cycles = total_of(load) / schedulers;
  for (const Pipe pipe : all_values<Pipe>()) {
    if (const auto width = pipe_width(device, pipe))
      cycles = std::max(cycles, load.at(static_cast<std::size_t>(pipe)) * warp_size / *width);
  }
  return cycles;
}

}  // namespace warpmeter::explain
