__global__ void __launch_bounds__(1024) ka(const unsigned* __restrict__ desc, const uint4* __restrict__ refs, unsigned* __restrict__ out, int n) {
    __shared__ uint4 r[128 * 8];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int j = threadIdx.x; j < 128 * 8; j += blockDim.x) r[j] = refs[j];
    unsigned d[32], best = ~0u;
#pragma unroll
    for (int j = 0; j < 32; ++j) d[j] = desc[j * n + i];
    __syncthreads();
#pragma unroll 1
    for (int k = 0; k < 128; ++k) {
        unsigned s = 0;
#pragma unroll
        for (int j = 0; j < 8; ++j) {
            uint4 v = r[k * 8 + j];
            s += __popc(d[4 * j] ^ v.x) + __popc(d[4 * j + 1] ^ v.y) + __popc(d[4 * j + 2] ^ v.z) + __popc(d[4 * j + 3] ^ v.w);
        }
        best = min(best, s << 8 | k);
    }
    out[i] = best;
}
__global__ void __launch_bounds__(1024) kb(const unsigned* __restrict__ desc, const uint4* __restrict__ refs, unsigned* __restrict__ out, int n) {
    __shared__ uint4 r[128 * 8];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int j = threadIdx.x; j < 128 * 8; j += blockDim.x) r[j] = refs[j];
    unsigned d[32], best = ~0u;
#pragma unroll
    for (int j = 0; j < 32; ++j) d[j] = desc[j * n + i];
    __syncthreads();
#pragma unroll 1
    for (int k = 0; k < 128; ++k) {
        unsigned s = 0;
#pragma unroll
        for (int j = 0; j < 8; ++j) {
            uint4 v = r[k * 8 + j];
            s += __popc(d[4 * j] ^ v.x) + __popc(d[4 * j + 1] ^ v.y) + __popc(d[4 * j + 2] ^ v.z) + __popc(d[4 * j + 3] ^ v.w);
        }
        best = min(best, s << 8 | k);
    }
    out[i] = best;
}
