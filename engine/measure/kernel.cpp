#include "measure/kernel.hpp"

#include <algorithm>

#include "ptx/kernel_traits.hpp"
#include "text/strings.hpp"

namespace warpmeter::measure {
namespace {

std::uint64_t attribute(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  check(cu().cuFuncGetAttribute(&value, which, function));
  return static_cast<std::uint64_t>(value);
}

}  // namespace

Kernel::Kernel(std::size_t variant, std::span<const CodeObject* const> objects, const Launches& launches)
    : variant_(variant) {
  constexpr std::size_t one_kernels_cubin = 1 << 20;
  try {
    for (const Launch& launch : launches) {
      const CodeObject& object = *objects[entries_.size()];
      const LoadedModule& module = modules_.try_emplace(&object, object.cubin).first->second;
      CUfunction function = module.function(launch.kernel);
      const auto known = object.kernels.find(launch.kernel);
      const CodePtr code = known == object.kernels.end() || known->second->ptx.empty() ? nullptr : known->second;
      entries_.push_back(
          {function,
           {attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS), attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)},
           code,
           module.get(),
           contains(launch.kernel, "tf32") || contains(launch.kernel, "s1688gemm") ||
               (!code && object.cubin.size() < one_kernels_cubin && contains(object.cubin, ".tf32"))});
      for (const char* routine : {"vprintf", "__assertfail"})
        prints_ = prints_ || (code ? code->mentions(routine) : contains(object.cubin, routine));
    }
  } catch (const CudaError& error) {
    throw failure_from(error, variant);
  }
}

std::vector<KernelTraits> Kernel::traits(const Launches& launches) {
  for (const Entry& entry : std::span(entries_).subspan(traits_.size())) {
    // Without PTX, an output that varies cannot be called a race.
    const KernelTraits unknown{.takes = entry.names_tf32 ? Precision::f16 : Precision::f64,
                               .approximates = true,
                               .stores_atomic_results = true};
    traits_.push_back(entry.code ? ptx::traits_of(*entry.code) : unknown);
  }
  std::vector<KernelTraits> all = traits_;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    for (std::size_t k = 0; k < launches[i].placed.size(); ++k)
      all[i].memory[{first_placed + k, 0}] = launches[i].placed[k].access;
  }
  return all;
}

std::shared_ptr<Buffer> Kernel::variable(std::size_t launch, const SymbolPlan& plan, const Helpers& helpers) {
  std::shared_ptr<Buffer>& buffer = variables_[{entry(launch).module, plan.linkage_name}];
  if (buffer && buffer->plan() == plan.buffer) return buffer;
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  const CUresult found = cu().cuModuleGetGlobal(&address, &bytes, entry(launch).module, plan.linkage_name.c_str());
  if (found == CUDA_ERROR_NOT_FOUND) return nullptr;
  // The driver may load the variables only now, and run out of memory.
  check(found);
  if (bytes != plan.buffer.bytes()) return nullptr;
  buffer = std::make_shared<Buffer>(plan, address, helpers);
  return buffer;
}

CUdeviceptr Kernel::address_of(const std::string& variable) const {
  CUdeviceptr address = 0;
  check(cu().cuModuleGetGlobal(&address, nullptr, entry(0).module, variable.c_str()));
  return address;
}

}  // namespace warpmeter::measure
