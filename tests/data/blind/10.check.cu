__global__ void ka(const float* __restrict__ in, float* __restrict__ out, int w, float span) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float* p = in + y * w + x;
    float s = 0.f;
#pragma unroll
    for (int j = 0; j < 41; ++j) s += p[j * w];
    out[y * w + x] = s / span;
}
__global__ void kb(const float* __restrict__ in, float* __restrict__ out, int w, float span) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = (blockIdx.y * blockDim.y + threadIdx.y) * 32;
    const float* p = in + y * w + x;
    float s = 0.f, k = __fdividef(1.f, span);
    float v[72];
#pragma unroll
    for (int j = 0; j < 72; ++j) v[j] = p[j * w];
#pragma unroll
    for (int j = 0; j < 40; ++j) s += v[j];
#pragma unroll
    for (int j = 0; j < 32; ++j) {
        s += v[j + 40];
        out[(y + j) * w + x] = s * k;
        s -= v[j];
    }
}
__global__ void kc(const float* __restrict__ in, float* __restrict__ out, int w, float span) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = (blockIdx.y * blockDim.y + threadIdx.y) * 32;
    const float* p = in + y * w + x;
    float s = 0.f;
    float v[72];
#pragma unroll
    for (int j = 0; j < 72; ++j) v[j] = p[j * w];
#pragma unroll
    for (int j = 0; j < 40; ++j) s += v[j];
#pragma unroll
    for (int j = 0; j < 32; ++j) {
        s += v[j + 40];
        out[(y + j) * w + x] = s / span;
        s -= v[j];
    }
}
__global__ void kd(const float* __restrict__ in, float* __restrict__ out, int w, float span) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float* p = in + y * w + x;
    float s = 0.f, k = __fdividef(1.f, span);
#pragma unroll
    for (int j = 0; j < 41; ++j) s += p[j * w];
    out[y * w + x] = s * k;
}
