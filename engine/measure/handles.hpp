#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "measure/driver.hpp"

namespace warpmeter::measure {

/// Holds a device's primary context, and makes it current on this thread.
class Context {
 public:
  explicit Context(int ordinal) {
    check(cu().cuDeviceGet(&device_, ordinal));
    check_machine(cu().cuDevicePrimaryCtxRetain(&context_, device_));
    cu().cuCtxSetCurrent(context_);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() { cu().cuDevicePrimaryCtxRelease(device_); }

  [[nodiscard]] CUcontext get() const { return context_; }

 private:
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
};

class DeviceMemory {
 public:
  DeviceMemory() = default;
  explicit DeviceMemory(std::uint64_t bytes) : address_(allocate_on_device(bytes)) {}
  DeviceMemory(DeviceMemory&& other) noexcept : address_(std::exchange(other.address_, 0)) {}
  DeviceMemory& operator=(DeviceMemory&& other) noexcept {
    std::swap(address_, other.address_);
    return *this;
  }
  ~DeviceMemory() {
    if (address_ != 0) cu().cuMemFree(address_);
  }

  [[nodiscard]] CUdeviceptr get() const { return address_; }

 private:
  CUdeviceptr address_ = 0;
};

using Event = std::unique_ptr<CUevent_st, CUresult (*)(CUevent)>;

inline Event make_event() {
  CUevent event = nullptr;
  check(cu().cuEventCreate(&event, CU_EVENT_DEFAULT));
  return {event, cu().cuEventDestroy};
}

inline double nanoseconds_between(const Event& first, const Event& last) {
  float milliseconds = 0;
  check(cu().cuEventElapsedTime(&milliseconds, first.get(), last.get()));
  return std::round(1e6 * milliseconds);
}

class LoadedModule {
 public:
  explicit LoadedModule(const std::string& cubin) : module_(nullptr, cu().cuModuleUnload) {
    CUmodule module = nullptr;
    check(cu().cuModuleLoadData(&module, cubin.data()));
    module_.reset(module);
  }

  [[nodiscard]] CUmodule get() const { return module_.get(); }
  [[nodiscard]] CUfunction function(const std::string& symbol) const {
    CUfunction function = nullptr;
    check(cu().cuModuleGetFunction(&function, get(), symbol.c_str()));
    return function;
  }

 private:
  std::unique_ptr<CUmod_st, CUresult (*)(CUmodule)> module_;
};

}  // namespace warpmeter::measure
