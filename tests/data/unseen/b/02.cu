#define LUMA(r, g, b) (0.299 * (r) + 0.587 * (g) + 0.114 * (b))

__device__ float luma(float r, float g, float b)
{
    return 0.299 * r + 0.587 * g + 0.114 * b;
}

__global__ void grey_v1(const float* rgb, float* grey, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        const float* p = &rgb[3 * i];
        grey[i] = LUMA(p[0], p[1], p[2]);
    }
}

__global__ void grey_v2(const float* rgb, float* grey, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float* p = rgb + i * 3;
    *(grey + i) = luma(*p, *(p + 1), *(p + 2));
}
