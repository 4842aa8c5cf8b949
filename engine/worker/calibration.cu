// Each kernel is limited by one thing. calibration.toml sizes them, and calibration.cpp reads their times.

__global__ void empty() {}

__global__ void chain(float* out, float factor, int trips) {
  float value = factor;
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int i = 0; i < 256; ++i) value = fmaf(value, factor, factor);
  }
  *out = value;
}

// The buffer holds zeros, so each address waits for the load before it.
__global__ void chase(const unsigned* in, float* out, int loads) {
  unsigned at = 0;
  for (int i = 0; i < loads; ++i) at += 1024 + __ldcg(in + at);
  *out = at;
}

__global__ void read(const uint4* in, float* out, unsigned count, int passes) {
  unsigned sum = 0;
  for (int pass = 0; pass < passes; ++pass) {
#pragma unroll 4
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
      const uint4 value = __ldcg(in + i);
      sum += value.x + value.y + value.z + value.w;
    }
  }
  if (sum != 0) *out = sum;
}

__device__ unsigned scrambled() { return (blockIdx.x * blockDim.x + threadIdx.x) * 0x9e3779b1u; }

__global__ void gather(const unsigned* in, float* out, unsigned count) {
  unsigned sum = 0;
#pragma unroll
  for (unsigned i = 1; i <= 16; ++i) sum += __ldcg(in + __umulhi(scrambled() * (2 * i + 1), count));
  if (sum != 0) *out = sum;
}

__global__ void contend(unsigned* bins) { atomicAdd(bins + (scrambled() >> 22), 1); }
