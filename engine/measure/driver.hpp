#pragma once

#include <cuda.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "model/device.hpp"
#include "os/shared_library.hpp"

namespace warpmeter::measure {

/// The CUDA driver, loaded at first use so that the worker also starts where there is none.
struct Driver {
  os::SharedLibrary library;
  WARPMETER_IMPORT(cuInit);
  WARPMETER_IMPORT(cuDriverGetVersion);
  WARPMETER_IMPORT(cuGetErrorName);
  WARPMETER_IMPORT(cuGetErrorString);
  WARPMETER_IMPORT(cuDeviceGetCount);
  WARPMETER_IMPORT(cuDeviceGet);
  WARPMETER_IMPORT(cuDeviceGetName);
  WARPMETER_IMPORT(cuDeviceGetUuid_v2);
  WARPMETER_IMPORT(cuDeviceGetAttribute);
  WARPMETER_IMPORT(cuDeviceTotalMem);
  WARPMETER_IMPORT(cuDevicePrimaryCtxRetain);
  WARPMETER_IMPORT(cuDevicePrimaryCtxRelease);
  WARPMETER_IMPORT(cuCtxSetCurrent);
  WARPMETER_IMPORT(cuCtxSynchronize);
  WARPMETER_IMPORT(cuModuleLoadData);
  WARPMETER_IMPORT(cuModuleUnload);
  WARPMETER_IMPORT(cuModuleGetFunction);
  WARPMETER_IMPORT(cuModuleGetGlobal);
  WARPMETER_IMPORT(cuFuncGetAttribute);
  WARPMETER_IMPORT(cuFuncSetAttribute);
  WARPMETER_IMPORT(cuLaunchKernel);
  WARPMETER_IMPORT(cuLaunchKernelEx);
  WARPMETER_IMPORT(cuCtxGetLimit);
  WARPMETER_IMPORT(cuCtxSetLimit);
  WARPMETER_IMPORT(cuCtxResetPersistingL2Cache);
  WARPMETER_IMPORT(cuStreamCreate);
  WARPMETER_IMPORT(cuStreamDestroy);
  WARPMETER_IMPORT(cuTexObjectCreate);
  WARPMETER_IMPORT(cuTexObjectDestroy);
  WARPMETER_IMPORT(cuArray3DCreate);
  WARPMETER_IMPORT(cuArrayDestroy);
  WARPMETER_IMPORT(cuMemcpy3D);
  WARPMETER_IMPORT(cuMemAddressReserve);
  WARPMETER_IMPORT(cuMemAddressFree);
  WARPMETER_IMPORT(cuMemCreate);
  WARPMETER_IMPORT(cuMemRelease);
  WARPMETER_IMPORT(cuMemMap);
  WARPMETER_IMPORT(cuMemUnmap);
  WARPMETER_IMPORT(cuMemSetAccess);
  WARPMETER_IMPORT(cuMemAlloc);
  WARPMETER_IMPORT(cuMemFree);
  WARPMETER_IMPORT(cuMemGetInfo);
  WARPMETER_IMPORT(cuMemHostAlloc);
  WARPMETER_IMPORT(cuMemFreeHost);
  WARPMETER_IMPORT(cuMemHostGetDevicePointer);
  WARPMETER_IMPORT(cuMemcpyHtoD);
  WARPMETER_IMPORT(cuMemcpyDtoH);
  WARPMETER_IMPORT(cuMemcpyDtoD);
  WARPMETER_IMPORT(cuMemsetD8);
  WARPMETER_IMPORT(cuEventCreate);
  WARPMETER_IMPORT(cuEventDestroy);
  WARPMETER_IMPORT(cuEventRecord);
  // The headers of CUDA 13 rename this to a function that drivers before 570 lack. Every driver has the first.
  decltype(&::cuEventElapsedTime) cuEventElapsedTime =
      library.function<decltype(&::cuEventElapsedTime)>("cuEventElapsedTime");
  WARPMETER_IMPORT(cuStreamWaitValue32);
};

/// Throws SetupError when there is no driver, no GPU, or a driver that is too old.
const Driver& cu();

class CudaError : public std::runtime_error {
 public:
  explicit CudaError(CUresult code);
  [[nodiscard]] CUresult code() const { return code_; }

 private:
  CUresult code_;
};

inline void check(CUresult code) {
  if (code != CUDA_SUCCESS) throw CudaError(code);
}

/// As `check`, but throws SetupError where the machine is at fault.
void check_machine(CUresult code);

/// Throws CudaError. Under WSL it refuses what the driver would place in the host's memory.
CUdeviceptr allocate_on_device(std::uint64_t bytes);

/// 0 for an attribute that the driver does not know.
std::uint32_t device_attribute(int ordinal, CUdevice_attribute attribute);

/// Both throw SetupError.
std::vector<Device> list_devices();
Device describe_device(int ordinal);

/// In hexadecimal. It is the same in every process and container, and differs between MIG instances.
std::string device_uuid(int ordinal);

/// The newest CUDA that the driver supports, such as "13.0".
std::string driver_version();
/// The same as 13000, without starting the driver. Throws SetupError where there is none.
int driver_version_number();

}  // namespace warpmeter::measure
