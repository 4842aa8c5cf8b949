#include "worker/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "compile/build_log.hpp"
#include "compile/nvrtc_pool.hpp"
#include "measure/driver_errors.hpp"
#include "measure/gpu.hpp"
#include "os/errors.hpp"
#include "os/trace.hpp"
#include "text/strings.hpp"

namespace warpmeter::worker {
namespace {

compile::Hardware this_hardware() {
  compile::Hardware hardware;
  try {
    hardware.driver_version = measure::driver_version_number();
    for (const Device& device : measure::list_devices()) hardware.capabilities.push_back(device.capability);
  } catch (const SetupError&) {
    return hardware;  // Whoever needs the GPU meets the error again.
  }
  return hardware;
}

compile::Toolkit toolkit_with_helpers() {
  compile::Toolkit toolkit = compile::find_toolkit(this_hardware);
  toolkit.nvrtc_pool =
      std::make_shared<compile::NvrtcPool>(std::vector<std::string>{"/proc/self/exe", "--nvrtc"},
                                           std::clamp(std::thread::hardware_concurrency(), 2U, 16U) - 1);
  return toolkit;
}

}  // namespace

Resources::Resources(const std::filesystem::path& scratch) : modules_(toolkit_with_helpers(), scratch) {}

Resources::~Resources() = default;

void Resources::check_supported(const Device& device) const {
  if (!toolkit().nvrtc) return;
  if (const auto reason = measure::driver_too_old(measure::driver_version_number(), toolkit().version))
    throw SetupError(*reason);
  const std::vector<std::string> archs = compile::nvrtc_archs(toolkit());
  if (std::ranges::find(archs, device.arch()) != archs.end()) return;
  throw SetupError(
      fmt::format("CUDA {} cannot compile for the {} ({}). It knows {}. Install a toolkit that knows this GPU, and "
                  "set CUDA_HOME to its folder. Those before sm_75 need CUDA 12, and Blackwell 12.8 or later.",
                  compile::nvrtc_version(toolkit()), device.name, device.arch(), joined(archs, ", ")));
}

// Starting the driver is mostly waiting, so the libraries load beside it.
void Resources::start_loading() {
  if (!loading_.empty()) return;
  loading_.push_back(std::async(std::launch::async, [this] {
    const os::Span span("loading NVRTC");
    if (toolkit().nvrtc) compile::nvrtc_version(toolkit());
  }));
  loading_.push_back(std::async(std::launch::async, [this] {
    const os::Span span("loading CUPTI");
    if (toolkit().cupti) measure::load_cupti(*toolkit().cupti);
  }));
}

Device Resources::usable_device(int ordinal) {
  if (gpu_ && gpu_->device().ordinal == ordinal) return gpu_->device();
  start_loading();
  Device device = os::traced("starting the driver", [&] { return measure::describe_device(ordinal); });
  check_supported(device);
  return device;
}

void Resources::close_gpu() { gpu_.reset(); }

bool Resources::has_open(const Device& device) const { return gpu_ && gpu_->device().ordinal == device.ordinal; }

measure::Gpu& Resources::gpu(const Device& device) {
  if (has_open(device)) return *gpu_;
  const os::Span span("making a context");
  gpu_.reset();
  const auto start_compiling = [&](const std::string& text) -> measure::PendingCubin {
    const compile::Unit unit{
        .files = {{"helpers.cu", text}}, .source = "helpers.cu", .arch = device.arch(), .kept_on_disk = true};
    return [module = modules_.get(unit)] {
      const compile::Translation& translation = module.get()->translation();
      if (translation.ok()) return translation.cubin;
      throw SetupError(fmt::format("The CUDA Toolkit cannot compile for this GPU: {}. {}",
                                   compile::first_error(translation.log), compile::toolkit_remedy()));
    };
  };
  const measure::PendingCubin helpers = start_compiling(measure::helper_source());
  try {
    gpu_ = std::make_unique<measure::Gpu>(device, helpers, start_compiling(measure::check_source()), toolkit().cupti);
  } catch (const measure::CudaError& error) {
    throw SetupError(
        fmt::format("The {} cannot be opened ({}). Look in nvidia-smi for a program that holds it or its memory.",
                    device.name, error.what()));
  }
  return *gpu_;
}

}  // namespace warpmeter::worker
