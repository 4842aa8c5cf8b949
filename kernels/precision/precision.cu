__global__ void with_literals(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = in[i];
#pragma unroll 16
  for (int k = 0; k < 256; ++k) x = x * 0.99 + 0.1;
  out[i] = x;
}

template <class Real>
__global__ void with_type(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Real x = in[i];
#pragma unroll 16
  for (int k = 0; k < 256; ++k) x = x * Real(0.99) + Real(0.1);
  out[i] = x;
}

// 14 octaves of a wave. k * x is exact, so the error is the sine's.
template <class Real>
__global__ void waves(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Real x = in[i];
  Real sum = 0;
#pragma unroll 1
  for (Real k = 1; k <= 8192; k *= 2) sum += fabs(sin(k * x));
  out[i] = sum;
}
