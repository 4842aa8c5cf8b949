__constant__ float taps[64];

__global__ void fir_v1(const float* __restrict__ in, float* __restrict__ out, int length, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float line[64] = {};
    for (int t = 0; t < length; ++t) {
        line[t & 63] = in[t * n + i];
        float sum = 0.0f;
#pragma unroll
        for (int k = 0; k < 64; ++k) sum += taps[k] * line[(t - k) & 63];
        out[t * n + i] = sum;
    }
}

__global__ void fir_v2(const float* __restrict__ in, float* __restrict__ out, int length, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float line[64] = {};
#pragma unroll 8
    for (int t = 0; t < length; ++t) {
#pragma unroll
        for (int k = 63; k > 0; --k) line[k] = line[k - 1];
        line[0] = in[t * n + i];
        float sum = 0.0f;
#pragma unroll
        for (int k = 0; k < 64; ++k) sum += taps[k] * line[k];
        out[t * n + i] = sum;
    }
}
