#pragma once

namespace warpmeter::test {

/// Kernels whose PTX is hard to cut into blocks. Each takes a zero for every thread.
constexpr const char* awkward_kernels = R"cuda(
#include <cuda_fp16.h>

__device__ __noinline__ int triple(int x) { return 3 * x; }
__device__ __noinline__ int halve(int x) { return x / 2; }
__device__ int (*const steps[])(int) = {triple, halve};
__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void calls(int* out) {
  out[threadIdx.x] = steps[(threadIdx.x + out[threadIdx.x]) & 1](threadIdx.x) + fibonacci(threadIdx.x & 3);
  if (out[threadIdx.x] < 0) printf("never; {\n");
}

__global__ void assembly(int* out) {
  int n = out[threadIdx.x];
  asm volatile(
      "{ .reg .pred p; /* not; a: statement { */ again: add.s32 %0, %0, 1;\n"
      "setp.lt.s32 p, %0,\n 5; @p bra again; // nor; this {\n"
      "setp.lt.u32 p, %1, 8;\n"
      "@!p xor.b32 %0, %0, 1; }"
      : "+r"(n)
      : "r"(threadIdx.x));
  asm volatile("{ places: .branchtargets one, two;\nbrx.idx %1, places;\none: sub.s32 %0, %0, 1;\ntwo: }"
               : "+r"(n)
               : "r"(threadIdx.x & 1));
  if (threadIdx.x == 31) asm volatile("exit;");
  out[threadIdx.x] = __hadd(__int2half_rn(n), __half(1));
}

__global__ void __launch_bounds__(1024, 2) together(int* out) {
  __shared__ int sums[32];
  int sum = out[threadIdx.x] + 1;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (sums[0] != 32) __trap();
  out[threadIdx.x] = sum;
}

// It needs nearly all the registers that a block of 1,024 threads can have.
__global__ void crowded(int* out) {
  volatile int* word = out + threadIdx.x;
  int kept[56];
#pragma unroll
  for (int& each : kept) each = *word;
#pragma unroll 1
  for (int i = 0; i < kept[0]; ++i) *word = i;
#pragma unroll
  for (int each : kept) *word = each;
}
)cuda";

}  // namespace warpmeter::test
