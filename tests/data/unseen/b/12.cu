__global__ void spmv(const int* offset, const float* value, const float* x, float* y, float* norms, int width, int n)
{
    extern __shared__ float scratch[];
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
    for (int k = 0; k < width; ++k) {
        int col = min(row + offset[k * n + row], n - 1);
        sum += value[k * n + row] * x[col];
    }
    y[row] = sum;
    scratch[threadIdx.x] = sum * sum;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (threadIdx.x < s) scratch[threadIdx.x] += scratch[threadIdx.x + s];
        __syncthreads();
    }
    if (threadIdx.x == 0) norms[blockIdx.x] = scratch[0];
}
