// A block of 32 x 8 threads moves one 32 x 32 tile of an n x n matrix.
__global__ void direct(const float* __restrict__ in, float* out, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x;
  const int y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) out[x * n + y + j] = in[(y + j) * n + x];
}

template <int Width>
__global__ void tiled(const float* in, float* out, int n) {
  __shared__ float tile[32][Width];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int j = 0; j < 32; j += 8)
    tile[y + j][x] = in[(top + y + j) * n + left + x];
  __syncthreads();
  for (int j = 0; j < 32; j += 8)
    out[(left + y + j) * n + top + x] = tile[x][y + j];
}

// Not a transpose: the same bytes, left in their order.
__global__ void copy(const float* __restrict__ in, float* same, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x;
  const int y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) same[(y + j) * n + x] = in[(y + j) * n + x];
}
