__device__ __forceinline__ unsigned turn(unsigned v, int k) { return __funnelshift_l(v, v, k); }
__device__ __forceinline__ void stir(unsigned& a, unsigned& b, unsigned& c, unsigned& d) {
    a += d; c = turn(c ^ a, 11);
    b += c; d = turn(d ^ b, 19);
    a += d; c = turn(c ^ a, 5);
    b += c; d = turn(d ^ b, 14);
}
__global__ void ka(const unsigned* __restrict__ seed, unsigned* __restrict__ out, int n, int passes) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned s[16];
#pragma unroll
    for (int j = 0; j < 16; ++j) s[j] = seed[j * n + i];
#pragma unroll 1
    for (int p = 0; p < passes; ++p) {
        s[15] += p;
#pragma unroll 8
        for (int r = 0; r < 320; ++r) {
            s[0] ^= r;
#pragma unroll
            for (int j = 0; j < 4; ++j) stir(s[j], s[4 + j], s[8 + j], s[12 + j]);
            unsigned b = s[4], c = s[8], e = s[9], d = s[15];
            s[4] = s[5]; s[5] = s[6]; s[6] = s[7]; s[7] = b;
            s[8] = s[10]; s[9] = s[11]; s[10] = c; s[11] = e;
            s[15] = s[14]; s[14] = s[13]; s[13] = s[12]; s[12] = d;
        }
    }
#pragma unroll
    for (int j = 0; j < 16; ++j) out[j * n + i] = s[j];
}
__global__ void kb(const unsigned* __restrict__ seed, unsigned* __restrict__ out, int n, int passes) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned s[16];
#pragma unroll
    for (int j = 0; j < 16; ++j) s[j] = seed[j * n + i];
#pragma unroll 1
    for (int p = 0; p < passes; ++p) {
        s[15] += p;
#pragma unroll
        for (int r = 0; r < 320; ++r) {
            s[0] ^= r;
#pragma unroll
            for (int j = 0; j < 4; ++j) stir(s[j], s[4 + j], s[8 + j], s[12 + j]);
            unsigned b = s[4], c = s[8], e = s[9], d = s[15];
            s[4] = s[5]; s[5] = s[6]; s[6] = s[7]; s[7] = b;
            s[8] = s[10]; s[9] = s[11]; s[10] = c; s[11] = e;
            s[15] = s[14]; s[14] = s[13]; s[13] = s[12]; s[12] = d;
        }
    }
#pragma unroll
    for (int j = 0; j < 16; ++j) out[j * n + i] = s[j];
}
