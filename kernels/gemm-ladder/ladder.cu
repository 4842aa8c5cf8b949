// c = a × b for square matrices of halves, with float sums. n is a multiple of 256.
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

__global__ void naive(const half* a, const half* b, float* c, int n) {
  const int row = blockIdx.y * 16 + threadIdx.y;
  const int column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += float(a[row * n + k]) * float(b[k * n + column]);
  c[row * n + column] = sum;
}

__global__ void shared_tiles(const half* a, const half* b, float* c, int n) {
  __shared__ float as[16][16], bs[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    as[y][x] = a[row * n + start + x];
    bs[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += as[y][k] * bs[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// The next three rungs share these parts. A block of 256 threads makes 128 × 128 elements, 16 terms at a time.
struct alignas(16) Tiles {
  float a[16][128];  // Transposed, so that a thread's four rows lie side by side.
  float b[16][128];
};

struct alignas(16) Eight {
  half each[8];
};

template <bool AtOnce>
__device__ Eight load_eight(const half* from) {
  Eight eight;
  if (AtOnce) {
    *(uint4*)&eight = *(const uint4*)from;
  } else {
    for (int i = 0; i < 8; ++i) eight.each[i] = from[i];
  }
  return eight;
}

struct Fetched {
  Eight a, b;
};

template <bool AtOnce>
__device__ Fetched fetch(const half* a, const half* b, int n, int start) {
  const int t = threadIdx.x;
  return {load_eight<AtOnce>(a + (blockIdx.y * 128 + t % 128) * n + start + t / 128 * 8),
          load_eight<AtOnce>(b + (start + t / 16) * n + blockIdx.x * 128 + t % 16 * 8)};
}

__device__ void put(const Fetched& fetched, Tiles& tiles) {
  const int t = threadIdx.x;
  for (int i = 0; i < 8; ++i) {
    tiles.a[t / 128 * 8 + i][t % 128] = fetched.a.each[i];
    tiles.b[t / 16][t % 16 * 8 + i] = fetched.b.each[i];
  }
}

// A thread's i-th row or column: two runs of four, 64 apart, which keeps a warp's reads in different banks.
__device__ int place(int thread, int i) { return i / 4 * 64 + thread * 4 + i % 4; }

__device__ void multiply(const Tiles& tiles, float (&sum)[8][8]) {
#pragma unroll
  for (int k = 0; k < 16; ++k) {
    float rows[8], columns[8];
    for (int i = 0; i < 8; ++i) {
      rows[i] = tiles.a[k][place(threadIdx.x / 16, i)];
      columns[i] = tiles.b[k][place(threadIdx.x % 16, i)];
    }
    for (int i = 0; i < 8; ++i)
      for (int j = 0; j < 8; ++j) sum[i][j] += rows[i] * columns[j];
  }
}

__device__ void store(const float (&sum)[8][8], float* c, int n) {
  for (int i = 0; i < 8; ++i) {
    float* row = c + (blockIdx.y * 128 + place(threadIdx.x / 16, i)) * n + blockIdx.x * 128;
    for (int j = 0; j < 8; j += 4)
      *(float4*)&row[place(threadIdx.x % 16, j)] = {sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]};
  }
}

template <bool AtOnce>
__global__ void __launch_bounds__(256, 2) register_tiles(const half* a, const half* b, float* c, int n) {
  __shared__ Tiles tiles;
  float sum[8][8] = {};
  for (int start = 0; start < n; start += 16) {
    put(fetch<AtOnce>(a, b, n, start), tiles);
    __syncthreads();
    multiply(tiles, sum);
    __syncthreads();
  }
  store(sum, c, n);
}

__global__ void __launch_bounds__(256, 2) two_buffers(const half* a, const half* b, float* c, int n) {
  __shared__ Tiles tiles[2];
  float sum[8][8] = {};
  put(fetch<true>(a, b, n, 0), tiles[0]);
  for (int step = 0; step < n / 16; ++step) {
    const Fetched next = fetch<true>(a, b, n, min(step * 16 + 16, n - 16));
    __syncthreads();
    multiply(tiles[step % 2], sum);
    put(next, tiles[1 - step % 2]);
  }
  store(sum, c, n);
}

namespace wmma = nvcuda::wmma;
using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;
using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;

// Eight more halves to a row put successive rows in different banks.
template <int Rows, int Columns>
struct alignas(32) Tile {
  static constexpr int stride = Columns + 8;
  half at[Rows][stride];

  template <int Threads>
  __device__ void start_loading(const half* from, int n) {
    for (int first = 0; first < Rows * Columns; first += Threads * 8) {
      const unsigned i = first + threadIdx.x * 8, row = i / Columns, column = i % Columns;
      if (row < Rows) __pipeline_memcpy_async(&at[row][column], from + row * n + column, 16);
    }
  }
};

template <int M, int N>
__device__ void multiply(const half* a, int a_stride, const half* b, int b_stride, Sum (&sum)[M][N]) {
  Left left[M];
  for (int i = 0; i < M; ++i) wmma::load_matrix_sync(left[i], a + 16 * i * a_stride, a_stride);
  for (int j = 0; j < N; ++j) {
    Right right;
    wmma::load_matrix_sync(right, b + 16 * j, b_stride);
    for (int i = 0; i < M; ++i) wmma::mma_sync(sum[i][j], left[i], right, sum[i][j]);
  }
}

// A block makes BM × BN elements, BK terms at a time, and each of its warps WM × WN of them.
template <int BM, int BN, int BK, int WM, int WN>
__global__ void tensor_cores(const half* a, const half* b, float* c, int n) {
  constexpr int threads = 32 * (BM / WM) * (BN / WN);
  __shared__ Tile<BM, BK> as[2];
  __shared__ Tile<BK, BN> bs[2];
  const int row = threadIdx.x / 32 / (BN / WN) * WM, column = threadIdx.x / 32 % (BN / WN) * WN;
  const auto start_loading = [&](int step) {
    as[step % 2].template start_loading<threads>(a + blockIdx.y * BM * n + step * BK, n);
    bs[step % 2].template start_loading<threads>(b + step * BK * n + blockIdx.x * BN, n);
    __pipeline_commit();
  };
  Sum sum[WM / 16][WN / 16];
  for (auto& sums : sum)
    for (Sum& each : sums) wmma::fill_fragment(each, 0);
  start_loading(0);
  for (int step = 0; step < n / BK; ++step) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (step + 1 < n / BK) start_loading(step + 1);
    for (int k = 0; k < BK; k += 16)
      multiply(&as[step % 2].at[row][k], BK + 8, &bs[step % 2].at[k][column], BN + 8, sum);
  }
  c += (blockIdx.y * BM + row) * n + blockIdx.x * BN + column;
  for (int i = 0; i < WM / 16; ++i)
    for (int j = 0; j < WN / 16; ++j) wmma::store_matrix_sync(c + 16 * (i * n + j), sum[i][j], n, wmma::mem_row_major);
}
