// Each thread works out 4 chains of multiply-adds, Chains of them at a time.
template <int Chains>
__global__ void chains(float* out, float a) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (int first = 0; first < 4; first += Chains) {
    float x[Chains];
    for (int c = 0; c < Chains; ++c) x[c] = t + first + c;
#pragma unroll (128 / Chains)
    for (int k = 0; k < 8192; ++k)
      for (int c = 0; c < Chains; ++c) x[c] = x[c] * a + 1;
    for (int c = 0; c < Chains; ++c) out[4 * t + first + c] = x[c];
  }
}

// Each thread asks for Loads elements before it needs the first of them.
template <int Loads>
__global__ void copy(const float* from, float* to, int n) {
  const int threads = gridDim.x * blockDim.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (; i < n; i += Loads * threads) {
    float x[Loads];
    for (int c = 0; c < Loads; ++c) x[c] = from[min(i + c * threads, n - 1)];
    for (int c = 0; c < Loads; ++c) to[min(i + c * threads, n - 1)] = x[c];
  }
}
