#include "measure/failure.hpp"

#include <fmt/core.h>

#include "measure/driver.hpp"
#include "model/units.hpp"

namespace warpmeter::measure {
namespace {

std::string explanation(const CudaError& error) {
  switch (error.code()) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
      return "It used an illegal address. Check its indices against the counts of its buffers and its shared memory, "
             "or use a smaller launch.";
    case CUDA_ERROR_MISALIGNED_ADDRESS:
      return "It used a misaligned address. A pointer must be a multiple of its type's size: check casts such as "
             "float* to float4*.";
    case CUDA_ERROR_ASSERT:
      return "An assert in it failed. Check the arguments and the launch against what the kernel asserts.";
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
      return "It synchronises its whole grid, so all its blocks must fit on the GPU at once. Use a smaller grid, such "
             "as sm_count.";
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
      return "Its stack overflowed. Recurse less deeply, or use smaller local arrays.";
    case CUDA_ERROR_LAUNCH_TIMEOUT:
      return "The display's watchdog stopped it. Give it less work, or use a GPU that drives no screen.";
    case CUDA_ERROR_OUT_OF_MEMORY:
      return "The GPU has too little memory for it. Use smaller local arrays or variables, or close other GPU "
             "programs.";
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
      return "Its arch is machine code for another GPU. Write compute_ in place of sm_, so that it is assembled for "
             "this one.";
    default:
      return fmt::format("It failed ({}). Check its indices and its launch; compute-sanitizer can name the line.",
                         error.what());
  }
}

std::optional<std::string> side_too_long(std::string_view what, const Dim3& sides, const Dim3& largest) {
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (sides.at(i) <= largest.at(i)) continue;
    return fmt::format("The {} is {} long in {}, and this GPU allows {}. Shorten that side.", what,
                       grouped(sides.at(i)), "xyz"[i], grouped(largest.at(i)));
  }
  return std::nullopt;
}

}  // namespace

LaunchFailure failure_from(const CudaError& error, std::size_t variant) {
  // A fault sticks: every later call in the process repeats it.
  return {variant, cu().cuCtxSynchronize() == CUDA_SUCCESS ? Harm::failed : Harm::fatal, explanation(error)};
}

std::optional<std::string> refusal(const Device& device, const KernelLimits& kernel, const Shape& shape) {
  const double threads = volume(shape.block);
  if (threads > device.threads_per_block) {
    return fmt::format("The block has {} threads, and this GPU allows {}. Use a smaller block and a larger grid.",
                       number_text(threads), device.threads_per_block);
  }
  if (auto problem = side_too_long("block", shape.block, device.largest_block)) return problem;
  if (auto problem = side_too_long("grid", shape.grid, device.largest_grid)) return problem;
  if (threads > static_cast<double>(kernel.threads_per_block)) {
    return fmt::format(
        "The block has {} threads, and this kernel allows {}, by its {} registers a thread or its __launch_bounds__. "
        "Use a smaller block.",
        number_text(threads), kernel.threads_per_block, kernel.registers);
  }
  if (const std::uint64_t shared = kernel.static_shared_bytes + shape.shared_bytes;
      shared > device.shared_bytes_per_block) {
    return fmt::format("A block needs {} bytes of shared memory, and this GPU allows {}. Lower shared_bytes.",
                       grouped(shared), grouped(device.shared_bytes_per_block));
  }
  return std::nullopt;
}

}  // namespace warpmeter::measure
