// One thread for each element of c = a * b. Neighbouring threads differ in x.
template <bool XIsRow>
__global__ void plain(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int row = XIsRow ? x : y, col = XIsRow ? y : x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

__global__ void tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float as[16][16], bs[16][16];
  const int x = threadIdx.x, col = blockIdx.x * 16 + x;
  const int y = threadIdx.y, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int k0 = 0; k0 < n; k0 += 16) {
    as[y][x] = a[row * n + k0 + x];
    bs[y][x] = b[(k0 + y) * n + col];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += as[y][k] * bs[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

// Each thread keeps 4 x 4 sums in registers: 8 values read feed 16 multiply-adds.
__device__ void add_tile(float as[64][16], float bs[16][64], float sum[4][4]) {
  const int x = 4 * threadIdx.x, y = 4 * threadIdx.y;
#pragma unroll
  for (int k = 0; k < 16; ++k)
    for (int i = 0; i < 4; ++i)
      for (int j = 0; j < 4; ++j) sum[i][j] += as[y + i][k] * bs[k][x + j];
}

__global__ void blocked(const float* a, const float* b, float* c, int n) {
  __shared__ float as[64][16], bs[16][64];
  const int x = threadIdx.x, left = blockIdx.x * 64;
  const int y = threadIdx.y, top = blockIdx.y * 64;
  float sum[4][4] = {};
  for (int k0 = 0; k0 < n; k0 += 16) {
    for (int i = 0; i < 64; i += 16) {
      as[y + i][x] = a[(top + y + i) * n + k0 + x];
      bs[y][x + i] = b[(k0 + y) * n + left + x + i];
    }
    __syncthreads();
    add_tile(as, bs, sum);
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j) c[(top + 4 * y + i) * n + left + 4 * x + j] = sum[i][j];
}
