#include "worker/tasks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "compile/nvrtc.hpp"
#include "measure/gpu.hpp"
#include "os/files.hpp"
#include "os/trace.hpp"
#include "plan/shape.hpp"
#include "text/strings.hpp"
#include "worker/calibration.hpp"
#include "worker/cutting.hpp"
#include "worker/gpu_lock.hpp"

namespace warpmeter::worker {
namespace {

Method first_method(const RunOptions& options, const Device& device) {
  Method method{.timer = options.timer, .calibration = stored_calibration(device)};
  if (!options.counters)
    method.counters_missing = "Counters were switched off for this run. Switch them on, or leave out --no-counters.";
  return method;
}

std::string default_arch(const RunOptions& options) {
  try {
    return measure::describe_device(options.device).arch();
  } catch (const SetupError&) {
    return "sm_90";
  }
}

void check_arch(const Resources& resources, const std::string& arch) {
  if (!resources.toolkit().nvrtc) return;
  const std::vector<std::string> known = compile::nvrtc_archs(resources.toolkit());
  const std::string plain = arch.substr(0, arch.find_last_not_of("af") + 1);
  if (is_arch(arch) && std::ranges::find(known, plain) != known.end()) return;
  throw InputError(fmt::format("CUDA {} cannot compile for {}. Choose one of {}.",
                               compile::nvrtc_version(resources.toolkit()), in_quotes(arch), joined(known, ", ")));
}

void host_program(measure::Gpu& gpu, const Preparation& preparation, const Link& link, protocol::Resume resume) try {
  std::vector<const Launch*> all;
  for (const PreparedVariant& variant : preparation.variants) {
    for (const Launch& launch : std::views::join(variant.launches)) all.push_back(&launch);
  }
  gpu.host_program(all);
} catch (const measure::NeedsFreshProcess& obstacle) {
  if (++resume.attempts < most_attempts) link.leave(protocol::Restart{resume});
  throw SetupError(fmt::format("The program cannot be replayed: {}. Capture its launches again.", obstacle.what()));
}

void calibrate_once(Resources& resources, measure::Gpu& gpu, Result& result, const Link& link) {
  Method& method = result.method;
  const bool is_complete = method.calibration && (method.calibration->with_counters || method.counters_missing);
  if (is_complete || method.other_load || is_table(result.experiment)) return;
  if (const auto found = calibrate(resources, gpu, method, result.options.extra_metrics, link)) {
    method.calibration = found;
    link.send(protocol::MethodKnown{method});
  }
}

/// It goes on beside what follows.
void schedule_counters(measure::Gpu& gpu, const RunOptions& options, MetricSet wanted) try {
  if (options.counters) gpu.counter_config(wanted, options.extra_metrics);
} catch (const measure::CuptiError&) {
  return;  // The counter phase meets the same error, and reports it.
}

/// The first variant is the standard of the others' outputs, so it always runs.
void drop_repeats(Preparation& preparation, const std::set<std::string>& measured, std::set<protocol::Cell>& dropped) {
  const std::size_t points = point_count(preparation.result.axes);
  preparation.compile_through(preparation, points - 1);
  for (std::size_t point = 0; point < points; ++point) {
    std::set<std::string> seen;
    for (std::size_t i = 0; i < preparation.result.variants.size(); ++i) {
      const std::string& digest = preparation.result.variants[i].points[point].digest;
      if ((!seen.insert(digest).second || measured.contains(digest)) && i > 0) dropped.insert({i, point});
    }
  }
}

void measure_under_lock(Resources& resources, measure::Gpu& gpu, Preparation& preparation, Listings& listings,
                        const Link& link, const protocol::Resume& resume) {
  constexpr std::uint64_t kept_while_idle = 256 * os::mebibyte;
  const GpuLock gpu_lock(gpu.device(), link);
  const std::unique_ptr<measure::Gpu, void (*)(measure::Gpu*)> tidy(&gpu, [](measure::Gpu* own) {
    own->release_program();
    own->pool().limit_to(kept_while_idle);
  });
  if (resume.attempts < most_attempts) host_program(gpu, preparation, link, resume);
  const RunContext context{&gpu, &link, &preparation, &listings, &resources.counting_copies()};
  protocol::Resume end = measure_all(*gpu_backend(context), preparation.result, link, resume);
  if (resume.attempts < most_attempts && preparation.result.options.depth == Depth::full) {
    preparation.compile_through(preparation, 0);
    calibrate_once(resources, gpu, preparation.result, link);
    end.method = preparation.result.method;
    end = time_cuts(context, std::move(end));
  }
  // The successor finds no step left, so it needs no attempt at the addresses, and is warm for the next run.
  end.attempts = most_attempts;
  if (gpu.needs_restart()) link.leave(protocol::Restart{end});
}

}  // namespace

// Making a context is work for the GPU too. CUPTI's first steps fit into the wait for the first compile.
measure::Gpu& open_gpu(Resources& resources, const Device& device, const RunOptions& options, const Link& link) {
  if (resources.has_open(device)) return resources.gpu(device);
  const GpuLock gpu_lock(device, link);
  measure::Gpu& gpu = resources.gpu(device);
  if (options.depth == Depth::full) schedule_counters(gpu, options, {.detailed = true});
  return gpu;
}

void run(Resources& resources, const protocol::Request& request, const Link& link) {
  plan::check_shapes(request.experiment.parsed, request.options);
  const Device device = resources.usable_device(request.options.device);
  if (!request.resume) link.send(protocol::Progress{"Compiling", 0});
  auto compiling =
      std::async(std::launch::async, [&] { return prepare(resources, request, device, device.arch(), link); });
  measure::Gpu& gpu = open_gpu(resources, device, request.options, link);

  Preparation preparation = compiling.get();
  link.check_cancelled();

  protocol::Resume resume = request.resume.value_or(protocol::Resume{.method = first_method(request.options, device)});
  preparation.result.method = resume.method;
  preparation.result.versions.driver = measure::driver_version();
  Listings listings(preparation, link);
  if (!request.resume) link.send(protocol::Started{preparation.result});
  if (request.options.depth == Depth::screening) drop_repeats(preparation, request.measured, resume.dropped);
  if (request.options.depth == Depth::full && !is_table(request.experiment))
    schedule_counters(gpu, request.options, metrics_for(preparation.result));
  measure_under_lock(resources, gpu, preparation, listings, link, resume);
  preparation.compile_through(preparation, point_count(preparation.result.axes) - 1);
  listings.start_new();
  listings.send_all();
}

void inspect(Resources& resources, const protocol::Request& request, const Link& link) {
  const std::string arch = request.arch.empty() ? default_arch(request.options) : request.arch;
  check_arch(resources, arch);
  link.send(protocol::Progress{"Compiling", 0});
  Preparation preparation = prepare(resources, request, std::nullopt, arch, link);
  Listings listings(preparation, link);
  link.send(protocol::Started{preparation.result});
  link.send(protocol::Progress{"Disassembling", 0.5});
  listings.send_all();
}

}  // namespace warpmeter::worker
