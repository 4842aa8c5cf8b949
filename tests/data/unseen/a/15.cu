__device__ int pixel(const unsigned char* img, int x, int y, int w, int h)
{
    return img[min(max(y, 0), h - 1) * w + min(max(x, 0), w - 1)];
}

__global__ void sobel(const unsigned char* img, unsigned char* edges, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    int gx = 0, gy = 0;
    for (int k = -1; k <= 1; ++k) {
        int weight = k == 0 ? 2 : 1;
        gx += weight * (pixel(img, x + 1, y + k, w, h) - pixel(img, x - 1, y + k, w, h));
        gy += weight * (pixel(img, x + k, y + 1, w, h) - pixel(img, x + k, y - 1, w, h));
    }
    edges[y * w + x] = min(abs(gx) + abs(gy), 255);
}
