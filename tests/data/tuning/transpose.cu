// A program whose launch follows a macro.
#include <vector>

#define TILE 16

__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[TILE][TILE + 1];
  const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x];
  __syncthreads();
  const int u = blockIdx.y * TILE + threadIdx.x, v = blockIdx.x * TILE + threadIdx.y;
  if (u < n && v < n) out[v * n + u] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  const int n = 3000;
  std::vector<float> host(n * n);
  for (int i = 0; i < n * n; ++i) host[i] = i % 9973;
  float *in, *out;
  cudaMalloc(&in, 4 * n * n);
  cudaMalloc(&out, 4 * n * n);
  cudaMemcpy(in, host.data(), 4 * n * n, cudaMemcpyHostToDevice);
  const int blocks = (n + TILE - 1) / TILE;
  transpose<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(in, out, n);
  return cudaDeviceSynchronize();
}
