#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "capture/inject/driver.hpp"
#include "capture/recording.hpp"

namespace warpmeter::capture {

struct Cubin {
  std::uint32_t module_id = 0;
  std::string bytes;
  bool claimed = false;  ///< By a module handle.
  os::PageId id = 0;     ///< Known once one of its kernels is launched.
};

struct LoadedKernel {
  std::string symbol;
  CUfunction function = nullptr;
  CUmodule module = nullptr;
  std::shared_ptr<Cubin> cubin;  ///< Null where it is not known.
  std::vector<ParameterPlace> parameters;
};

/// Knows which machine code each of the program's kernel handles stands for. Safe to call from any thread, and from
/// within its own calls to the driver, which may load a module.
class LoadedCode {
 public:
  void loaded(std::uint32_t module_id, std::string_view bytes);
  /// The module that this thread has just loaded has this handle.
  void name_last(CUmodule module);
  void unloading(std::uint32_t module_id);
  void forget_handles();

  /// `handle` may be a CUkernel, as the runtime's are. `symbol` may be null.
  std::shared_ptr<const LoadedKernel> kernel(CUcontext context, CUfunction handle, const char* symbol);

 private:
  std::shared_ptr<Cubin> cubin_of(const LoadedKernel& kernel);

  std::mutex mutex_;
  std::vector<std::shared_ptr<Cubin>> cubins_;
  std::map<CUmodule, std::shared_ptr<Cubin>> modules_;
  std::map<std::pair<CUcontext, CUfunction>, std::shared_ptr<const LoadedKernel>> kernels_;
};

}  // namespace warpmeter::capture
