// Each warp, or each four for wgmma, makes `trips` multiply-adds of one shape.
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>

#define MMA_KERNEL(name, T, constraint, instruction)                                                   \
  __global__ void name(const unsigned* in, T* out, int trips) {                                        \
    T c[4] = {};                                                                                       \
    const unsigned a = in[threadIdx.x];                                                                \
    for (int i = 0; i < trips; ++i)                                                                    \
      asm volatile("mma.sync.aligned." instruction " {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};" \
                   : constraint(c[0]), constraint(c[1]), constraint(c[2]), constraint(c[3])            \
                   : "r"(a));                                                                          \
    out[blockIdx.x * blockDim.x + threadIdx.x] = c[0] + c[1] + c[2] + c[3];                            \
  }

MMA_KERNEL(fp16, float, "+f", "m16n8k16.row.col.f32.f16.f16.f32")
MMA_KERNEL(bf16, float, "+f", "m16n8k16.row.col.f32.bf16.bf16.f32")
MMA_KERNEL(tf32, float, "+f", "m16n8k8.row.col.f32.tf32.tf32.f32")
MMA_KERNEL(int8, int, "+r", "m16n8k32.row.col.s32.s8.s8.s32")

__global__ void fp64(const unsigned* in, float* out, int trips) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 8, 8, 4, double, row_major> a;
  fragment<matrix_b, 8, 8, 4, double, col_major> b;
  fragment<accumulator, 8, 8, 4, double> c;
  fill_fragment(a, in[0]);
  fill_fragment(b, in[1]);
  fill_fragment(c, 0);
  for (int i = 0; i < trips; ++i) mma_sync(c, a, b, c);
  out[blockIdx.x * blockDim.x + threadIdx.x] = c.x[0] + c.x[1];
}

#if __CUDA_ARCH__ == 900 && defined(HOPPER)
#define WGMMA_KERNEL(name, instruction, flags)                                                          \
  __global__ void name(const unsigned* in, float* out, int trips) {                                     \
    __shared__ alignas(128) unsigned tile[2048];                                                        \
    for (int i = threadIdx.x; i < 2048; i += blockDim.x) tile[i] = in[0];                               \
    __syncthreads();                                                                                    \
    const unsigned long long matrix = __cvta_generic_to_shared(tile) >> 4 | 8ull << 16 | 16ull << 32;   \
    float c[4] = {};                                                                                    \
    for (int i = 0; i < trips; ++i) {                                                                   \
      asm volatile("wgmma.fence.sync.aligned;");                                                        \
      asm volatile("wgmma.mma_async.sync.aligned." instruction " {%0,%1,%2,%3}, %4, %4, 1, 1, 1" flags  \
                   ";"                                                                                  \
                   : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])                                     \
                   : "l"(matrix));                                                                      \
      asm volatile("wgmma.commit_group.sync.aligned;");                                                 \
      asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])); \
    }                                                                                                   \
    out[blockIdx.x * blockDim.x + threadIdx.x] = c[0] + c[1] + c[2] + c[3];                             \
  }

WGMMA_KERNEL(group_fp16, "m64n8k16.f32.f16.f16", ", 0, 0")
WGMMA_KERNEL(group_fp8, "m64n8k32.f32.e4m3.e4m3", "")
#endif

// These two widen and narrow each number in two ways that give the same bytes, and the third does not.
__global__ void scale(const __nv_fp8_e4m3* in, __nv_fp8_e5m2* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __nv_fp8_e5m2(2 * float(in[i]));
}

__global__ void scale_in_half(const __nv_fp8_e4m3* in, __nv_fp8_e5m2* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __nv_fp8_e5m2(__half(in[i]) + __half(in[i]));
}

__global__ void negate(const __nv_fp8_e4m3* in, __nv_fp8_e5m2* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __nv_fp8_e5m2(-2 * float(in[i]));
}
