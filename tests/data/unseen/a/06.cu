__global__ void distances_v1(const float* a, const float* b, float* d, int n, int dim)
{
    __shared__ float as[32][32];
    __shared__ float bs[32][32];
    int tx = threadIdx.x, ty = threadIdx.y;
    float sum = 0.0f;
    for (int k0 = 0; k0 < dim; k0 += 32) {
        as[ty][tx] = a[(blockIdx.y * 32 + ty) * dim + k0 + tx];
        bs[ty][tx] = b[(blockIdx.x * 32 + ty) * dim + k0 + tx];
        __syncthreads();
        for (int k = 0; k < 32; ++k) {
            float diff = as[ty][k] - bs[tx][k];
            sum += diff * diff;
        }
        __syncthreads();
    }
    d[(blockIdx.y * 32 + ty) * n + blockIdx.x * 32 + tx] = sum;
}

__global__ void distances_v2(const float* a, const float* b, float* d, int n, int dim)
{
    __shared__ float as[32][32];
    __shared__ float bs[32][33];
    int tx = threadIdx.x, ty = threadIdx.y;
    float sum = 0.0f;
    for (int k0 = 0; k0 < dim; k0 += 32) {
        as[ty][tx] = a[(blockIdx.y * 32 + ty) * dim + k0 + tx];
        bs[ty][tx] = b[(blockIdx.x * 32 + ty) * dim + k0 + tx];
        __syncthreads();
        for (int k = 0; k < 32; ++k) {
            float diff = as[ty][k] - bs[tx][k];
            sum += diff * diff;
        }
        __syncthreads();
    }
    d[(blockIdx.y * 32 + ty) * n + blockIdx.x * 32 + tx] = sum;
}
