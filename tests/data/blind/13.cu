__device__ __forceinline__ unsigned mix(unsigned h) {
    h = (h ^ h >> 15) * 0x2c9277b5u;
    h = (h ^ h >> 13) * 0x5f356495u;
    return h ^ h >> 16;
}
__device__ __forceinline__ unsigned same(unsigned entry, unsigned h) { return (entry * 0x2c9277b5u >> 27) == (h & 31); }
__global__ void ka(const unsigned* __restrict__ store, const unsigned* __restrict__ keys, unsigned* __restrict__ out, unsigned buckets) {
    const uint4* table = (const uint4*)(store + 32);
    int t = blockIdx.x * blockDim.x + threadIdx.x, part = t & 3;
    unsigned key = keys[t >> 2], hits = 0;
#pragma unroll
    for (int j = 0; j < 4; ++j) {
        unsigned h = mix(key + j * 0x9e3779b9u);
        uint4 v = table[__umulhi(h, buckets) * 4 + part];
        hits += same(v.x, h) + same(v.y, h) + same(v.z, h) + same(v.w, h);
    }
    hits += __shfl_xor_sync(~0u, hits, 1);
    hits += __shfl_xor_sync(~0u, hits, 2);
    if (part == 0) out[t >> 2] = hits;
}
__global__ void kb(const unsigned* __restrict__ store, const unsigned* __restrict__ keys, unsigned* __restrict__ out, unsigned buckets) {
    const uint4* table = (const uint4*)(store + 4);
    int t = blockIdx.x * blockDim.x + threadIdx.x, part = t & 3;
    unsigned key = keys[t >> 2], hits = 0;
#pragma unroll
    for (int j = 0; j < 4; ++j) {
        unsigned h = mix(key + j * 0x9e3779b9u);
        uint4 v = table[__umulhi(h, buckets) * 4 + part];
        hits += same(v.x, h) + same(v.y, h) + same(v.z, h) + same(v.w, h);
    }
    hits += __shfl_xor_sync(~0u, hits, 1);
    hits += __shfl_xor_sync(~0u, hits, 2);
    if (part == 0) out[t >> 2] = hits;
}
