__global__ void oil_v1(const unsigned char* img, unsigned char* out, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 3 || y < 3 || x >= w - 3 || y >= h - 3) return;
    __shared__ int count[32][128];
    int t = threadIdx.y * 32 + threadIdx.x;
    for (int b = 0; b < 32; ++b) count[b][t] = 0;
    for (int dy = -3; dy <= 3; ++dy)
        for (int dx = -3; dx <= 3; ++dx) {
            int b = img[(y + dy) * w + x + dx] >> 3;
            count[b][t]++;
        }
    int best = 0;
    for (int b = 0; b < 32; ++b) best = max(best, count[b][t] * 32 + b);
    out[y * w + x] = (best & 31) * 8;
}

__global__ void oil_v2(const unsigned char* img, unsigned char* out, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 3 || y < 3 || x >= w - 3 || y >= h - 3) return;
    int count[32];
    for (int b = 0; b < 32; ++b) count[b] = 0;
    for (int dy = -3; dy <= 3; ++dy)
        for (int dx = -3; dx <= 3; ++dx) {
            int b = img[(y + dy) * w + x + dx] >> 3;
            count[b]++;
        }
    int best = 0;
    for (int b = 0; b < 32; ++b) best = max(best, count[b] * 32 + b);
    out[y * w + x] = (best & 31) * 8;
}
