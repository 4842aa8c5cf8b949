#pragma once

#include <cuda.h>

#include "os/shared_library.hpp"

namespace warpmeter::capture {

/// The driver that the program has loaded.
struct Driver {
  os::SharedLibrary library{"libcuda.so.1"};
  WARPMETER_IMPORT(cuCtxSynchronize);
  WARPMETER_IMPORT(cuCtxGetCurrent);
  WARPMETER_IMPORT(cuCtxGetDevice);
  WARPMETER_IMPORT(cuCtxGetLimit);
  WARPMETER_IMPORT(cuDeviceGetUuid_v2);
  WARPMETER_IMPORT(cuStreamIsCapturing);
  WARPMETER_IMPORT(cuStreamGetAttribute);
  WARPMETER_IMPORT(cuMemAlloc);
  WARPMETER_IMPORT(cuMemGetAddressRange);
  WARPMETER_IMPORT(cuPointerGetAttribute);
  WARPMETER_IMPORT(cuMemcpy);
  WARPMETER_IMPORT(cuMemcpy3D);
  WARPMETER_IMPORT(cuMemsetD8);
  WARPMETER_IMPORT(cuArray3DGetDescriptor);
  WARPMETER_IMPORT(cuModuleLoadData);
  WARPMETER_IMPORT(cuModuleGetFunction);
  WARPMETER_IMPORT(cuModuleGetGlobal);
  WARPMETER_IMPORT(cuLaunchKernel);
  WARPMETER_IMPORT(cuFuncGetModule);
  WARPMETER_IMPORT(cuFuncGetAttribute);
  WARPMETER_IMPORT(cuKernelGetFunction);
  WARPMETER_IMPORT(cuGraphGetNodes);
  WARPMETER_IMPORT(cuGraphNodeGetType);
  WARPMETER_IMPORT(cuGraphKernelNodeGetParams);
  WARPMETER_IMPORT(cuGraphKernelNodeGetAttribute);
  // Drivers before 550 lack these two.
  WARPMETER_IMPORT_IF_PRESENT(cuFuncGetParamInfo);
  WARPMETER_IMPORT_IF_PRESENT(cuFuncGetName);
};

inline const Driver& cu() {
  static const auto* const driver = new Driver;
  return *driver;
}

}  // namespace warpmeter::capture
