// The driver loads this library into the user's program, as CUDA_INJECTION64_PATH tells it to.
#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <utility>

#include "capture/inject/recorder.hpp"
#include "os/files.hpp"

namespace warpmeter::capture {
namespace {

void on_resource(Recorder& recorder, CUpti_CallbackId id, const CUpti_ResourceData& data) {
  const auto* module = static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED)
    recorder.code().loaded(module->moduleId, {module->pCubin, module->cubinSize});
  if (id == CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING) recorder.code().unloading(module->moduleId);
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) recorder.context_ends();
}

std::optional<Recorder::Pending> on_entry(Recorder& recorder, const CUpti_CallbackData& data) {
  const std::string_view function = data.functionName;
  if (function.starts_with("cuModuleLoad")) recorder.code().name_last(nullptr);
  if (function.starts_with("cuGraphLaunch")) {
    const auto& params = *static_cast<const cuGraphLaunch_params*>(data.functionParams);
    std::vector<LaunchCall> calls = recorder.kernels_of(params.hGraph);
    return recorder.enter(data.context, std::move(calls), true);
  }
  auto call = read_launch_call(recorder.code(), data.context, function, data.functionParams, data.symbolName);
  return call ? recorder.enter(data.context, {std::move(*call)}, false) : std::nullopt;
}

void on_driver_call(Recorder& recorder, const CUpti_CallbackData& data) {
  thread_local std::optional<Recorder::Pending> pending;
  const std::string_view function = data.functionName;
  const bool launches = function.starts_with("cuLaunch") || function.starts_with("cuGraphLaunch");
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (auto entered = pending ? std::nullopt : on_entry(recorder, data)) pending.emplace(std::move(*entered));
    return;
  }
  if (data.functionReturnValue == nullptr) return;
  const CUresult outcome = *static_cast<const CUresult*>(data.functionReturnValue);
  if (pending) {
    if (launches) recorder.leave(*std::exchange(pending, std::nullopt), outcome);
  } else if (outcome == CUDA_SUCCESS && function.starts_with("cuModuleLoad")) {
    recorder.code().name_last(**static_cast<CUmodule* const*>(data.functionParams));
  } else if (outcome == CUDA_SUCCESS || function.starts_with("cuStreamEndCapture")) {
    recorder.observe(data.context, function, data.functionParams);
  }
}

void CUPTIAPI on_callback(void* user, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  Recorder& recorder = *static_cast<Recorder*>(user);
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    // Some events, such as the end of cuInit, come with no data.
    if (data != nullptr) on_resource(recorder, id, *static_cast<const CUpti_ResourceData*>(data));
    return;
  }
  // The recorder calls the driver too.
  thread_local bool inside = false;
  if (std::exchange(inside, true)) return;
  try {
    on_driver_call(recorder, *static_cast<const CUpti_CallbackData*>(data));
  } catch (const std::exception& error) {
    recorder.note(fmt::format("A launch could not be captured: {}", error.what()));
  }
  inside = false;
}

/// A framework may have brought a CUPTI of its own, and a process can use only one.
std::string cupti_to_use(const Config& config) {
  for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
    if (::dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != nullptr) return name;
  }
  return config.cupti;
}

// Nothing here is ever destroyed: the program may call the driver from its own destructors.
void start_recording(const Config& config) {
  static const auto* const cupti = new Cupti{os::SharedLibrary(cupti_to_use(config))};
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  static auto* const recorder = new Recorder(config, *cupti, fmt::format("{:020}-{}", now, ::getpid()));
  CUpti_SubscriberHandle subscriber = nullptr;
  if (cupti->cuptiSubscribe(&subscriber, on_callback, recorder) != CUPTI_SUCCESS ||
      cupti->cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API) != CUPTI_SUCCESS ||
      cupti->cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE) != CUPTI_SUCCESS) {
    recorder->note(
        "CUPTI would not report the program's launches, as happens while another profiler has it. Switch the "
        "program's own profiler off, and see warpmeter-cli doctor.");
  }
}

}  // namespace
}  // namespace warpmeter::capture

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace warpmeter;
  // What the program has printed must survive its being killed.
  static_cast<void>(std::fflush(stdout));
  static_cast<void>(std::setvbuf(stdout, nullptr, _IONBF, 0));
  try {
    capture::start_recording(capture::decode_config(os::environment(capture::config_variable).value_or("")));
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "Warpmeter cannot capture this program: %s\n", error.what()));
  }
  return 1;
}
