__global__ void ka(const float* __restrict__ score, const int* __restrict__ node, float* __restrict__ total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = node[i];
    float v = log1pf(expf(score[i]));
    atomicAdd(&total[k], v);
}
__global__ void kb(const float* __restrict__ score, const int* __restrict__ node, float* __restrict__ total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = node[i];
    float v = __logf(1.f + __expf(score[i]));
    int lane = threadIdx.x & 31, before = __shfl_up_sync(~0u, k, 1);
#pragma unroll
    for (int d = 1; d < 32; d *= 2) {
        float other = __shfl_down_sync(~0u, v, d);
        int owner = __shfl_down_sync(~0u, k, d);
        if (lane + d < 32 && owner == k) v += other;
    }
    if (lane == 0 || before != k) atomicAdd(&total[k], v);
}
__global__ void kc(const float* __restrict__ score, const int* __restrict__ node, float* __restrict__ total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = node[i];
    float v = log1pf(expf(score[i]));
    int lane = threadIdx.x & 31, before = __shfl_up_sync(~0u, k, 1);
#pragma unroll
    for (int d = 1; d < 32; d *= 2) {
        float other = __shfl_down_sync(~0u, v, d);
        int owner = __shfl_down_sync(~0u, k, d);
        if (lane + d < 32 && owner == k) v += other;
    }
    if (lane == 0 || before != k) atomicAdd(&total[k], v);
}
__global__ void kd(const float* __restrict__ score, const int* __restrict__ node, float* __restrict__ total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = node[i];
    float v = __logf(1.f + __expf(score[i]));
    atomicAdd(&total[k], v);
}
