__device__ unsigned mix(unsigned h)
{
    h ^= h >> 16; h *= 0x85ebca6bu;
    h ^= h >> 13; h *= 0xc2b2ae35u;
    return h ^ (h >> 16);
}

__global__ void __launch_bounds__(1024, 2) search(unsigned* lowest, unsigned header, unsigned n)
{
    unsigned best = 0xffffffffu;
    for (unsigned nonce = blockIdx.x * blockDim.x + threadIdx.x; nonce < n; nonce += gridDim.x * blockDim.x) {
        unsigned h = header;
        for (int r = 0; r < 8; ++r) h = mix(h + nonce);
        best = min(best, h | 1u);
    }
    best = __reduce_min_sync(0xffffffffu, best);
    if ((threadIdx.x & 31) == 0) atomicMin(lowest, best);
}
