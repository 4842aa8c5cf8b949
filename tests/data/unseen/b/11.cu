__global__ void classify_v1(const float* features, const float* mean, const float* sigma, float* score, int n)
{
    __shared__ float2 model[64 * 8];
    for (int k = threadIdx.x; k < 64 * 8; k += blockDim.x) model[k] = make_float2(mean[k], 1.0f / sigma[k]);
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float f[8];
    for (int d = 0; d < 8; ++d) f[d] = features[d * n + i];
    float best = 1e30f;
#pragma unroll 2
    for (int c = 0; c < 64; ++c) {
        float dist = 0.0f;
#pragma unroll
        for (int d = 0; d < 8; ++d) {
            float2 m = model[c * 8 + d];
            float z = (f[d] - m.x) * m.y;
            dist += z * z;
        }
        best = fminf(best, dist);
    }
    score[i] = best;
}

__global__ void classify_v2(const float* features, const float* mean, const float* sigma, float* score, int n)
{
    __shared__ float2 model[64 * 8];
    for (int k = threadIdx.x; k < 64 * 8; k += blockDim.x) model[k] = make_float2(mean[k], sigma[k]);
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float f[8];
    for (int d = 0; d < 8; ++d) f[d] = features[d * n + i];
    float best = 1e30f;
#pragma unroll 2
    for (int c = 0; c < 64; ++c) {
        float dist = 0.0f;
#pragma unroll
        for (int d = 0; d < 8; ++d) {
            float2 m = model[c * 8 + d];
            float z = (f[d] - m.x) / m.y;
            dist += z * z;
        }
        best = fminf(best, dist);
    }
    score[i] = best;
}
