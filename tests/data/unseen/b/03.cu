__device__ float draw(unsigned& s)
{
    float r2 = 0.0f;
    for (int d = 0; d < 5; ++d) {
        s = s * 1664525u + 1013904223u;
        float u = __uint_as_float(0x40000000u | (s >> 9)) - 3.0f;
        r2 += u * u;
    }
    return r2;
}

__global__ void inertia_v1(const unsigned* seeds, float* moment, int samples)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned s = seeds[i];
    float sum = 0.0f;
    for (int k = 0; k < samples; ++k) {
        float r2;
        do {
            r2 = draw(s);
        } while (r2 > 1.0f);
        __syncwarp();
        sum += r2;
    }
    moment[i] = sum;
}

__global__ void inertia_v2(const unsigned* seeds, float* moment, int samples)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned s = seeds[i];
    float sum = 0.0f;
    for (int k = 0; k < samples;) {
        float r2 = draw(s);
        bool inside = r2 <= 1.0f;
        sum += inside ? r2 : 0.0f;
        k += inside;
    }
    moment[i] = sum;
}
