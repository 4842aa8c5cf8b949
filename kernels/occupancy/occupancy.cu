__device__ float polish(float x) {
#pragma unroll
  for (int k = 0; k < 128; ++k) x = x * 0.99f + 0.5f;
  return x;
}

// The threads share out n elements, however many blocks there are.
__global__ void compute(const float* in, float* out, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int threads = gridDim.x * blockDim.x;
#pragma unroll 1
  for (int i = first; i < n; i += threads) out[i] = polish(in[i]);
}

// A thread spends nearly all of its life waiting for its one load.
__global__ void scale(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
