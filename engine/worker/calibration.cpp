#include "worker/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "formats/calibration_file.hpp"
#include "formats/experiment_file.hpp"
#include "formats/result_check.hpp"
#include "isa/peaks.hpp"
#include "os/embedded_file.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "os/trace.hpp"
#include "stats/interval.hpp"
#include "worker/cut_variant.hpp"

namespace warpmeter {
std::span<const os::EmbeddedFile> calibration_files();
}

namespace warpmeter::worker {
namespace {

/// In the order of calibration.toml.
enum Yardstick : std::uint8_t { one_block, many_blocks, chain, chase, dram, l2, l2_lookups, atomics };

std::filesystem::path file_of(const Device& device) {
  return os::user_folder("XDG_CACHE_HOME", ".cache") / "calibrations" /
         fmt::format("{}-{}.json", measure::device_uuid(device.ordinal), measure::driver_version());
}

protocol::Request request_for(const Device& device) {
  std::map<std::string, TextFile> files;
  for (const os::EmbeddedFile& file : calibration_files()) {
    const std::filesystem::path path(file.path);
    files[path.extension()] = {path.filename(), std::string(file.content)};
  }
  const std::uint64_t mebibytes = std::min(16 * device.l2_bytes, device.memory_bytes / 16) / os::mebibyte;
  return {.experiment = parse_bundle(files.at(".toml"), {files.at(".cu")}),
          .options = {.set = {{"dram_bytes", std::to_string(std::max<std::uint64_t>(mebibytes, 128) * os::mebibyte)},
                              {"cached_bytes", std::to_string(device.l2_bytes / 4)}}}};
}

class Calibrator final : private measure::Supervisor {
 public:
  Calibrator(measure::Gpu& gpu, const Preparation& preparation, const Link& link) : gpu_(&gpu), link_(&link) {
    for (const PreparedVariant& variant : preparation.variants) {
      if (variant.code.empty() || variant.launches.front().empty()) throw SetupError("it cannot be launched");
      loaded_.emplace_back(measure::JobContext{&gpu.device(), &gpu.helpers(), &gpu.pool(), this, Cache::cold},
                           jobs_.size(), std::array{variant.code.front().object.get()}, variant.launches.front());
      jobs_.emplace_back(loaded_.back().job).warm_up();
    }
  }

  std::optional<Calibration> from_times(Timer timer) {
    constexpr double chained = 256 * 256;
    constexpr double chased = 1024;
    const Device& device = gpu_->device();
    const std::vector<double> ns = median_times(timer);
    const double hz = gpu_->helpers().read_clock().sm_hz;
    if (ns.empty() || hz < least_normal_clock(device)) return std::nullopt;
    const auto net_ns = [&](Yardstick kernel) { return ns[kernel] - ns[one_block]; };
    Calibration found{.launch_ns = ns[one_block],
                      .cycles_a_block = 1e-9 * net_ns(many_blocks) * hz / volume(jobs_[many_blocks].shape(0).grid),
                      .dependent_cycles = 1e-9 * net_ns(chain) * hz / chained,
                      .dram_latency_ns = net_ns(chase) / chased};
    if (const auto peak = isa::peak_dram_bytes(device))
      found.dram_share = std::min(1.0, jobs_[dram].shape(0).params.at("dram_bytes") / (1e-9 * ns[dram]) / *peak);
    return found;
  }

  void add_counters(Calibration& found, std::span<const std::string> extra_metrics) {
    const measure::CounterConfig config =
        gpu_->counter_config({.detailed = true}, {extra_metrics.begin(), extra_metrics.end()}).get();
    auto counters = measure::RangeProfiler(gpu_->cupti(), gpu_->context()).count(std::span(jobs_).subspan(l2), config);
    const auto read = [&](double& share, Yardstick kernel, std::initializer_list<const char*> ids) {
      double percent = 0;
      for (const char* id : ids) percent = std::max(percent, counters[kernel - l2].front()[id]);
      if (percent > 0) share = std::min(1.0, percent / 100);
    };
    read(found.l2_share, l2, {"l2_use", "l1_link_use", "l2_lookup_use"});
    read(found.l2_lookup_share, l2_lookups, {"l2_lookup_use"});
    read(found.atomic_share, atomics, {"atomic_use"});
    found.with_counters = true;
  }

 private:
  void begin_launch(std::size_t /*variant*/, double /*slowdown*/) override { link_->check_cancelled(); }
  void end_launch() noexcept override {}

  /// None where the timer lost them.
  std::vector<double> median_times(Timer timer) {
    constexpr int rounds = 15;
    const std::unique_ptr<measure::Stopwatch> stopwatch = gpu_->stopwatch(timer);
    std::vector<double> medians;
    for (measure::Job& job : jobs_) {
      std::vector<double> samples;
      for (const measure::LaunchTimes& times : stopwatch->time(std::vector(rounds, &job)))
        samples.push_back(times.front());
      if (samples.empty()) return {};
      medians.push_back(stats::median(samples));
    }
    return medians;
  }

  measure::Gpu* gpu_;
  const Link* link_;
  std::list<LoadedJob> loaded_;
  std::vector<measure::Job> jobs_;
};

}  // namespace

std::optional<Calibration> stored_calibration(const Device& device) { return load_calibration(file_of(device)); }

std::optional<Calibration> calibrate(Resources& resources, measure::Gpu& gpu, const Method& method,
                                     std::span<const std::string> extra_metrics, const Link& link) try {
  const os::Span span("calibrating");
  link.send(protocol::Progress{"Calibrating this GPU, once", 0.9});
  const Link silent{[](const protocol::Event&) {}, link.leave, link.cancelled};
  const Device& device = gpu.device();
  const Preparation preparation = prepare(resources, request_for(device), device, device.arch(), silent);
  Calibrator calibrator(gpu, preparation, link);
  std::optional<Calibration> found = calibrator.from_times(method.timer);
  if (found && !method.counters_missing) calibrator.add_counters(*found, extra_metrics);
  if (!found || !is_possible_calibration(*found)) return std::nullopt;
  // A coarser timer adds its own cost to a launch, which would not hold for later runs.
  if (method.timer == Timer::activity) save_calibration(*found, file_of(device));
  return found;
} catch (const std::runtime_error&) {
  return std::nullopt;  // The run's own figures stand, and the next run tries again.
}

}  // namespace warpmeter::worker
