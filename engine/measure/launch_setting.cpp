#include "measure/launch_setting.hpp"

#include <algorithm>
#include <cstring>

#include "measure/address_space.hpp"
#include "measure/saved_bytes.hpp"

namespace warpmeter::measure {
namespace {

template <class T>
T from_bytes(const std::vector<std::uint8_t>& bytes) {
  T value{};
  std::copy_n(bytes.begin(), std::min(sizeof value, bytes.size()), reinterpret_cast<std::uint8_t*>(&value));
  return value;
}

std::size_t context_limit(CUlimit which) {
  std::size_t value = 0;
  check(cu().cuCtxGetLimit(&value, which));
  return value;
}

std::shared_ptr<CUarray_st> array_of(const Texture& texture) {
  const auto shape = from_bytes<CUDA_ARRAY3D_DESCRIPTOR>(texture.array);
  CUarray made = nullptr;
  check(cu().cuArray3DCreate(&made, &shape));
  std::shared_ptr<CUarray_st> array(made, cu().cuArrayDestroy);
  const std::size_t rows = std::max<std::size_t>(shape.Height, 1);
  const std::size_t layers = std::max<std::size_t>(shape.Depth, 1);
  const std::string texels =
      pages_of(texture.texels.capture).read(texture.texels.pages, 0, texture.row_bytes * rows * layers);
  const CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                           .srcHost = texels.data(),
                           .srcPitch = texture.row_bytes,
                           .srcHeight = rows,
                           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                           .dstArray = made,
                           .WidthInBytes = texture.row_bytes,
                           .Height = rows,
                           .Depth = layers};
  check(cu().cuMemcpy3D(&copy));
  return array;
}

}  // namespace

LaunchSetting::LaunchSetting(LaunchAttributes attributes, bool cooperative, CUfunction function)
    : attributes_(std::move(attributes)), cooperative_(cooperative) {
  constexpr double portable_cluster = 8;
  if (attributes_.carveout >= 0)
    check(cu().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, attributes_.carveout));
  if (volume(attributes_.cluster) > portable_cluster)
    check(cu().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
  std::ranges::sort(attributes_.textures, {}, &Texture::handle);
  for (const Texture& texture : attributes_.textures) {
    auto resource = from_bytes<CUDA_RESOURCE_DESC>(texture.resource);
    if (resource.resType == CU_RESOURCE_TYPE_ARRAY)
      resource.res.array.hArray = arrays_.emplace_back(array_of(texture)).get();
    textures_.emplace_back(resource, from_bytes<CUDA_TEXTURE_DESC>(texture.sampling));
  }
}

// The driver hands out the lowest free handle, so copies of a texture fill the places below its own.
LaunchSetting::Active::Active(const LaunchSetting& setting) {
  constexpr std::size_t most_textures = 1 << 16;
  const LaunchAttributes& attributes = setting.attributes_;
  for (std::size_t i = 0; i < attributes.textures.size(); ++i) {
    CUtexObject handle = 0;
    while (handle < attributes.textures[i].handle && undo_.size() < most_textures) {
      check(cu().cuTexObjectCreate(&handle, &setting.textures_[i].first, &setting.textures_[i].second, nullptr));
      undo_.emplace_back(nullptr, [handle](void*) { cu().cuTexObjectDestroy(handle); });
    }
    if (handle != attributes.textures[i].handle) throw CudaError(CUDA_ERROR_INVALID_HANDLE);
  }
  if (!attributes.window) return;
  // No flush evicts persisting lines, so they must not outlast the launch.
  undo_.emplace_back(nullptr, [usual = context_limit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE)](void*) {
    cu().cuCtxResetPersistingL2Cache();
    cu().cuCtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, usual);
  });
  check(cu().cuCtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, attributes.persisting_bytes));
}

std::vector<CUlaunchAttribute> LaunchSetting::for_the_driver() const {
  std::vector<CUlaunchAttribute> all;
  const auto add = [&](CUlaunchAttributeID id) -> CUlaunchAttributeValue& {
    return all.emplace_back(CUlaunchAttribute{id}).value;
  };
  if (cooperative_) add(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
  if (const Dim3& cluster = attributes_.cluster; volume(cluster) > 0) {
    add(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {
        static_cast<unsigned>(cluster[0]), static_cast<unsigned>(cluster[1]), static_cast<unsigned>(cluster[2])};
    add(CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE).clusterSchedulingPolicyPreference =
        static_cast<CUclusterSchedulingPolicy>(attributes_.cluster_policy);
  }
  if (const auto& window = attributes_.window) {
    add(CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW).accessPolicyWindow = {
        std::bit_cast<void*>(window->address), window->bytes, static_cast<float>(window->hit_ratio),
        static_cast<CUaccessProperty>(window->on_hit), static_cast<CUaccessProperty>(window->on_miss)};
  }
  return all;
}

bool apply_limits(const ContextLimits& limits) {
  const bool deeper = limits.stack > context_limit(CU_LIMIT_STACK_SIZE);
  const bool other_heap = limits.heap != 0 && limits.heap != context_limit(CU_LIMIT_MALLOC_HEAP_SIZE);
  // The heap's size is fixed once a kernel has used it.
  if ((deeper && cu().cuCtxSetLimit(CU_LIMIT_STACK_SIZE, limits.stack) != CUDA_SUCCESS) ||
      (other_heap && cu().cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, limits.heap) != CUDA_SUCCESS))
    throw NeedsFreshProcess("the driver refuses its stack or heap size");
  return deeper || other_heap;
}

}  // namespace warpmeter::measure
