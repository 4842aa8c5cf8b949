// Kernels whose findings have a mechanical remedy.
#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void strided(const float* in, float* out, int n) {
  for (int i = I; i < n; i += gridDim.x * blockDim.x) out[i] = in[i] * in[i] - 0.3f * in[i];
}

// Fast math cannot touch a division that names its rounding.
template <int Form>
__global__ void ratio(const float* in, float* out, float by) {
  float x = in[I], sum = 0;
#pragma unroll 2
  for (int k = 0; k < 64; ++k, x += 0.5f) sum += Form == 0 ? x * by : Form == 1 ? by / x : __fdiv_rn(by, x);
  out[I] = sum;
}

template <bool Rounded>
__global__ void square(const float* in, float* out) {
  const float x = in[I];
  out[I] = Rounded ? __fadd_rn(__fmul_rn(x, x), -x) : x * x - x;
}

__global__ void ring(const float* in, float* out) {
  float v[40];
#pragma unroll
  for (int k = 0; k < 40; ++k) v[k] = in[I] + k;
#pragma unroll 1
  for (int round = 0; round < 16; ++round) {
#pragma unroll
    for (int k = 0; k < 40; ++k) v[k] = v[k] * 0.5f + v[(k + 1) % 40];
  }
  out[I] = v[0];
}
