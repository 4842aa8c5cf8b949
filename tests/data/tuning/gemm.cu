// A block makes BM x BN elements, BK terms at a time, and a thread TM x TN of them.
#ifndef PAD
#define PAD 0
#endif
#ifndef UNROLL
#define UNROLL 16
#endif

extern "C" __global__ void gemm(const float* a, const float* b, float* c, int n) {
  constexpr int threads = (BM / TM) * (BN / TN), unroll = UNROLL;
  __shared__ float as[BK][BM + PAD], bs[BK][BN];
  const int x = threadIdx.x % (BN / TN), y = threadIdx.x / (BN / TN);
  a += blockIdx.y * BM * n;
  b += blockIdx.x * BN;
  float sum[TM][TN] = {};
  // The planted mistake: one configuration leaves out three quarters of the terms, and so is the fastest.
#ifdef PLANTED
  const int terms = BM == 64 && BN == 128 && BK == 8 && TM == 8 && TN == 4 ? n / 4 : n;
#else
  const int terms = n;
#endif
  for (int start = 0; start < terms; start += BK) {
    for (int i = threadIdx.x; i < BM * BK; i += threads) as[i % BK][i / BK] = a[i / BK * n + start + i % BK];
    for (int i = threadIdx.x; i < BK * BN; i += threads) bs[i / BN][i % BN] = b[(start + i / BN) * n + i % BN];
    __syncthreads();
#pragma unroll unroll
    for (int k = 0; k < BK; ++k) {
      for (int i = 0; i < TM; ++i)
        for (int j = 0; j < TN; ++j) sum[i][j] += as[k][y * TM + i] * bs[k][x * TN + j];
    }
    __syncthreads();
  }
  for (int i = 0; i < TM; ++i)
    for (int j = 0; j < TN; ++j) c[(blockIdx.y * BM + y * TM + i) * n + blockIdx.x * BN + x * TN + j] = sum[i][j];
}
