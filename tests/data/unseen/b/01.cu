__global__ void integrate(const unsigned* in, unsigned* out, int pitch, int order)
{
    __shared__ unsigned tile[128 * 33];
    int base = blockIdx.x * 128 * 32;
    for (int k = 0; k < 32; ++k) {
        int e = k * 128 + threadIdx.x;
        tile[(e >> 5) * pitch + (e & 31)] = in[base + e];
    }
    __syncthreads();
    unsigned* row = tile + threadIdx.x * pitch;
    for (int pass = 0; pass < order; ++pass) {
        unsigned sum = 0;
        for (int k = 0; k < 32; ++k) {
            sum += row[k];
            row[k] = sum;
        }
        __syncthreads();
    }
    for (int k = 0; k < 32; ++k) {
        int e = k * 128 + threadIdx.x;
        out[base + e] = tile[(e >> 5) * pitch + (e & 31)];
    }
}
