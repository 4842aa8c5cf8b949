__global__ void __launch_bounds__(128) ka(const float* __restrict__ hist, const float* __restrict__ refs, float* __restrict__ out, int n, int m) {
    __shared__ float r[64 * 32];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    float h[32];
    for (int j = t; j < m * 32; j += 128) r[j] = refs[j];
#pragma unroll
    for (int j = 0; j < 32; ++j) h[j] = hist[i * 32 + j];
    __syncthreads();
#pragma unroll 1
    for (int k = 0; k < m; ++k) {
        float s = 0.f;
#pragma unroll
        for (int j = 0; j < 32; ++j) {
            float d = h[j] - r[k * 32 + j], both = h[j] + r[k * 32 + j];
            s += d * d / both;
        }
        out[k * n + i] = s;
    }
}
__global__ void __launch_bounds__(128) kb(const float* __restrict__ hist, const float* __restrict__ refs, float* __restrict__ out, int n, int m) {
    __shared__ float r[64 * 32];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    float h[32];
    for (int j = t; j < m * 32; j += 128) r[j] = refs[j];
    __shared__ float tile[128][33];
#pragma unroll
    for (int j = 0; j < 32; ++j) tile[j * 4 + (t >> 5)][t & 31] = hist[blockIdx.x * 4096 + j * 128 + t];
    __syncthreads();
#pragma unroll
    for (int j = 0; j < 32; ++j) h[j] = tile[t][j];
#pragma unroll 1
    for (int k = 0; k < m; ++k) {
        float s = 0.f;
#pragma unroll
        for (int j = 0; j < 32; ++j) {
            float d = h[j] - r[k * 32 + j], both = h[j] + r[k * 32 + j];
            s += __fdividef(d * d, both);
        }
        out[k * n + i] = s;
    }
}
