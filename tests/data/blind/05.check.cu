__global__ void ka(const float2* __restrict__ sample, const float* __restrict__ freq, float* __restrict__ out, int n) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    float f = freq[k], re = 0.f, im = 0.f;
#pragma unroll 4
    for (int j = 0; j < n; ++j) {
        float2 p = sample[j];
        float s, c;
        sincosf(f * p.x, &s, &c);
        re += p.y * c;
        im -= p.y * s;
    }
    out[k] = sqrt(((double)re * re + (double)im * im) / n);
}
__global__ void kb(const float2* __restrict__ sample, const float* __restrict__ freq, float* __restrict__ out, int n) {
    int k = (blockIdx.x * blockDim.x + threadIdx.x) >> 2, part = threadIdx.x & 3;
    float f = freq[k], re = 0.f, im = 0.f;
#pragma unroll 4
    for (int j = part; j < n; j += 4) {
        float2 p = sample[j];
        float s, c;
        __sincosf(f * p.x, &s, &c);
        re += p.y * c;
        im -= p.y * s;
    }
    for (int d = 1; d < 4; d *= 2) { re += __shfl_xor_sync(~0u, re, d); im += __shfl_xor_sync(~0u, im, d); }
    if (part == 0) out[k] = sqrtf((re * re + im * im) / n);
}
__global__ void kc(const float2* __restrict__ sample, const float* __restrict__ freq, float* __restrict__ out, int n) {
    int k = (blockIdx.x * blockDim.x + threadIdx.x) >> 2, part = threadIdx.x & 3;
    float f = freq[k], re = 0.f, im = 0.f;
#pragma unroll 4
    for (int j = part; j < n; j += 4) {
        float2 p = sample[j];
        float s, c;
        sincosf(f * p.x, &s, &c);
        re += p.y * c;
        im -= p.y * s;
    }
    for (int d = 1; d < 4; d *= 2) { re += __shfl_xor_sync(~0u, re, d); im += __shfl_xor_sync(~0u, im, d); }
    if (part == 0) out[k] = sqrt(((double)re * re + (double)im * im) / n);
}
__global__ void kd(const float2* __restrict__ sample, const float* __restrict__ freq, float* __restrict__ out, int n) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    float f = freq[k], re = 0.f, im = 0.f;
#pragma unroll 4
    for (int j = 0; j < n; ++j) {
        float2 p = sample[j];
        float s, c;
        __sincosf(f * p.x, &s, &c);
        re += p.y * c;
        im -= p.y * s;
    }
    out[k] = sqrt(((double)re * re + (double)im * im) / n);
}
__global__ void ke(const float2* __restrict__ sample, const float* __restrict__ freq, float* __restrict__ out, int n) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    float f = freq[k], re = 0.f, im = 0.f;
#pragma unroll 4
    for (int j = 0; j < n; ++j) {
        float2 p = sample[j];
        float s, c;
        sincosf(f * p.x, &s, &c);
        re += p.y * c;
        im -= p.y * s;
    }
    out[k] = sqrtf((re * re + im * im) / n);
}
