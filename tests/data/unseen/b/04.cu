__global__ void update_v1(const float* weight, const float* velocity, float* result, float rate, int each)
{
    int base = blockIdx.x * blockDim.x * each;
    for (int k = 0; k < each; ++k) {
        int i = base + threadIdx.x * each + k;
        result[i] = weight[i] - rate * velocity[i];
    }
}

__global__ void update_v2(const float* weight, const float* velocity, float* result, float rate, int each)
{
    int base = blockIdx.x * blockDim.x * each;
    for (int k = 0; k < each; ++k) {
        int i = base + k * blockDim.x + threadIdx.x;
        result[i] = weight[i] - rate * velocity[i];
    }
}
