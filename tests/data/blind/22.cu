__constant__ int dx[24] = {1, 1, 0, -1, -1, -1, 0, 1, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1, 0, 1, 2, 3};
__constant__ int dy[24] = {0, 1, 1, 1, 0, -1, -1, -1, 0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
__global__ void ka(const unsigned char* __restrict__ img, unsigned* __restrict__ out, long long w, long long h) {
    using Index = long long;
    Index x = (Index)blockIdx.x * blockDim.x + threadIdx.x, y = (Index)blockIdx.y * blockDim.y + threadIdx.y;
    unsigned centre = img[y * w + x], code = 0;
#pragma unroll
    for (int k = 0; k < 24; ++k) {
        Index u = max(min(x + dx[k], w - 1), (Index)0), v = max(min(y + dy[k], h - 1), (Index)0);
        code = code * 2 + (img[v * w + u] > centre);
    }
    out[y * w + x] = code;
}
__global__ void kb(const unsigned char* __restrict__ img, unsigned* __restrict__ out, int w, int h) {
    using Index = int;
    Index x = (Index)blockIdx.x * blockDim.x + threadIdx.x, y = (Index)blockIdx.y * blockDim.y + threadIdx.y;
    unsigned centre = img[y * w + x], code = 0;
#pragma unroll
    for (int k = 0; k < 24; ++k) {
        Index u = max(min(x + dx[k], w - 1), (Index)0), v = max(min(y + dy[k], h - 1), (Index)0);
        code = code * 2 + (img[v * w + u] > centre);
    }
    out[y * w + x] = code;
}
