// One step of each row. It takes the chain's last three values and gives the next. Some integer steps use more than one
// of them, because the compiler would merge a run of x + a or x ^ a into one instruction.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

using f16 = __half2;
using bf16 = __nv_bfloat162;
using f32 = float;
using f64 = double;
using u32 = unsigned;
using u64 = unsigned long long;

template <class To, class From>
__device__ To bits_as(From from) {
  static_assert(sizeof(To) <= sizeof(From));
  return *reinterpret_cast<To*>(&from);
}

// A number between 1 and 2, or a large odd integer: no divide, root or sine takes a special path for these.
template <class T>
__device__ T ordinary(u32 seed);
template <>
__device__ f16 ordinary(u32 seed) {
  return bits_as<f16>(0x3c013c01 | seed);
}
template <>
__device__ bf16 ordinary(u32 seed) {
  return bits_as<bf16>(0x3f813f81 | (seed & 63));
}
template <>
__device__ f32 ordinary(u32 seed) {
  return bits_as<f32>(0x3f800001 | seed);
}
template <>
__device__ f64 ordinary(u32 seed) {
  return __hiloint2double(0x3ff00001 | seed, seed);
}
template <>
__device__ u32 ordinary(u32 seed) {
  return 0x4001 | seed;
}
template <>
__device__ u64 ordinary(u32 seed) {
  return u64{1 | seed} << 32 | seed;
}

template <class T>
struct Chain {
  using Value = T;
  T x, y, z;  // The newest first.
  T a;        // Unknown to the compiler.
};

template <class T>
struct Add : Chain<T> {
  __device__ T next() { return this->x + this->a; }
};
template <>
__device__ u32 Add<u32>::next() {
  u32 sum;
  asm("add.u32 %0, %1, %2;" : "=r"(sum) : "r"(x), "r"(y));
  return sum;
}
template <>
__device__ u64 Add<u64>::next() {
  u64 sum;
  asm("add.u64 %0, %1, %2;" : "=l"(sum) : "l"(x), "l"(y));
  return sum;
}

template <class T>
struct Mul : Chain<T> {
  __device__ T next() { return this->x * this->a; }
};
template <>
__device__ u32 Mul<u32>::next() {
  u32 product;
  asm("mul.lo.u32 %0, %1, %2;" : "=r"(product) : "r"(x), "r"(y));
  return product;
}
template <>
__device__ u64 Mul<u64>::next() {
  u64 product;
  asm("mul.lo.u64 %0, %1, %2;" : "=l"(product) : "l"(x), "l"(y));
  return product;
}

// It reads one value. With more, the register file would set the pace, above all where two types run at once.
template <class T>
struct Mad : Chain<T> {
  __device__ T next() { return this->x * this->x + T(1); }
};
template <>
__device__ u32 Mad<u32>::next() {
  u32 sum;
  asm("mad.lo.u32 %0, %1, %2, %1;" : "=r"(sum) : "r"(x), "r"(a));
  return sum;
}
// A square would save one of the three partial products.
template <>
__device__ u64 Mad<u64>::next() {
  return x * a + 1;
}
template <>
__device__ f16 Mad<f16>::next() {
  return __hfma2(x, x, bits_as<f16>(0x3c003c00));
}

#if __CUDA_ARCH__ >= 800
template <>
__device__ bf16 Mad<bf16>::next() {
  return __hfma2(x, x, bits_as<bf16>(0x3f803f80));
}
#else
// Before Ampere each of these is dozens of instructions, too many to unroll.
__device__ __noinline__ bf16 emulated_add(bf16 x, bf16 a) { return x + a; }
__device__ __noinline__ bf16 emulated_mul(bf16 x, bf16 a) { return x * a; }
__device__ __noinline__ bf16 emulated_mad(bf16 x) { return x * x + bits_as<bf16>(0x3f803f80); }
template <>
__device__ bf16 Add<bf16>::next() {
  return emulated_add(x, a);
}
template <>
__device__ bf16 Mul<bf16>::next() {
  return emulated_mul(x, a);
}
template <>
__device__ bf16 Mad<bf16>::next() {
  return emulated_mad(x);
}
#endif

// The chain is the divisor, so that no reciprocal can be hoisted out of the loop. An integer dividend is about the
// square of it, so that it keeps its size.
template <class T>
struct Div : Chain<T> {
  __device__ T next() { return this->a / this->x; }
};
template <>
__device__ u32 Div<u32>::next() {
  return (a << 14) / x;
}
template <>
__device__ u64 Div<u64>::next() {
  return (a << 30) / x;
}

struct Mod : Chain<u32> {
  __device__ u32 next() { return (a << 14) % x | 0x4000; }
};
struct Mul24 : Chain<u32> {
  __device__ u32 next() { return __mul24(x, y); }
};
struct Shift : Chain<u32> {
  __device__ u32 next() { return __funnelshift_l(x, x, a); }
};
struct Logic : Chain<u32> {
  __device__ u32 next() {
    u32 mixed;
    asm("lop3.b32 %0, %1, %2, %3, 0x6a;" : "=r"(mixed) : "r"(x), "r"(y), "r"(z));
    return mixed;
  }
};
struct Popcount : Chain<u32> {
  __device__ u32 next() {
    u32 count;
    asm("popc.b32 %0, %1;" : "=r"(count) : "r"(x));
    return count;
  }
};

struct Sqrt : Chain<f32> {
  __device__ f32 next() { return sqrtf(x); }
};
struct Sin : Chain<f32> {
  __device__ f32 next() { return sinf(x); }
};
struct Exp : Chain<f32> {
  __device__ f32 next() { return expf(-x); }
};
struct FastSqrt : Chain<f32> {
  __device__ f32 next() {
    f32 root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    return root;
  }
};
struct FastSin : Chain<f32> {
  __device__ f32 next() { return __sinf(x); }
};
struct FastExp2 : Chain<f32> {
  __device__ f32 next() {
    f32 power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(-x));
    return power;
  }
};

// A conversion's result is fed back as raw bits, so that the chain holds no conversion the other way.
struct F32ToI32 : Chain<f32> {
  __device__ f32 next() { return __int_as_float(__float2int_rz(x)); }
};
struct I32ToF32 : Chain<u32> {
  __device__ u32 next() { return __float_as_uint(__int2float_rn(x)); }
};
struct F32ToF16 : Chain<f32> {
  __device__ f32 next() { return bits_as<f32>(__floats2half2_rn(x, a)); }
};
struct F32ToF64 : Chain<f32> {
  __device__ f32 next() { return __int_as_float(__double2hiint(x)); }
};
struct F64ToF32 : Chain<f64> {
  __device__ f64 next() { return __hiloint2double(__float_as_int(__double2float_rn(x)), __double2loint(x)); }
};

struct Shuffle : Chain<u32> {
  __device__ u32 next() { return __shfl_xor_sync(~0U, x, 1); }
};
