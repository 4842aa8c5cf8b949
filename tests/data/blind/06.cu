__constant__ float taps[29];
__device__ __forceinline__ float peak(const float4* frame, int t) {
    float best = 0.f;
#pragma unroll 1
    for (int u = 0; u < 4; ++u) {
        float win[32];
#pragma unroll
        for (int q = 0; q < 8; ++q) {
            float4 v = frame[(u * 512 + t + q) & 2047];
            win[4 * q] = v.x; win[4 * q + 1] = v.y; win[4 * q + 2] = v.z; win[4 * q + 3] = v.w;
        }
#pragma unroll
        for (int k = 0; k < 4; ++k) {
            float s = 0.f;
#pragma unroll
            for (int j = 0; j < 29; ++j) s = fmaf(taps[j], win[k + j], s);
            best = fmaxf(best, fabsf(s));
        }
    }
    return best;
}
__global__ void __launch_bounds__(512) ka(const float4* __restrict__ in, float* __restrict__ out, int frames) {
    __shared__ float4 frame[2048];
    int t = threadIdx.x;
    float4 v[4];
    for (int f = blockIdx.x; f < frames; f += gridDim.x) {
#pragma unroll
        for (int u = 0; u < 4; ++u) v[u] = in[f * 2048 + u * 512 + t];
#pragma unroll
        for (int u = 0; u < 4; ++u) frame[u * 512 + t] = v[u];
        __syncthreads();
        out[f * 512 + t] = peak(frame, t);
        __syncthreads();
    }
}
__global__ void __launch_bounds__(512) kb(const float4* __restrict__ in, float* __restrict__ out, int frames) {
    __shared__ float4 frame[2048];
    int t = threadIdx.x;
    float4 v[4];
#pragma unroll
    for (int u = 0; u < 4; ++u) v[u] = in[blockIdx.x * 2048 + u * 512 + t];
    for (int f = blockIdx.x; f < frames; f += gridDim.x) {
#pragma unroll
        for (int u = 0; u < 4; ++u) frame[u * 512 + t] = v[u];
        __syncthreads();
        if (f + gridDim.x < frames) {
#pragma unroll
            for (int u = 0; u < 4; ++u) v[u] = in[(f + gridDim.x) * 2048 + u * 512 + t];
        }
        out[f * 512 + t] = peak(frame, t);
        __syncthreads();
    }
}
