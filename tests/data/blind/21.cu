__constant__ float levels[16];
__global__ void ka(const unsigned* __restrict__ q, const float4* __restrict__ x, const float* __restrict__ scale, float* __restrict__ out, int words) {
    __shared__ float book[16];
    if (threadIdx.x < 16) book[threadIdx.x] = levels[threadIdx.x];
    __syncthreads();
    int row = (blockIdx.x * blockDim.x + threadIdx.x) >> 5, lane = threadIdx.x & 31;
    float s = 0.f;
#pragma unroll 4
    for (int j = lane; j < words; j += 32) {
        unsigned v = q[row * words + j];
        float4 lo = x[j], hi = x[words + j];
        s += book[v & 15] * lo.x + book[v >> 4 & 15] * lo.y + book[v >> 8 & 15] * lo.z + book[v >> 12 & 15] * lo.w;
        s += book[v >> 16 & 15] * hi.x + book[v >> 20 & 15] * hi.y + book[v >> 24 & 15] * hi.z + book[v >> 28] * hi.w;
    }
    for (int d = 16; d; d >>= 1) s += __shfl_xor_sync(~0u, s, d);
    if (lane == 0) out[row] = s * scale[row];
}
__global__ void kb(const unsigned* __restrict__ q, const float4* __restrict__ x, const float* __restrict__ scale, float* __restrict__ out, int words) {
    const float* book = levels;
    int row = (blockIdx.x * blockDim.x + threadIdx.x) >> 5, lane = threadIdx.x & 31;
    float s = 0.f;
#pragma unroll 4
    for (int j = lane; j < words; j += 32) {
        unsigned v = q[row * words + j];
        float4 lo = x[j], hi = x[words + j];
        s += book[v & 15] * lo.x + book[v >> 4 & 15] * lo.y + book[v >> 8 & 15] * lo.z + book[v >> 12 & 15] * lo.w;
        s += book[v >> 16 & 15] * hi.x + book[v >> 20 & 15] * hi.y + book[v >> 24 & 15] * hi.z + book[v >> 28] * hi.w;
    }
    for (int d = 16; d; d >>= 1) s += __shfl_xor_sync(~0u, s, d);
    if (lane == 0) out[row] = s * scale[row];
}
