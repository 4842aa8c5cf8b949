__global__ void blur(const float* src, float* dst, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    float sum = 0.0f;
    for (int dy = -3; dy <= 3; ++dy)
        for (int dx = -3; dx <= 3; ++dx)
            sum += src[min(max(y + dy, 0), h - 1) * w + min(max(x + dx, 0), w - 1)];
    dst[y * w + x] = sum / 49.0f;
}
