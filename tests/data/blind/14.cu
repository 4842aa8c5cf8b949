__global__ void __launch_bounds__(1024) ka(const float* __restrict__ src, const int* __restrict__ grade, const float* __restrict__ pos, float* __restrict__ out, int rounds) {
    __shared__ float list[32][128];
    int i = blockIdx.x * 1024 + threadIdx.x, lane = i & 31, warp = threadIdx.x >> 5;
    float x = pos[i], force = 0.f;
    for (int r = 0; r < rounds; ++r) {
        int cell = (i >> 5) * rounds + r, g = grade[cell], count = g ? 8 + g : 128;
#pragma unroll
        for (int j = 0; j < 128; j += 32)
            if (j + lane < count) list[warp][j + lane] = src[cell * 128 + j + lane];
        __syncthreads();
#pragma unroll 2
        for (int j = 0; j < count; ++j) {
            float d = list[warp][j] - x;
            force += d * rsqrtf(d * d + 0.01f);
        }
        __syncthreads();
    }
    out[i] = force;
}
__global__ void __launch_bounds__(1024) kb(const float* __restrict__ src, const int* __restrict__ grade, const float* __restrict__ pos, float* __restrict__ out, int rounds) {
    __shared__ float list[32][128];
    int i = blockIdx.x * 1024 + threadIdx.x, lane = i & 31, warp = threadIdx.x >> 5;
    float x = pos[i], force = 0.f;
    for (int r = 0; r < rounds; ++r) {
        int cell = (i >> 5) * rounds + r, g = grade[cell], count = g ? 8 + g : 128;
#pragma unroll
        for (int j = 0; j < 128; j += 32)
            if (j + lane < count) list[warp][j + lane] = src[cell * 128 + j + lane];
        __syncwarp();
#pragma unroll 2
        for (int j = 0; j < count; ++j) {
            float d = list[warp][j] - x;
            force += d * rsqrtf(d * d + 0.01f);
        }
        __syncwarp();
    }
    out[i] = force;
}
