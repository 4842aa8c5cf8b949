__global__ void __launch_bounds__(256, 3) ka(const float* __restrict__ mats, float* __restrict__ out, int n, int steps) {
    int i = blockIdx.x * 256 + threadIdx.x;
    float m[7][7], v[7];
#pragma unroll
    for (int r = 0; r < 7; ++r) {
        v[r] = 1.f;
#pragma unroll
        for (int c = 0; c < 7; ++c) m[r][c] = mats[(r * 7 + c) * n + i];
    }
#pragma unroll 1
    for (int s = 0; s < steps; ++s) {
        float u[7], q = 0.f;
#pragma unroll
        for (int r = 0; r < 7; ++r) {
            u[r] = 0.f;
#pragma unroll
            for (int c = 0; c < 7; ++c) u[r] += m[r][c] * v[c];
            q += u[r] * u[r];
        }
        q = rsqrtf(q);
#pragma unroll
        for (int r = 0; r < 7; ++r) v[r] = u[r] * q;
    }
#pragma unroll
    for (int r = 0; r < 7; ++r) out[r * n + i] = v[r];
}
__global__ void __launch_bounds__(256, 6) kb(const float* __restrict__ mats, float* __restrict__ out, int n, int steps) {
    int i = blockIdx.x * 256 + threadIdx.x;
    float m[7][7], v[7];
#pragma unroll
    for (int r = 0; r < 7; ++r) {
        v[r] = 1.f;
#pragma unroll
        for (int c = 0; c < 7; ++c) m[r][c] = mats[(r * 7 + c) * n + i];
    }
#pragma unroll 1
    for (int s = 0; s < steps; ++s) {
        float u[7], q = 0.f;
#pragma unroll
        for (int r = 0; r < 7; ++r) {
            u[r] = 0.f;
#pragma unroll
            for (int c = 0; c < 7; ++c) u[r] += m[r][c] * v[c];
            q += u[r] * u[r];
        }
        q = rsqrtf(q);
#pragma unroll
        for (int r = 0; r < 7; ++r) v[r] = u[r] * q;
    }
#pragma unroll
    for (int r = 0; r < 7; ++r) out[r * n + i] = v[r];
}
