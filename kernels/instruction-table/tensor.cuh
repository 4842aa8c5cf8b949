// One step of each tensor-core row: a warp's matrix multiply-add, whose sums and first factor are the sums of the step
// before. On a GPU that lacks the instruction, as many multiply-adds of another kind stand in, and the row says so.
#pragma once

#include "steps.cuh"

struct Sums {
  u32 c[4];

  __device__ explicit Sums(u32 seed) : c{seed, seed + 1, seed + 2, seed + 3} {}
  __device__ u32 digest() const { return c[0] ^ c[1] ^ c[2] ^ c[3]; }

  template <int Products>
  __device__ void by_hand(u32 a) {
#pragma unroll
    for (int i = 0; i < Products; ++i) c[i % 4] = bits_as<u32>(fmaf(bits_as<f32>(c[i % 4]), bits_as<f32>(a), 1));
  }
};

#define MMA(instruction)                                                                                            \
  asm volatile("mma.sync.aligned." instruction " {%0, %1, %2, %3}, {%0, %1, %2, %3}, {%4, %5}, {%0, %1, %2, %3};" \
               : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])                                                     \
               : "r"(a), "r"(b))

struct TensorF16 : Sums {
  using Sums::Sums;
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    MMA("m16n8k16.row.col.f32.f16.f16.f32");
#else
    for (int half = 0; half < 2; ++half) {
      asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%0, %1}, {%4}, {%0, %1, %2, %3};"
                   : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
                   : "r"(half == 0 ? a : b));
    }
#endif
  }
};

struct TensorBf16 : Sums {
  using Sums::Sums;
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    MMA("m16n8k16.row.col.f32.bf16.bf16.f32");
#else
    by_hand<64>(a ^ b);
#endif
  }
};

struct TensorTf32 : Sums {
  using Sums::Sums;
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    MMA("m16n8k8.row.col.f32.tf32.tf32.f32");
#else
    by_hand<32>(a ^ b);
#endif
  }
};

struct TensorFp8 : Sums {
  using Sums::Sums;
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 890
    MMA("m16n8k32.row.col.f32.e4m3.e4m3.f32");
#else
    by_hand<128>(a ^ b);
#endif
  }
};

struct TensorInt8 : Sums {
  using Sums::Sums;
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    MMA("m16n8k32.row.col.s32.s8.s8.s32");
#else
    for (int quarter = 0; quarter < 4; ++quarter) {
      asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%0}, {%2}, {%0, %1};"
                   : "+r"(c[0]), "+r"(c[1])
                   : "r"(quarter < 2 ? a : b));
    }
#endif
  }
};

struct TensorF64 {
  f64 c[2];

  __device__ explicit TensorF64(u32 seed) : c{ordinary<f64>(seed), ordinary<f64>(seed + 2)} {}
  __device__ u32 digest() const { return bits_as<u32>(c[0] + c[1]); }
  __device__ void step(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%0}, {%2}, {%0, %1};"
                 : "+d"(c[0]), "+d"(c[1])
                 : "d"(__hiloint2double(a, b)));
#else
    for (int i = 0; i < 8; ++i) c[i % 2] = fma(c[i % 2], __hiloint2double(a, b), 1.0);
#endif
  }
};
