__global__ void __launch_bounds__(128) ka(const unsigned* __restrict__ patches, const uint4* __restrict__ book, unsigned* __restrict__ out, int n) {
    __shared__ uint4 entry[128 * 4];
    int i = blockIdx.x * 128 + threadIdx.x;
    for (int j = threadIdx.x; j < 128 * 4; j += 128) entry[j] = book[j];
    unsigned p[16], best = ~0u;
#pragma unroll
    for (int j = 0; j < 16; ++j) p[j] = patches[j * n + i];
    __syncthreads();
#pragma unroll 2
    for (int k = 0; k < 128; ++k) {
        unsigned s = 0;
#pragma unroll
        for (int j = 0; j < 4; ++j) {
            uint4 v = entry[k * 4 + j];
            unsigned e[4] = {v.x, v.y, v.z, v.w};
#pragma unroll
            for (int b = 0; b < 4; ++b) s += __vsadu4(p[4 * j + b], e[b]);
        }
        best = min(best, s << 8 | k);
    }
    out[i] = best;
}
__global__ void __launch_bounds__(128) kb(const unsigned* __restrict__ patches, const uint4* __restrict__ book, unsigned* __restrict__ out, int n) {
    __shared__ uint4 entry[128 * 4];
    int i = blockIdx.x * 128 + threadIdx.x;
    for (int j = threadIdx.x; j < 128 * 4; j += 128) entry[j] = book[j];
    unsigned p[16], best = ~0u;
#pragma unroll
    for (int j = 0; j < 16; ++j) p[j] = patches[j * n + i];
    __syncthreads();
#pragma unroll 2
    for (int k = 0; k < 128; ++k) {
        unsigned s = 0;
#pragma unroll
        for (int j = 0; j < 4; ++j) {
            uint4 v = entry[k * 4 + j];
            unsigned e[4] = {v.x, v.y, v.z, v.w};
#pragma unroll
            for (int b = 0; b < 16; ++b) s = __usad(p[4 * j + b / 4] >> b % 4 * 8 & 255, e[b / 4] >> b % 4 * 8 & 255, s);
        }
        best = min(best, s << 8 | k);
    }
    out[i] = best;
}
