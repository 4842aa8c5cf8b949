__device__ __forceinline__ unsigned slot(unsigned x, unsigned y) { return (x * 0x2c9277b5u ^ y * 0x5f356495u) * 0x9e3779b1u >> 12; }
__global__ void ka(const float2* __restrict__ pts, const float* __restrict__ tables, float* __restrict__ out, int n) {
    int level = blockIdx.x, i = blockIdx.y * blockDim.x + threadIdx.x;
    const float* t = tables + (level << 20);
    float2 p = pts[i];
    float res = 2048.f + 256.f * level, u = p.x * res, v = p.y * res;
    unsigned x = (unsigned)u, y = (unsigned)v;
    u -= x;
    v -= y;
    float top = t[slot(x, y)] * (1.f - u) + t[slot(x + 1, y)] * u;
    float low = t[slot(x, y + 1)] * (1.f - u) + t[slot(x + 1, y + 1)] * u;
    out[level * n + i] = top * (1.f - v) + low * v;
}
__global__ void kb(const float2* __restrict__ pts, const float* __restrict__ tables, float* __restrict__ out, int n) {
    int level = blockIdx.y, i = blockIdx.x * blockDim.x + threadIdx.x;
    const float* t = tables + (level << 20);
    float2 p = pts[i];
    float res = 2048.f + 256.f * level, u = p.x * res, v = p.y * res;
    unsigned x = (unsigned)u, y = (unsigned)v;
    u -= x;
    v -= y;
    float top = t[slot(x, y)] * (1.f - u) + t[slot(x + 1, y)] * u;
    float low = t[slot(x, y + 1)] * (1.f - u) + t[slot(x + 1, y + 1)] * u;
    out[level * n + i] = top * (1.f - v) + low * v;
}
