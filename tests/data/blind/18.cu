__global__ void __launch_bounds__(512) ka(const float* __restrict__ load, const int* __restrict__ kind, float* __restrict__ out, int steps) {
    int i = blockIdx.x * 512 + threadIdx.x, k = kind[i];
    __shared__ int count[4], order[512];
    if (threadIdx.x < 4) count[threadIdx.x] = 0;
    __syncthreads();
    int slot = atomicAdd(&count[k], 1);
    __syncthreads();
    for (int j = 0; j < 3; ++j) slot += j < k ? count[j] : 0;
    order[slot] = i * 4 + k;
    __syncthreads();
    i = order[threadIdx.x] >> 2;
    k = order[threadIdx.x] & 3;
    float x = load[i], v = x;
    if (k == 0) for (int s = 0; s < steps; ++s) v = x + 0.7f * __sinf(v);
    else if (k == 1) for (int s = 0; s < steps; ++s) v = __expf(-x * v);
    else if (k == 2) for (int s = 0; s < steps; ++s) v = __logf(1.5f + x + v);
    else for (int s = 0; s < steps; ++s) v = x * __cosf(v);
    out[i] = v;
}
__global__ void __launch_bounds__(512) kb(const float* __restrict__ load, const int* __restrict__ kind, float* __restrict__ out, int steps) {
    int i = blockIdx.x * 512 + threadIdx.x, k = kind[i];
    float x = load[i], v = x;
    if (k == 0) for (int s = 0; s < steps; ++s) v = x + 0.7f * sinf(v);
    else if (k == 1) for (int s = 0; s < steps; ++s) v = expf(-x * v);
    else if (k == 2) for (int s = 0; s < steps; ++s) v = logf(1.5f + x + v);
    else for (int s = 0; s < steps; ++s) v = x * cosf(v);
    out[i] = v;
}
