__global__ void multiply(float* out, float half) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = i + 1;
#pragma unroll 4
  for (int k = 0; k < 1024; ++k)
    x = x * half + 1;
  out[i] = x;
}

__global__ void divide(float* out, float two) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = i + 1;
#pragma unroll 1
  for (int k = 0; k < 1024; ++k)
    x = x / two + 1;
  out[i] = x;
}
