// A number from 0 to 7, and the generator's next state.
__device__ unsigned roll(unsigned& state) {
  state = state * 1664525 + 1013904223;
  return state >> 29;
}

// Each thread counts its own rolls of an eight-sided die.
template <bool Indexed>
__global__ void tally(const unsigned* seeds, int* counts, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  unsigned state = seeds[t];
  int count[8] = {};
#pragma unroll 4
  for (int k = 0; k < 256; ++k) {
    const unsigned side = roll(state);
    if (Indexed) count[side] += 1;
    else for (int s = 0; s < 8; ++s) count[s] += s == side;
  }
  for (int s = 0; s < 8; ++s) counts[s * n + t] = count[s];
}

// The same count, in a column of shared memory for each thread.
__global__ void tally_shared(const unsigned* seeds, int* counts, int n) {
  extern __shared__ int columns[];
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  unsigned state = seeds[t];
  int* count = columns + threadIdx.x;
  for (int s = 0; s < 8; ++s) count[s * blockDim.x] = 0;
#pragma unroll 4
  for (int k = 0; k < 256; ++k) count[roll(state) * blockDim.x] += 1;
  for (int s = 0; s < 8; ++s) counts[s * n + t] = count[s * blockDim.x];
}

// All 40 values are needed on every trip.
__global__ void ring(const float* in, float* out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  float v[40], sum = 0;
  for (int j = 0; j < 40; ++j) v[j] = in[t] + j;
#pragma unroll 1
  for (int k = 0; k < 64; ++k)
    for (int j = 0; j < 40; ++j) v[j] = v[j] * 0.01f + v[(j + 1) % 40];
  for (int j = 0; j < 40; ++j) sum += v[j];
  out[t] = sum;
}
