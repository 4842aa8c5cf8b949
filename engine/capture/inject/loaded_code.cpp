#include "capture/inject/loaded_code.hpp"

#include <ranges>
#include <utility>

#include "capture/cubin.hpp"

namespace warpmeter::capture {
namespace {

std::weak_ptr<Cubin>& last_loaded() {
  thread_local std::weak_ptr<Cubin> cubin;
  return cubin;
}

}  // namespace

void LoadedCode::loaded(std::uint32_t module_id, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  last_loaded() = cubins_.emplace_back(std::make_shared<Cubin>(Cubin{module_id, std::string(bytes)}));
}

void LoadedCode::name_last(CUmodule module) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Cubin> cubin = std::exchange(last_loaded(), {}).lock();
  if (!cubin || module == nullptr) return;
  cubin->claimed = true;
  modules_[module] = cubin;
}

// The driver gives its handles out again.
void LoadedCode::unloading(std::uint32_t module_id) {
  const std::scoped_lock lock(mutex_);
  const auto is_it = [&](const std::shared_ptr<Cubin>& cubin) { return cubin && cubin->module_id == module_id; };
  std::erase_if(cubins_, is_it);
  std::erase_if(modules_, [&](const auto& entry) { return is_it(entry.second); });
  std::erase_if(kernels_, [&](const auto& entry) { return is_it(entry.second->cubin); });
}

void LoadedCode::forget_handles() {
  const std::scoped_lock lock(mutex_);
  kernels_.clear();
  modules_.clear();
}

// A library's modules are loaded at their first launch, with no handle to tell them by. So the latest cubin that has
// the kernel, and belongs to no other module, is this one's.
std::shared_ptr<Cubin> LoadedCode::cubin_of(const LoadedKernel& kernel) {
  std::shared_ptr<Cubin>& known = modules_[kernel.module];
  if (known && has_kernel(known->bytes, kernel.symbol)) return known;
  for (const bool claimed : {false, true}) {
    for (const std::shared_ptr<Cubin>& cubin : std::views::reverse(cubins_)) {
      if (cubin->claimed != claimed || !has_kernel(cubin->bytes, kernel.symbol)) continue;
      cubin->claimed = true;
      return known = cubin;
    }
  }
  return nullptr;
}

std::shared_ptr<const LoadedKernel> LoadedCode::kernel(CUcontext context, CUfunction handle, const char* symbol) {
  if (const std::scoped_lock lock(mutex_); kernels_.contains({context, handle})) {
    const auto& known = kernels_.at({context, handle});
    if (symbol == nullptr || known->symbol == symbol) return known;
  }
  LoadedKernel kernel{.function = handle};
  if (cu().cuFuncGetModule(&kernel.module, handle) != CUDA_SUCCESS &&
      cu().cuKernelGetFunction(&kernel.function, reinterpret_cast<CUkernel>(handle)) == CUDA_SUCCESS)
    cu().cuFuncGetModule(&kernel.module, kernel.function);
  if (symbol == nullptr && cu().cuFuncGetName != nullptr) cu().cuFuncGetName(&symbol, kernel.function);
  kernel.symbol = symbol == nullptr ? "" : symbol;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  while (cu().cuFuncGetParamInfo != nullptr &&
         cu().cuFuncGetParamInfo(kernel.function, kernel.parameters.size(), &offset, &bytes) == CUDA_SUCCESS)
    kernel.parameters.push_back({static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes)});

  const std::scoped_lock lock(mutex_);
  kernel.cubin = cubin_of(kernel);
  if (kernel.cubin && kernel.cubin->id == 0) kernel.cubin->id = os::page_id(kernel.cubin->bytes);
  return kernels_[{context, handle}] = std::make_shared<const LoadedKernel>(std::move(kernel));
}

}  // namespace warpmeter::capture
