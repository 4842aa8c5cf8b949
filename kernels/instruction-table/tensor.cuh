// One step of each tensor-core row: a warp's matrix multiply-add, whose sums are those of the step before. On a GPU that
// lacks the instruction, as many ordinary multiply-adds stand in, and the row says so.
#pragma once

#include "steps.cuh"

template <class T>
struct Sums {
  T c[4] = {};

  template <int Products>
  __device__ void by_hand(u32 a) {
#pragma unroll
    for (int i = 0; i < Products; ++i) c[i % 4] = c[i % 4] * T(a) + T(a);
  }
};

#define MMA(shape, types, sum)                                                                    \
  asm volatile("mma.sync.aligned." shape ".row.col." types                                        \
               " {%0, %1, %2, %3}, {%4, %4, %4, %4}, {%5, %5}, {%0, %1, %2, %3};"                 \
               : sum(c[0]), sum(c[1]), sum(c[2]), sum(c[3])                                       \
               : "r"(a), "r"(b))

struct TensorF16 : Sums<f32> {
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    MMA("m16n8k16", "f32.f16.f16.f32", "+f");
#else
    for (int half = 0; half < 2; ++half) {
      asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4}, {%5}, {%0, %1, %2, %3};"
                   : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                   : "r"(a), "r"(b));
    }
#endif
  }
};

struct TensorBf16 : Sums<f32> {
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    MMA("m16n8k16", "f32.bf16.bf16.f32", "+f");
#else
    by_hand<64>(a ^ b);
#endif
  }
};

struct TensorTf32 : Sums<f32> {
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    MMA("m16n8k8", "f32.tf32.tf32.f32", "+f");
#else
    by_hand<32>(a ^ b);
#endif
  }
};

struct TensorFp8 : Sums<f32> {
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 890
    MMA("m16n8k32", "f32.e4m3.e4m3.f32", "+f");
#else
    by_hand<128>(a ^ b);
#endif
  }
};

struct TensorInt8 : Sums<u32> {
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    MMA("m16n8k32", "s32.s8.s8.s32", "+r");
#else
    for (int quarter = 0; quarter < 4; ++quarter) {
      asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                   : "+r"(c[quarter % 2 * 2]), "+r"(c[quarter % 2 * 2 + 1])
                   : "r"(a), "r"(b));
    }
#endif
  }
};

struct TensorF64 : Sums<f64> {
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(c[0]), "+d"(c[1])
                 : "d"(__hiloint2double(a, b)), "d"(__hiloint2double(b, a)));
#else
    by_hand<8>(a ^ b);
#endif
  }
};
