__global__ void ka(const short* __restrict__ pcm, float* __restrict__ energy) {
    const short* clip = pcm + blockIdx.x * 65536 + threadIdx.x;
    float s = 0.f;
#pragma unroll 1
    for (int j = 0; j < 256; ++j) {
        float v = clip[j * 256] * (1.f / 32768.f);
        s += v * v;
    }
    atomicAdd(&energy[blockIdx.x], s);
}
__global__ void kb(const short* __restrict__ pcm, float* __restrict__ energy) {
    const short* clip = pcm + blockIdx.x * 65536 + threadIdx.x;
    float s = 0.f;
#pragma unroll 16
    for (int j = 0; j < 256; ++j) {
        float v = clip[j * 256] * (1.f / 32768.f);
        s += v * v;
    }
    for (int d = 16; d; d >>= 1) s += __shfl_xor_sync(~0u, s, d);
    if ((threadIdx.x & 31) == 0) atomicAdd(&energy[blockIdx.x], s);
}
__global__ void kc(const short* __restrict__ pcm, float* __restrict__ energy) {
    const short* clip = pcm + blockIdx.x * 65536 + threadIdx.x;
    float s = 0.f;
#pragma unroll 16
    for (int j = 0; j < 256; ++j) {
        float v = clip[j * 256] * (1.f / 32768.f);
        s += v * v;
    }
    atomicAdd(&energy[blockIdx.x], s);
}
__global__ void kd(const short* __restrict__ pcm, float* __restrict__ energy) {
    const short* clip = pcm + blockIdx.x * 65536 + threadIdx.x;
    float s = 0.f;
#pragma unroll 1
    for (int j = 0; j < 256; ++j) {
        float v = clip[j * 256] * (1.f / 32768.f);
        s += v * v;
    }
    for (int d = 16; d; d >>= 1) s += __shfl_xor_sync(~0u, s, d);
    if ((threadIdx.x & 31) == 0) atomicAdd(&energy[blockIdx.x], s);
}
