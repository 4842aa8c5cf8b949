__global__ void ka(const unsigned char* __restrict__ angle, const float* __restrict__ mag, float* __restrict__ out, int cells) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float h[9] = {};
#pragma unroll 8
    for (int s = 0; s < 64; ++s) {
        int b = angle[s * cells + i] * 9 >> 8;
        float m = mag[s * cells + i];
#pragma unroll
        for (int k = 0; k < 9; ++k) h[k] += b == k ? m : 0.f;
    }
    float q = 1e-6f;
#pragma unroll
    for (int k = 0; k < 9; ++k) q += h[k] * h[k];
    q = rsqrtf(q);
#pragma unroll
    for (int k = 0; k < 9; ++k) out[k * cells + i] = h[k] * q;
}
__global__ void kb(const unsigned char* __restrict__ angle, const float* __restrict__ mag, float* __restrict__ out, int cells) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float h[9] = {};
#pragma unroll 8
    for (int s = 0; s < 64; ++s) {
        int b = angle[s * cells + i] * 9 >> 8;
        float m = mag[s * cells + i];
        h[b] += m;
    }
    float q = 1e-6f;
#pragma unroll
    for (int k = 0; k < 9; ++k) q += h[k] * h[k];
    q = rsqrtf(q);
#pragma unroll
    for (int k = 0; k < 9; ++k) out[k * cells + i] = h[k] * q;
}
