__global__ void histogram_v1(const unsigned short* samples, unsigned* bins, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[samples[i] & 2047], 1u);
}

__global__ void histogram_v2(const unsigned short* samples, unsigned* bins, int n)
{
    __shared__ unsigned part[2048];
    for (int b = threadIdx.x; b < 2048; b += blockDim.x) part[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&part[samples[i] & 2047], 1u);
    __syncthreads();
    for (int b = threadIdx.x; b < 2048; b += blockDim.x) atomicAdd(&bins[b], part[b]);
}
