__constant__ unsigned table[256];

__global__ void checksum_v1(const unsigned* words, unsigned* sums, int length, int n)
{
    __shared__ unsigned lut[256];
    lut[threadIdx.x] = table[threadIdx.x];
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned crc = 0xffffffffu;
    for (int k = 0; k < length; ++k) {
        crc ^= words[k * n + i];
        for (int b = 0; b < 4; ++b) crc = lut[crc & 255] ^ (crc >> 8);
    }
    sums[i] = ~crc;
}

__global__ void checksum_v2(const unsigned* words, unsigned* sums, int length, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned crc = 0xffffffffu;
    for (int k = 0; k < length; ++k) {
        crc ^= words[k * n + i];
        for (int b = 0; b < 4; ++b) crc = table[crc & 255] ^ (crc >> 8);
    }
    sums[i] = ~crc;
}
