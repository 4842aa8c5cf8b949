#include "capture/inject/launch_call.hpp"

#include <cupti.h>

#include <cstring>
#include <span>

namespace warpmeter::capture {
namespace {

std::uint64_t limit_of(CUlimit which) {
  std::size_t value = 0;
  cu().cuCtxGetLimit(&value, which);
  return value;
}

int function_attribute(const LoadedKernel& kernel, CUfunction_attribute which) {
  int value = 0;
  cu().cuFuncGetAttribute(&value, which, kernel.function);
  return value;
}

/// The others, such as a priority, change nothing for a launch that runs alone.
void take_attribute(CUlaunchAttributeID id, const CUlaunchAttributeValue& value, CapturedLaunch& launch) {
  LaunchAttributes& attributes = launch.attributes;
  if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) launch.cooperative = value.cooperative != 0;
  if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
    attributes.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
  if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE)
    attributes.cluster_policy = value.clusterSchedulingPolicyPreference;
  if (id == CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
    attributes.carveout = static_cast<int>(value.sharedMemCarveout);
  if (id != CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW || value.accessPolicyWindow.num_bytes == 0) return;
  const CUaccessPolicyWindow& window = value.accessPolicyWindow;
  attributes.window = {reinterpret_cast<std::uint64_t>(window.base_ptr), window.num_bytes, window.hitRatio,
                       window.hitProp, window.missProp};
  attributes.persisting_bytes = limit_of(CU_LIMIT_PERSISTING_L2_CACHE_SIZE);
}

void take_arguments(void* const* each, void* const* extra, CapturedLaunch& launch) {
  for (std::size_t i = 0; each != nullptr && i < launch.parameters.size(); ++i) {
    const auto [offset, bytes] = launch.parameters[i];
    launch.arguments.resize(offset + bytes);
    std::memcpy(&launch.arguments[offset], each[i], bytes);
  }
  const std::uint8_t* packed = nullptr;
  std::size_t packed_bytes = 0;
  for (; each == nullptr && extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    // NOLINTBEGIN(performance-no-int-to-ptr): the driver's keys are numbers cast to pointers.
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) packed = static_cast<const std::uint8_t*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) packed_bytes = *static_cast<const std::size_t*>(extra[1]);
    // NOLINTEND(performance-no-int-to-ptr)
  }
  if (packed != nullptr) launch.arguments.assign(packed, packed + packed_bytes);
  std::erase_if(launch.parameters, [&](ParameterPlace at) { return at.offset + at.bytes > launch.arguments.size(); });
}

/// `sizes` is any of the driver's structs that spell out a launch.
template <class Sizes>
LaunchCall call_of(std::shared_ptr<const LoadedKernel> kernel, const Sizes& sizes, void* const* each,
                   void* const* extra) {
  CapturedLaunch launch{.symbol = kernel->symbol,
                        .cubin = kernel->cubin ? kernel->cubin->id : 0,
                        .grid = {sizes.gridDimX, sizes.gridDimY, sizes.gridDimZ},
                        .block = {sizes.blockDimX, sizes.blockDimY, sizes.blockDimZ},
                        .shared_bytes = sizes.sharedMemBytes,
                        .parameters = kernel->parameters};
  take_arguments(each, extra, launch);
  launch.attributes.carveout = function_attribute(*kernel, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
  if (!kernel->cubin) launch.refusal = "CUPTI did not hand over its machine code. Update the driver.";
  if (cu().cuFuncGetParamInfo == nullptr)
    launch.refusal = "this driver does not tell a kernel's parameters. Install driver 550 or later.";
  return {std::move(kernel), nullptr, std::move(launch)};
}

}  // namespace

std::optional<LaunchCall> read_launch_call(LoadedCode& code, CUcontext context, std::string_view function,
                                           const void* parameters, const char* symbol) {
  // The _ptsz forms take the same parameters, and by stream 0 mean the thread's own.
  const bool per_thread = function.ends_with("_ptsz");
  function = function.substr(0, function.find('_'));
  std::optional<LaunchCall> call;
  std::span<const CUlaunchAttribute> attributes;
  const auto read = [&](const auto& params, const auto& sizes, void* const* extra) {
    call = call_of(code.kernel(context, params.f, symbol), sizes, params.kernelParams, extra);
    call->stream = per_thread && sizes.hStream == nullptr ? CU_STREAM_PER_THREAD : sizes.hStream;
  };
  if (function == "cuLaunchKernel") {
    const auto& params = *static_cast<const cuLaunchKernel_params*>(parameters);
    read(params, params, params.extra);
  } else if (function == "cuLaunchCooperativeKernel") {
    const auto& params = *static_cast<const cuLaunchCooperativeKernel_params*>(parameters);
    read(params, params, nullptr);
    call->launch.cooperative = true;
  } else if (function == "cuLaunchKernelEx") {
    const auto& params = *static_cast<const cuLaunchKernelEx_params*>(parameters);
    read(params, *params.config, params.extra);
    attributes = {params.config->attrs, params.config->numAttrs};
  } else {
    return std::nullopt;
  }
  CUlaunchAttributeValue window{};
  if (cu().cuStreamGetAttribute(call->stream, CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, &window) == CUDA_SUCCESS)
    take_attribute(CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, window, call->launch);
  for (const CUlaunchAttribute& each : attributes) take_attribute(each.id, each.value, call->launch);
  return call;
}

std::vector<LaunchCall> kernels_of_graph(LoadedCode& code, CUcontext context, CUgraph graph) {
  std::size_t count = 0;
  cu().cuGraphGetNodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count == 0 || cu().cuGraphGetNodes(graph, nodes.data(), &count) != CUDA_SUCCESS) return {};
  std::vector<LaunchCall> calls;
  for (CUgraphNode node : nodes) {
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
    CUDA_KERNEL_NODE_PARAMS params{};
    if (cu().cuGraphNodeGetType(node, &type) != CUDA_SUCCESS || type != CU_GRAPH_NODE_TYPE_KERNEL ||
        cu().cuGraphKernelNodeGetParams(node, &params) != CUDA_SUCCESS)
      continue;
    CUfunction handle = params.func != nullptr ? params.func : reinterpret_cast<CUfunction>(params.kern);
    calls.push_back(call_of(code.kernel(context, handle, nullptr), params, params.kernelParams, params.extra));
    for (const CUlaunchAttributeID id : {CU_LAUNCH_ATTRIBUTE_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                         CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW}) {
      CUlaunchAttributeValue value{};
      if (cu().cuGraphKernelNodeGetAttribute(node, id, &value) == CUDA_SUCCESS)
        take_attribute(id, value, calls.back().launch);
    }
  }
  return calls;
}

void add_resources(const LoadedKernel& kernel, CapturedLaunch& launch) {
  const auto figure = [&](CUfunction_attribute which) {
    return static_cast<std::uint32_t>(function_attribute(kernel, which));
  };
  launch.registers = figure(CU_FUNC_ATTRIBUTE_NUM_REGS);
  launch.stack_bytes = figure(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  launch.static_shared_bytes = figure(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  launch.attributes.limits = {limit_of(CU_LIMIT_STACK_SIZE), limit_of(CU_LIMIT_MALLOC_HEAP_SIZE)};
  if (volume(launch.attributes.cluster) == 0) {
    launch.attributes.cluster = {figure(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
                                 figure(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
                                 figure(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)};
  }
}

}  // namespace warpmeter::capture
