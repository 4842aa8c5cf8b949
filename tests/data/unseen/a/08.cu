__global__ void untile_v1(const unsigned* tiled, unsigned* linear, unsigned tilesPerRow)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned tile = (y >> 3) * tilesPerRow + (x >> 3);
    unsigned inner = ((x & 7) << 3) + (y & 7);
    linear[(y << 12) + x] = tiled[(tile << 6) + inner];
}

__global__ void untile_v2(const unsigned* tiled, unsigned* linear, unsigned tilesPerRow)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned tile = (y / 8) * tilesPerRow + x / 8;
    unsigned inner = (x % 8) * 8 + y % 8;
    linear[y * 4096 + x] = tiled[tile * 64 + inner];
}
