__global__ void orbits_v1(const float* c, float* last, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int count = gridDim.x * blockDim.x;
    float x[4], p[4];
    for (int k = 0; k < 4; ++k) { x[k] = 0.0f; p[k] = c[k * count + i]; }
#pragma unroll
    for (int k = 0; k < 4; ++k) {
#pragma unroll 128
        for (int t = 0; t < steps; ++t) x[k] = x[k] * x[k] + p[k];
    }
    for (int k = 0; k < 4; ++k) last[k * count + i] = x[k];
}

__global__ void orbits_v2(const float* c, float* last, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int count = gridDim.x * blockDim.x;
    float x[4], p[4];
    for (int k = 0; k < 4; ++k) { x[k] = 0.0f; p[k] = c[k * count + i]; }
#pragma unroll 32
    for (int t = 0; t < steps; ++t) {
#pragma unroll
        for (int k = 0; k < 4; ++k) x[k] = x[k] * x[k] + p[k];
    }
    for (int k = 0; k < 4; ++k) last[k * count + i] = x[k];
}
