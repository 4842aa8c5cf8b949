__global__ void ka(const unsigned* __restrict__ x, const unsigned* __restrict__ nodes, float* __restrict__ out, int n, int trees) {
    extern __shared__ unsigned feature[];
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
#pragma unroll
    for (int f = 0; f < 16; ++f) feature[f * 64 + t] = x[f * n + i];
    float s = 0.f;
#pragma unroll 1
    for (int k = 0; k < trees; ++k) {
        const unsigned* tree = nodes + k * 128;
        unsigned at = 1;
#pragma unroll
        for (int d = 0; d < 6; ++d) {
            unsigned node = tree[at];
            at = 2 * at + (feature[(node & 15) * 64 + t] > node);
        }
        s += (tree[at] >> 8) * (1.f / 16777216.f);
    }
    out[i] = s;
}
__global__ void kb(const unsigned* __restrict__ x, const unsigned* __restrict__ nodes, float* __restrict__ out, int n, int trees) {
    extern __shared__ unsigned feature[];
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
#pragma unroll
    for (int f = 0; f < 16; ++f) feature[f * 64 + t] = x[f * n + i];
    float s = 0.f;
#pragma unroll 1
    for (int k = 0; k < trees; ++k) {
        const unsigned* tree = nodes + k * 128;
        unsigned at = 1;
#pragma unroll
        for (int d = 0; d < 6; ++d) {
            unsigned node = tree[at];
            at = 2 * at + (feature[(node & 15) * 64 + t] > node);
        }
        s += (tree[at] >> 8) * (1.f / 16777216.f);
    }
    out[i] = s;
}
